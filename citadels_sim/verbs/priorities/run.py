"""The verb `priorities`, which finds the best of all the orders of preference for a decision's actions."""

import math
from collections.abc import Sequence
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.play import BLOCKS
from citadels_sim.engine.rules import Ruleset, RulesSpec
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import spelling
from citadels_sim.runner import estimates
from citadels_sim.runner.deals import BlockSums
from citadels_sim.runner.estimates import Rows, widest
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.race import SEARCH_DEALS, Race
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.multiplicity import jointly
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.lookup import StrategySpec, changed, read_fixed_script
from citadels_sim.strategies.players import challenge, read_fixed_field
from citadels_sim.strategies.scripts import DEFAULT
from citadels_sim.strategies.search_space import SearchSpace
from citadels_sim.training.roster import Roster
from citadels_sim.training.tuning import check_plain
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Players, Setup
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import SecondOpinion, describe_run, idle_changes
from citadels_sim.verbs.priorities import VERB

_MOST_OPTIONS, _FINALISTS = 8, 10
_MOST_IN_EVERY_HEAT = 720  # with up to this many orders, every order plays in every heat
_FIRST_ROUND_SHARE = 1 / 3


@verb(VERB)
def priorities(
    game: str,
    decision: str,
    *,
    against: Players = None,
    strategy: StrategySpec = DEFAULT,
    options: Sequence[str] | str | None = None,
    metric: str | None = None,
    budget: Number | None = None,
    rules: RulesSpec | None = None,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    confidence: Number = 0.95,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    workers: Number | None = None,
    scheduler: object = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Screen every order of a priority list, and return the tables `finalists` and `places`.

    The arguments are those of `tune`, and:

    Args:
        decision: The one that the list decides, such as "pick".
        strategy: It makes the player's other decisions.
        options: The actions to put in order, if not all of the decision's. Eight at most.
        budget: The games that the screening may play: 1,000 for each order by default, and a million at least.
        games: How many each finalist plays, on deals that the screening never saw.
    """
    setup = Setup.of(locals())
    with error_context("--decision"):
        name = spelling(decision, setup.game.decisions, "decision")
    with error_context("--strategy"):
        script = read_fixed_script(setup.game, strategy)
        check_plain(script)
    field = read_fixed_field(setup.game, against)
    plan = setup.table(len(field) + 1)
    ruleset, aim = plan.variants[0].ruleset, arguments.read_aim(plan, metric)
    with error_context("--options"):
        names = _read_options(ruleset, name, options)
    allowed = arguments.read_budget(
        max(1000 * math.factorial(len(names)), 10**6) if budget is None else budget
    )
    sampling = setup.sampling()
    is_rate = setup.game.metrics.by_name[aim].is_rate

    def seated(order: Sequence[str]) -> Variant:
        player = changed(setup.game, script, {name: list(order)} if order else {})
        return Variant("+".join(order) or script.label, ruleset, challenge(player, field))

    screen = _Screen(replace(plan, variants=[seated(names)]), name, aim)
    opinion = SecondOpinion(plan, field, aim)

    def play(runner: Runner, roster: Roster) -> Findings:
        runner.expected = allowed + (0 if precision else (_FINALISTS + 1) * sampling.amount.games)
        places = runner.ledger.interim["places"] = [
            {
                "option": names[option],
                "place": place + 1,
                "metric": aim,
                **estimates.columns(worth.difference(sampling.confidence, is_rate)),
            }
            for (option, place), worth in screen.first_round(runner, allowed).items()
        ]
        finalists, searched = screen.halve(runner, allowed), round(runner.games)
        final = replace(
            plan, variants=[*(seated([names[each] for each in order]) for order in finalists), seated([])]
        )

        def ranked(tally: Tally, together: int) -> Rows:
            return _ranking(BlockSums(final, range(0), only=aim), tally, sampling.confidence, together)

        def width(tally: Tally) -> float:
            return widest(ranked(tally, together=1), aim)

        tally = runner.sample(lambda deals: BlockSums(final, deals, only=aim), sampling.amount, width)
        run = describe_run("priorities", final, tally.done, sampling, width(tally))
        run |= idle_changes(final, (), tally.done, runner)
        run |= {
            "strategy": script.label,
            "decision": name,
            "aim": aim,
            "lower_is_better": plan.sign_of(aim) < 0,
            "orders": len(screen.orders),
            "searched": searched,
            "has_joint_intervals": True,
        }
        tables = {"finalists": ranked(tally, together=len(finalists)), "places": places}
        leader = next(each for each in final.variants if each.label == tables["finalists"][0]["order"])
        tables |= opinion.tables(script, leader.scripts[0], tally.done, sampling.confidence, roster)
        return Findings(run, tables)

    return Job([ruleset], play, learns=opinion.learns)


def _read_options(ruleset: Ruleset, decision: str, options: object) -> list[str]:
    kind = ruleset.game.questions[ruleset.game.decisions[decision]].kind
    vocabulary = ruleset.vocabularies[kind]
    if options is None:
        names = list(vocabulary.names.values())
    else:
        names = [spelling(each, vocabulary.words, kind) for each in values.name_list(options, "the options")]
    if not 2 <= len(names) == len(set(names)) <= _MOST_OPTIONS:
        raise InputError(
            f"name 2 to {_MOST_OPTIONS} different options of `{decision}` to put in order, joined by +."
        )
    return names


class _Screen:
    """Screens orders by successive halving. An order's credit is its lead over those that played the same deals."""

    def __init__(self, plan: Plan, decision: str, metric: str) -> None:
        script = plan.variants[0].scripts[0]
        self._plan, self._metric, self._space = plan, metric, SearchSpace(script, [], script.rules[decision])
        self.orders = np.array(list(permutations(range(len(self._space.start)))))
        self._credit, self._next_deal = np.zeros(len(self.orders)), SEARCH_DEALS

    def _race(self, runner: Runner, entrants: Any, heats: Any, games: float) -> tuple[Any, Any, int]:
        """Return each entrant's figure, its lead over its heat's mean, and the number of deals that it played."""
        deals = max(int(games / len(entrants) / self._plan.rotations), 1)
        keys = self.orders[entrants].argsort(1).astype(np.int8)
        race = Race(self._plan, self._space, self._metric, keys, self._next_deal + heats * deals, deals)
        self._next_deal += (int(heats.max()) + 1) * deals
        means = race.means(runner.run(race))
        ahead = means - (np.bincount(heats, means) / np.bincount(heats))[heats]
        np.add.at(self._credit, entrants, ahead * deals * self._plan.sign_of(self._metric))
        return means, ahead, deals

    def first_round(self, runner: Runner, budget: int) -> dict[tuple[int, int], Measured]:
        """Measure each action at each place. Heats have their own deals, so that no one set of deals sways it all."""
        count = len(self.orders)
        if count <= _MOST_IN_EVERY_HEAT:
            entrants, heats = np.tile(np.arange(count), BLOCKS), np.repeat(np.arange(BLOCKS), count)
        else:
            entrants = np.random.default_rng(self._plan.seed).permutation(count)
            heats = np.arange(count) % BLOCKS
        means, ahead, deals = self._race(
            runner, entrants, heats, budget * (_FIRST_ROUND_SHARE if count > _FINALISTS else 1)
        )
        options, spread = range(self.orders.shape[1]), float(means.std()) * math.sqrt(deals)

        def worth(is_there: Any) -> Measured:
            totals, counts = np.bincount(heats, ahead * is_there), np.bincount(heats, is_there)
            return replace(Measured.ratio(totals * deals, counts * deals, BLOCKS * deals), spread=spread)

        return {
            (option, place): worth(self.orders[entrants, place] == option)
            for option in options
            for place in options
        }

    def halve(self, runner: Runner, budget: int) -> Any:
        left = np.arange(len(self.orders))
        rounds = max(math.ceil(math.log2(len(left) / _FINALISTS)) - 1, 1)
        while True:
            left = left[np.argsort(-self._credit[left], kind="stable")[: max(-(-len(left) // 2), _FINALISTS)]]
            if len(left) <= _FINALISTS:
                return self.orders[left]
            self._race(runner, left, np.zeros(len(left), int), budget * (1 - _FIRST_ROUND_SHARE) / rounds)


def _ranking(work: BlockSums, tally: Tally, confidence: float, together: int) -> Rows:
    """Rank the finalists. The ranks come from the data, so the intervals of `together` finalists hold jointly.

    For the same reason, an order is behind the leader only by a test that allows for every pair.
    """
    variants, metric = work.plan.variants, work.figures(0)[0].metric
    levels = [work.measured(tally.total, number, tally.done) for number in range(len(variants))]
    sign = work.plan.sign_of(metric.name)
    ranked = sorted(range(len(variants) - 1), key=lambda number: -sign * levels[number].value)
    threshold, rows = (1 - confidence) / math.comb(len(variants), 2), []
    for rank, number in [*enumerate(ranked, 1), (0, len(variants) - 1)]:
        level = levels[number]
        lead = (levels[number] - levels[ranked[0]]).difference(confidence, metric.is_rate)
        standing = "tied" if lead.p_value >= threshold else "behind" if sign * lead.estimate < 0 else "ahead"
        own = jointly(confidence, together) if rank else confidence
        estimate = level.rate(own) if metric.is_rate else level.mean(own)
        rows.append(
            {
                "rank": rank,
                "order": variants[number].label,
                "metric": metric.name,
                **estimates.columns(estimate),
                "standing": standing,
            }
        )
    return rows
