"""The decisions of a teacher, as they are watched and as examples to fit rules to."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import product
from typing import Any

import numpy as np

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.machine import Status
from citadels_sim.engine.play import WorkerContext, deal_game, most_steps, next_action
from citadels_sim.engine.policy import ActionScores, PolicyState, weigh
from citadels_sim.engine.rules import Ruleset
from citadels_sim.jit.bits import count, members, several
from citadels_sim.jit.kernels import Entry, specialised
from citadels_sim.jit.memory import call
from citadels_sim.jit.records import Address, duplicate
from citadels_sim.runner.decision_log import OF_POSITION, Values, decisions_by_kind, of_kind, values_reader
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.work import Dealer, Part, Worker
from citadels_sim.strategies.scripts import Script
from citadels_sim.strategies.strategy import strategy_for
from citadels_sim.verbs.guide.rules import GuideRule, Test

DECISION, ACTIONS, BLOCK = range(3)  # the first columns of a decision's row; the position's features follow
ACTION, ODDS = range(2)  # the first columns of an action's row; its features follow
_MOST_ROWS = 20_000  # that one game fills
_MOST_EXAMPLES = 10_000
# Losses are whole numbers, so that their sums in single precision are exact in any order.
_UNIT, _WORST = 16, 7.0
_QUANTILES = np.linspace(0.03, 0.97, 12)
_OUT_OF_REACH = 99  # features use such a value for "there is none"
_FEW_ACTIONS = 12
NOT_APPLYING = -1


def _usable(game: Game) -> tuple[Feature, ...]:
    return tuple(each for each in game.features.values() if each.name in game.phrases or not game.phrases)


def usable_features(game: Game, kind: str | None) -> list[Feature]:
    return of_kind(_usable(game), kind)


def _watch(
    context: WorkerContext,
    state: Any,
    rules: Any,
    teacher: PolicyState,
    odds: ActionScores,
    read: Address,
    values: Values,
    decisions: Any,
    actions: Any,
) -> int:
    """Play a game that has been dealt, and return how many decisions were recorded."""
    table, made, listed = state.table, 0, 0
    for _ in range(most_steps(context)):
        secret = state.secrets[table.seat]
        if table.status != Status.PLAYING or listed + count(secret.legal) > len(actions):
            break
        if context.strategy_of_seat[table.seat] == 0 and several(secret.legal):
            weigh(table, secret, rules, teacher, odds)
            call(read, table, secret, rules, OF_POSITION, values)
            decisions[made, DECISION], decisions[made, ACTIONS] = table.decision, count(secret.legal)
            for place in range(BLOCK + 1, decisions.shape[1]):
                decisions[made, place] = values.of[place - BLOCK - 1]
            made += 1
            for action in members(secret.legal):
                call(read, table, secret, rules, action, values)
                actions[listed, ACTION], actions[listed, ODDS] = action, odds.of[action]
                for place in range(ODDS + 1, actions.shape[1]):
                    actions[listed, place] = values.of[place - ODDS - 1]
                listed += 1
        call(context.step, state, rules, next_action(context, state, rules))
    return made


@cache
def _watch_for(game: Game) -> Entry[..., int]:
    return specialised(_watch, {"state": game.state, "rules": game.rules}, {})


@dataclass(frozen=True)
class Demonstrations:
    """Its units are games. The plan has one variant."""

    plan: Plan
    units: range
    teacher: Script
    with_records = False
    games_a_unit = 1

    def new_worker(self) -> Worker:
        plan, game, variant = self.plan, self.plan.game, self.plan.variants[0]
        dealer, strategy, odds, values = (
            Dealer(plan),
            strategy_for(self.teacher, variant.ruleset),
            ActionScores.new(),
            Values.new(),
        )
        dealer.context.step, teacher, read = (
            game.step.address,
            duplicate(dealer.context.policies[0]),
            values_reader(game, _usable(game)).address,
        )
        widest = max(len(usable_features(game, kind)) for kind in decisions_by_kind(game))
        decisions = np.zeros((_MOST_ROWS, BLOCK + 1 + len(usable_features(game, None))), np.float32)
        actions = np.zeros((_MOST_ROWS, ODDS + 1 + widest), np.float32)

        def play(games: range) -> Part:
            teacher.policy_table = strategy.address
            part: Part = {"decisions": np.array(0), "made": [], "listed": []}

            def watch(context: WorkerContext, state: Any) -> None:
                for index in games:
                    deal_game(context, state, variant.rules, index)
                    made = _watch_for(game)(
                        context, state, variant.rules, teacher, odds, read, values, decisions, actions
                    )
                    decisions[:made, BLOCK] = index // plan.rotations % plan.blocks
                    part["made"].append(decisions[:made].copy())
                    part["listed"].append(actions[: int(decisions[:made, ACTIONS].sum())].copy())

            dealer.play(watch)
            return part

        return play

    def merge(self, earlier: Part, later: Part) -> Part:
        return {key: earlier[key] + later[key] for key in earlier}


# `Examples`, which holds the recorded decisions of one kind, and says what any rule would have lost in each.


class Examples:
    """An action's loss is how far its log-odds are below the best's. Training with an entropy bonus makes that
    roughly proportional to what the action gives up."""

    def __init__(self, ruleset: Ruleset, decision: str, made: Any, listed: Any) -> None:
        game, number = ruleset.game, ruleset.game.decisions[decision]
        self._has_phrases = bool(game.phrases)
        self.kind = game.questions[number].kind
        self._words, self._features = ruleset.vocabularies[self.kind], usable_features(game, self.kind)
        every = np.flatnonzero(made[:, DECISION] == number)
        rows = every[np.linspace(0, len(every) - 1, min(len(every), _MOST_EXAMPLES)).astype(int)]
        self.weight = len(every) / len(rows)

        sizes = made[:, ACTIONS].astype(int)
        places = np.arange(sizes[rows].max())[:, None]
        self.legal = (
            places < sizes[rows]
        )  # like the arrays that follow, by place among the actions and by example
        actions = listed[(sizes.cumsum() - sizes)[rows] + places * self.legal]
        self.blocks, self.actions = made[rows, BLOCK].astype(int), actions[..., ACTION].astype(int)
        odds = np.maximum(actions[..., ODDS].astype(float), 1e-30)
        self._losses = np.rint(_UNIT * np.minimum(np.log(odds.max(0) / odds), _WORST)).astype(np.int16)
        self.of_position = {
            each.name: made[rows, place] for place, each in enumerate(usable_features(game, None), BLOCK + 1)
        }
        self._of_action = {
            each.name: actions[..., place].copy() for place, each in enumerate(self._features, ODDS + 1)
        }
        self._known: dict[GuideRule, Any] = {}
        self.at_random = self._mean_loss(self.legal)

    def preferred(self, rule: GuideRule) -> Any:
        """Return the actions among which a rule chooses at random, leaving aside its `when`."""
        fitting = self.legal & (rule.only.passes(self._of_action[rule.only.feature]) if rule.only else True)
        if rule.best:
            scores = np.where(fitting, rule.sign * self._of_action[rule.best], -np.inf)
            return fitting & (scores == scores.max(0))
        chosen = np.zeros_like(fitting) if rule.names else fitting
        for name in rule.names:
            chosen |= fitting & (self._words.words[name] >> self.actions & 1 > 0) & ~chosen.any(0)
        return chosen

    def _mean_loss(self, chosen: Any) -> Any:
        sizes = chosen.sum(0)
        return np.where(
            sizes, ((self._losses * chosen).sum(0) + sizes // 2) // np.maximum(sizes, 1), NOT_APPLYING
        )

    def holds(self, tests: Sequence[Test]) -> Any:
        return np.all(
            [
                np.ones(len(self.blocks), bool),
                *(each.passes(self.of_position[each.feature]) for each in tests),
            ],
            0,
        )

    def losses(self, rule: GuideRule) -> Any:
        """Return the rule's loss in each example, or NOT_APPLYING."""
        found = np.full(len(self.blocks), NOT_APPLYING)
        for part in [replace(rule, when=(), names=(name,)) for name in rule.names] or [
            replace(rule, when=())
        ]:
            if part not in self._known:
                self._known[part] = self._mean_loss(self.preferred(part)).astype(np.int8)
            found = np.where(found == NOT_APPLYING, self._known[part], found)
        return np.where(self.holds(rule.when), found, NOT_APPLYING)

    @cached_property
    def names(self) -> list[str]:
        """The actions that were seen, and any groups such as colours. A seat's number means nothing to a guide."""
        if self.kind == "seat":
            return []
        seen = set(np.unique(self.actions[self.legal]).tolist())
        groups = {
            mask: name
            for name, mask in reversed(list(self._words.aliases.items()))
            if several(mask) and name.isascii()
        }
        return [
            *(self._words.names[each] for each in sorted(seen)),
            *(name for mask, name in groups.items() if seen & set(members(mask))),
        ]

    @cached_property
    def tests(self) -> list[Test]:
        return list(_tests_of(self.of_position, self._has_phrases))

    @cached_property
    def choices(self) -> list[GuideRule]:
        """Every rule without a `when` that the search may begin from, the simplest first."""
        filters = list(
            _tests_of(
                {name: values[self.legal] for name, values in self._of_action.items()}, self._has_phrases
            )
        )
        truths = {each.name for each in self._features if each.is_truth}
        bests = [
            GuideRule(best=name, sign=sign)
            for name in self._of_action
            if name not in truths
            for sign in (1, -1)
        ]
        named = [GuideRule(names=(name,)) for name in self.names]
        return [
            *named,
            *bests,
            *(GuideRule(only=test) for test in filters),
            *(replace(rule, only=test) for rule, test in product(bests, filters) if test.feature in truths),
            *(
                replace(rule, only=test)
                for rule, test in product(named, filters)
                if len(named) <= _FEW_ACTIONS
            ),
        ]


def _tests_of(features: Mapping[str, Any], whole_only: bool) -> Iterator[Test]:
    """Yield both sides of some cuts through each feature. A person can rank chances, but hardly work one out."""
    for name, values in features.items():
        low, high, is_whole = values.min(), values.max(), bool((values == np.rint(values)).all())
        cuts = np.quantile(values, _QUANTILES, method="lower").astype(float)
        for cut in np.unique([*cuts, low, high - 1] if is_whole else np.round(cuts, 1)).tolist():
            if low <= cut < min(high, _OUT_OF_REACH - 1) and (is_whole or not whole_only):
                above = cut + 1 if is_whole else round(cut + 0.1, 1)
                yield Test(name, cut + 0.0, False, is_whole and cut == low == 0)
                yield Test(name, above, True)
