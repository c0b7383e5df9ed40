"""The decisions of a teacher, as they are watched and as examples to fit rules to."""

import math
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from itertools import combinations, product
from typing import Any, TypeVar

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
from citadels_sim.verbs.guide.rules import DECLINE, OUT_OF_REACH, GuideRule, Test
from citadels_sim.verbs.guide.wording import repeats

# The first columns of a decision's row, which the position's features follow. STEP counts the player's decisions
# since another player's.
DECISION, ACTIONS, STEP, BLOCK = range(4)
ACTION, ODDS = range(2)  # the first columns of an action's row; its features follow
_MOST_ROWS = 20_000  # that one game fills
_MOST_EXAMPLES = 6000
# Losses are whole numbers, so that their sums in single precision are exact in any order.
_UNIT, _WORST = 16, 7.0
_QUANTILES = np.linspace(0.03, 0.97, 12)
_FEW_ACTIONS, _FEW_VALUES = 12, 6
_MOST_NAMES, _MOST_MOVES = 3, 8  # in a list of preferences, and in the routine of a turn
_NEARLY_ALWAYS = 0.9
NOT_APPLYING = -1

T = TypeVar("T")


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
    table, made, listed, step = state.table, 0, 0, 0
    for _ in range(most_steps(context)):
        secret = state.secrets[table.seat]
        if table.status != Status.PLAYING or listed + count(secret.legal) > len(actions):
            break
        step = step + 1 if context.strategy_of_seat[table.seat] == 0 else 0
        if step > 0 and several(secret.legal):
            decisions[made, STEP] = step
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
        self._game, self._decision, self.kind = game, decision, game.questions[number].kind
        self._words = ruleset.vocabularies[self.kind]
        self._masks = self._words.words
        every = np.flatnonzero(made[:, DECISION] == number)
        rows = every[np.linspace(0, len(every) - 1, min(len(every), _MOST_EXAMPLES)).astype(int)]
        self.weight = len(every) / len(rows)

        sizes = made[:, ACTIONS].astype(int)
        places = np.arange(sizes[rows].max())[:, None]
        # This and the arrays that follow are by place among the actions, and by example.
        self.legal = places < sizes[rows]
        actions = listed[(sizes.cumsum() - sizes)[rows] + places * self.legal]
        self.blocks, self.actions = made[rows, BLOCK].astype(int), actions[..., ACTION].astype(int)
        self._steps = made[rows, STEP]
        self._odds = np.maximum(actions[..., ODDS].astype(float), 1e-30)
        shortfalls = np.minimum(np.log(self._odds.max(0) / self._odds), _WORST)
        self._losses = np.rint(_UNIT * shortfalls).astype(np.int16)
        self.of_position = {
            each.name: made[rows, place] for place, each in enumerate(usable_features(game, None), BLOCK + 1)
        }
        self.of_action = {
            each.name: actions[..., place].copy()
            for place, each in enumerate(usable_features(game, self.kind), ODDS + 1)
        }
        self.cards = self.legal & ~self.called(DECLINE)
        self._known: dict[GuideRule, Any] = {}
        self.at_random = self.mean_loss(self.legal)

    def called(self, name: str) -> Any:
        return self._masks.get(name, 0) >> self.actions & 1 > 0

    def preferred(self, rule: GuideRule, allowed: Any = True) -> Any:
        """Return the actions among which a rule chooses at random, or which it avoids, leaving aside its `when`."""
        fitting = (self.cards if rule.takes_a_card else self.legal) & allowed
        for test in rule.only:
            fitting &= test.passes(self.of_action[test.feature])
        if rule.best:
            scores = np.where(fitting, rule.sign * self.of_action[rule.best], -np.inf)
            return fitting & (scores == scores.max(0))
        chosen = np.zeros_like(fitting) if rule.names else fitting
        for name in rule.names:
            chosen |= fitting & self.called(name) & ~chosen.any(0)
        return chosen

    def chosen(self, rules: Sequence[GuideRule]) -> Any:
        """Return the actions among which a list of rules chooses at random."""
        allowed, is_open = self.legal, np.ones(len(self.blocks), bool)
        for rule in rules:
            own = self.preferred(rule, allowed)
            own = allowed & ~own if rule.avoids else own
            applies = is_open & self.holds(rule.when) & own.any(0)
            allowed = np.where(applies, own, allowed)
            if not rule.avoids:
                is_open &= ~applies
        return allowed

    def agreement(self, rule: GuideRule) -> float:
        """Return how often the teacher does as a rule says, where the rule can be followed."""
        chosen = self.preferred(rule)
        return float((self._odds * chosen).sum() / max(chosen.any(0).sum(), 1))

    def mean_loss(self, chosen: Any) -> Any:
        sizes = chosen.sum(0)
        return np.where(
            sizes, ((self._losses * chosen).sum(0) + sizes // 2) // np.maximum(sizes, 1), NOT_APPLYING
        )

    def holds(self, tests: Sequence[Test]) -> Any:
        found = np.ones(len(self.blocks), bool)
        for test in tests:
            found &= test.passes(self.of_position[test.feature])
        return found

    def losses(self, rule: GuideRule) -> Any:
        """Return the rule's loss in each example, or NOT_APPLYING."""
        found, plain = np.full(len(self.blocks), NOT_APPLYING), replace(rule, when=())
        for part in [replace(plain, names=(name,)) for name in rule.names] or [plain]:
            if part not in self._known:
                self._known[part] = self.mean_loss(self.preferred(part)).astype(np.int8)
            found = np.where(found == NOT_APPLYING, self._known[part], found)
        return np.where(self.holds(rule.when), found, NOT_APPLYING)

    def in_order_of_play(self, rule: GuideRule) -> GuideRule:
        """In a turn's routine, list a move after any that it has to wait for, so that the list can be read straight."""
        if not repeats(self._game, self._decision):
            return rule
        names, offers = (
            list(rule.names),
            {name: (self.legal & self.called(name)).any(0) for name in rule.names},
        )
        for name, other in combinations([name for name in rule.names if offers[name].any()], 2):
            is_later = self._steps[offers[name]].mean() > self._steps[offers[other]].mean()
            if is_later and not (offers[name] & offers[other]).any() and self._is_prelude(offers[other]):
                names.remove(name)
                names.insert(names.index(other) + 1, name)
        return replace(rule, names=tuple(names))

    def _is_prelude(self, offers: Any) -> bool:
        """A move that nearly every turn opens with can hold others up. One that is merely rare cannot."""
        return bool(offers[self._steps == self._steps.min()].mean() > _NEARLY_ALWAYS)

    def most_names(self, rule: GuideRule) -> int:
        """A person can learn one long routine for a turn, and short lists of favourites from among many."""
        if repeats(self._game, self._decision) and not rule.when:
            return _MOST_MOVES
        return _MOST_NAMES if len(self.names) > _FEW_VALUES else 1

    @cached_property
    def names(self) -> list[str]:
        """The actions that were seen, and any groups such as colours. A mere place means nothing to a guide."""
        seen = set(np.unique(self.actions[self.legal]).tolist())
        named = [self._words.names[each] for each in sorted(seen)]
        is_numbered = all(name.startswith(f"{self.kind} ") for name in named)
        if self.kind == "seat" or (is_numbered and self._game.phrases):
            return []
        groups = {
            mask: name
            for name, mask in reversed(list(self._words.aliases.items()))
            if several(mask) and name.isascii()
        }
        return [*named, *(name for mask, name in groups.items() if seen & set(members(mask)))]

    def _countable(self, features: Mapping[str, Any]) -> dict[str, Any]:
        """Keep the whole numbers that mean something at this decision. Truths come first, since they read best."""

        def is_meant(help: str) -> bool:
            return not help.startswith("In `") or f"`{self._decision}`" in help

        return {
            name: features[name]
            for name in sorted(features, key=lambda each: not self._game.features[each].is_truth)
            if is_meant(self._game.features[name].help) and (features[name] == np.rint(features[name])).all()
        }

    def _differs(self, values: Any) -> bool:
        """Return whether two cards that are on offer together ever have different values."""
        return bool((self.cards & (values < np.where(self.cards, values, -np.inf).max(0))).any())

    @cached_property
    def tests(self) -> list[Test]:
        every = (test for each in self._countable(self.of_position).items() for test in _tests_of(*each))
        return _distinct(every, lambda test: self.holds([test]))

    @cached_property
    def _telling(self) -> dict[str, Any]:
        return {name: each for name, each in self._countable(self.of_action).items() if self._differs(each)}

    @cached_property
    def _any_card(self) -> GuideRule:
        return GuideRule(takes_a_card=bool((self.cards != self.legal).any()))

    @cached_property
    def _filters(self) -> list[Test]:
        return [test for name, each in self._telling.items() for test in _tests_of(name, each[self.cards])]

    @cached_property
    def _truths(self) -> list[Test]:
        return [each for each in self._filters if self._game.features[each.feature].is_truth]

    @cached_property
    def descriptions(self) -> list[GuideRule]:
        """Every way to point at some actions, by a name or by one or two tests."""
        pairs = [pair for pair in product(self._truths, self._filters) if pair[0].feature != pair[1].feature]
        described = [replace(self._any_card, only=each) for each in [*zip(self._filters), *pairs]]
        return _distinct([*(GuideRule(names=(name,)) for name in self.names), *described], self.preferred)

    @cached_property
    def choices(self) -> list[GuideRule]:
        """Every rule without a `when` that the search may begin from, the simplest first."""
        bests = [
            replace(self._any_card, best=name, sign=sign)
            for name, values in self._telling.items()
            if not self._game.features[name].is_truth and not self._differs(values == OUT_OF_REACH)
            for sign in (1, -1)
        ]
        narrowed = [replace(rule, only=(test,)) for rule, test in product(bests, self._truths)]
        if len(self.names) <= _FEW_ACTIONS:
            narrowed += [
                GuideRule(names=(name,), only=(test,)) for name, test in product(self.names, self._truths)
            ]
        every = sorted([*self.descriptions, *bests, *narrowed], key=lambda rule: rule.criteria)
        return _distinct(every, self.preferred)


def _distinct(items: Iterable[T], outcome: Callable[[T], Any]) -> list[T]:
    """Keep the first of any that come to the same in every example."""
    firsts: dict[bytes, T] = {}
    for item in items:
        if (found := outcome(item)).any():
            firsts.setdefault(np.packbits(found).tobytes(), item)
    return list(firsts.values())


def _tests_of(name: str, values: Any) -> Iterator[Test]:
    """Yield both sides of some cuts through a feature, and each of its values if it has few."""
    top = OUT_OF_REACH - 1 if values.max() == OUT_OF_REACH else math.inf  # "there is none" passes no test
    values = values[values <= top]
    seen = np.unique(values).tolist()
    if len(seen) < 2:
        return
    for cut in np.unique([*np.quantile(values, _QUANTILES, method="lower"), seen[0], seen[-2]]).tolist():
        if cut < seen[-1]:
            yield Test(name, cut, cut) if cut == seen[0] and cut in (0, 1) else Test(name, high=cut)
            yield Test(name, cut + 1, top)
    if len(seen) <= _FEW_VALUES:
        yield from (Test(name, each, each) for each in seen[1:-1])
