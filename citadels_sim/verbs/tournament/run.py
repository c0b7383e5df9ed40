"""The verb `tournament`, which finds the best strategy and the fields that it is best against."""

import math
from dataclasses import replace
from functools import reduce
from itertools import combinations, combinations_with_replacement
from typing import Any

import numpy as np

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.rules import Ruleset, RulesSpec
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.runner.deals import BlockSums
from citadels_sim.runner.estimates import Rows, columns, widest
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.stats import ratings
from citadels_sim.stats.blocks import Measured, jackknife_interval
from citadels_sim.stats.multiplicity import holm
from citadels_sim.stats.ratios import wider
from citadels_sim.store.specs import Findings, Job
from citadels_sim.strategies.lookup import ADVISOR, MASTER, SEARCH, built_in_names, has_master
from citadels_sim.strategies.network.policy import learners_in
from citadels_sim.strategies.players import default_player, numbered, read_strategies
from citadels_sim.training.roster import Roster
from citadels_sim.verbs import arguments
from citadels_sim.verbs.arguments import Number, PathLike, Players, Setup
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import describe_run, idle_changes
from citadels_sim.verbs.tournament import VERB

_MOST_STRATEGIES, _RESAMPLES = 32, 100


@verb(VERB)
def tournament(
    game: str,
    strategies: Players = None,
    *,
    seats: Number | None = None,
    line_ups: Number = 500,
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
    """Play line-ups of some strategies, and return `ratings`, `match_ups` and `equilibrium`.

    The arguments are those of `simulate`, and:

    Args:
        strategies: By default, all the built-in ones that do not search, and "learned" under rules that "master"
            does not know. One that is listed twice is rated twice.
        seats: The size of each table.
        line_ups: If there are more than this, a sample is played, in which every strategy sits equally often.
        games: How many to play in all.
    """
    setup = Setup.of(locals())
    size = arguments.read_seats(setup.game, seats)
    if size == 1:
        raise InputError(f"a lone player has no rivals. Use `compare {setup.game.name} --strategies A,B`.")
    plan = setup.table(size)
    ruleset = plan.variants[0].ruleset
    with error_context("--strategies"):
        scripts = read_strategies(
            setup.game, _usual_entrants(ruleset, size) if strategies is None else strategies
        )
        if not 2 <= len(scripts) <= _MOST_STRATEGIES:
            raise InputError(f"a tournament is for 2 to {_MOST_STRATEGIES} strategies, not {len(scripts)}.")
    names = numbered([each.label for each in scripts])
    scripts = [replace(script, label=name) for script, name in zip(scripts, names, strict=True)]
    with error_context("--line-ups"):
        most = values.whole_number(line_ups, "the number of line-ups", 1, 5000)
    is_complete = math.comb(len(names) + size - 1, size) - len(names) <= most
    tables = (
        _all_tables(len(names), size) if is_complete else _sampled_tables(len(names), size, most, plan.seed)
    )
    plan = replace(
        plan,
        variants=[Variant(str(table), ruleset, [scripts[each] for each in table]) for table in tables],
        shares_deals=False,  # line-ups are never compared in pairs, so separate deals give a larger sample
    )
    sampling = setup.sampling()
    each_table = replace(sampling.amount, games=-(-sampling.amount.games // len(tables)))

    def play(runner: Runner, roster: Roster) -> Findings:
        def width(tally: Tally) -> float:
            return widest(_Standings(plan, names, tally, sampling.confidence).win_rates())

        ready = roster.trained(plan, each_table.in_all(plan))
        tally = runner.sample(lambda deals: BlockSums(ready, deals, only="win_rate"), each_table, width)
        standings = _Standings(plan, names, tally, sampling.confidence)
        rated, leader = standings.ratings()
        match_ups, cycles = standings.match_ups()
        mix, gain = standings.equilibrium(is_complete)
        run = describe_run("tournament", plan, tally.done, sampling, widest(standings.win_rates()))
        run |= {
            "games": run["games"] * len(tables),
            "deals": run["deals"] * len(tables),
            "players": names,
            "seats": size,
            "line_ups": len(tables),
        }
        run |= {"has_every_line_up": is_complete, "cycles": cycles, "equilibrium_gain": gain}
        run |= idle_changes(ready, (), tally.done, runner)
        run |= {"rating_zero": "even", "clear_leader": leader}
        rated += standings.win_rates()
        return Findings(run, {"ratings": rated, "match_ups": match_ups, "equilibrium": mix})

    return Job([ruleset], play, learns=bool(plan.learners))


def _usual_entrants(ruleset: Ruleset, seats: int) -> list[object]:
    game, strong = ruleset.game, default_player([ruleset])
    names = [
        each for each in built_in_names(game) if each not in (SEARCH, ADVISOR, MASTER) or each in game.scripts
    ]
    if not learners_in(strong):
        return [*names] if strong.label in names else [*names, strong]
    return [*names, MASTER, strong] if has_master(game) else [*names, strong]


def _all_tables(strategies: int, seats: int) -> list[tuple[int, ...]]:
    return [each for each in combinations_with_replacement(range(strategies), seats) if len(set(each)) > 1]


def _sampled_tables(strategies: int, seats: int, most: int, seed: int) -> list[tuple[int, ...]]:
    """Sample line-ups, and rotate each through all the strategies. The first ones make every pair meet."""
    generator, tables = np.random.default_rng(seed), list[tuple[int, ...]]()
    for number in range(max(most // strategies, strategies // 2)):
        drawn = np.array([0, number % (strategies - 1) + 1, *generator.integers(strategies, size=seats - 2)])
        tables += [tuple(sorted(((drawn + shift) % strategies).tolist())) for shift in range(strategies)]
    return tables


class _Standings:
    def __init__(self, plan: Plan, names: list[str], tally: Tally, confidence: float) -> None:
        self._names, self._deals, self._confidence, self._seed = names, tally.done, confidence, plan.seed
        self._learners = plan.learners
        work = BlockSums(plan, range(0), only="win_rate")
        self._games = work.totals(tally.total, 0, work.figures(0)[0])[1]  # by block; equal at all tables
        self._seats = np.array([[variant.players.count(name) for name in names] for variant in plan.variants])
        self._each_won = np.zeros((len(self._games), *self._seats.shape))  # by block, table and strategy
        for table in range(len(plan.variants)):
            for figure in work.figures(table):
                wins, _ = work.totals(tally.total, table, figure)
                self._each_won[:, table, names.index(str(figure.strategy))] = wins

    def win_rates(self) -> Rows:
        wins, seats = (self._each_won * self._seats).sum(1), self._seats.sum(0)
        rates = (
            Measured.ratio(wins[:, each], self._games * taken, self._deals * taken, self._learners)
            for each, taken in enumerate(seats)
        )
        return [
            {"strategy": name, "metric": "win_rate", **columns(rate.rate(self._confidence))}
            for name, rate in zip(self._names, rates, strict=True)
        ]

    def ratings(self) -> tuple[Rows, str | None]:
        """Return the rows, and the strategy that is clearly ahead if there is one."""
        groupings = [self._each_won, self._by_learner(self._each_won)] if self._learners else [self._each_won]
        fits = [ratings.Ratings(self._seats, each * self._seats, self._confidence) for each in groupings]
        rows = [
            {"strategy": name, "metric": "rating", **columns(reduce(wider, (fit.of(each) for fit in fits)))}
            for each, name in enumerate(self._names)
        ]
        leader, *others = {fit.clear_leader() for fit in fits}
        return rows, None if leader is None or others else self._names[leader]

    def _by_learner(self, by_block: Any) -> Any:
        return np.array(
            [by_block[each :: self._learners].sum(0) for each in range(min(self._learners, len(by_block)))]
        )

    def match_ups(self) -> tuple[Rows, list[list[str]]]:
        """Return each strategy's share of each pair's wins, and the cycles in which every step is significant."""
        rows, leads = [], {}
        for first, second in combinations(range(len(self._names)), 2):
            both = self._each_won[:, (self._seats[:, first] > 0) & (self._seats[:, second] > 0)]
            mine = both[..., first].sum(1)
            theirs = both[..., second].sum(1)
            deals = self._deals * both.shape[1]
            for own, rival, wins in ((first, second, mine), (second, first, theirs)):
                share = Measured.ratio(wins, mine + theirs, deals, self._learners).rate(self._confidence)
                rows.append(
                    {
                        "strategy": self._names[own],
                        "rival": self._names[rival],
                        "metric": "share",
                        **columns(share),
                    }
                )
            leads[first, second] = Measured.ratio(
                mine - theirs, mine + theirs, deals, self._learners
            ).difference(self._confidence)
        adjusted = holm([lead.p_value for lead in leads.values()])
        beats = [
            pair if lead.estimate > 0 else (pair[1], pair[0])
            for (pair, lead), p_adjusted in zip(leads.items(), adjusted, strict=True)
            if p_adjusted < 1 - self._confidence
        ]
        return rows, [[self._names[each] for each in cycle] for cycle in ratings.cycles(beats)]

    def equilibrium(self, is_complete: bool) -> tuple[Rows, float]:
        """Return the mix, with intervals from resamples of the blocks, and the best reply's gain."""
        won, games = (
            self._by_learner(each) if self._learners else each for each in (self._each_won, self._games)
        )
        blocks, generator = len(games), np.random.default_rng(self._seed)
        if is_jackknife := self._learners and blocks > 1:  # learners are too few for a bootstrap
            resamples: Any = 1 - np.eye(blocks)
        else:
            resamples = generator.multinomial(blocks, np.full(blocks, 1 / blocks), _RESAMPLES)
        weights: Any = np.vstack([np.ones(blocks), resamples])
        rates = np.tensordot(weights, won, 1) / (weights @ games)[:, None, None]
        mixes, gains = ratings.Population(self._seats, rates, is_complete).equilibrium()
        if is_jackknife:
            ends = [jackknife_interval(each[0], each[1:], self._confidence) for each in mixes.T]
            lows, highs = np.clip(ends, 0, 1).T
        elif blocks >= 8:
            tail = (1 - self._confidence) / 2
            lows, highs = np.quantile(mixes[1:], [tail, 1 - tail], axis=0)
        else:
            lows, highs = np.tile([[0], [1]], len(self._names))
        rows = [
            {
                "strategy": name,
                "metric": "share",
                "estimate": float(share),
                "low": float(min(low, share)),
                "high": float(max(high, share)),
            }
            for name, share, low, high in zip(self._names, mixes[0], lows, highs, strict=True)
        ]
        return rows, float(gains[0])
