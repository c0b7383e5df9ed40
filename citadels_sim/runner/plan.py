"""Variants and plans. A run plays a plan: some variants, usually all on the same deals."""

import threading
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any
from weakref import WeakValueDictionary

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.game import Game
from citadels_sim.engine.hooks import Loaded, SaveFile
from citadels_sim.engine.metrics import Metric
from citadels_sim.engine.play import BLOCKS, VariantConfig, WorkerContext
from citadels_sim.engine.positions import Position, read_position
from citadels_sim.engine.rules import Ruleset
from citadels_sim.engine.score_direction import score_sign
from citadels_sim.inputs.documents import Document
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.compile_watch import compiling
from citadels_sim.jit.kernels import Entry
from citadels_sim.jit.memory import address_of
from citadels_sim.jit.records import fill
from citadels_sim.strategies.agents import AgentPolicy
from citadels_sim.strategies.inference import InferredStart, infer_for, recall_address, start_inferred
from citadels_sim.strategies.network.policy import NetworkPolicy, learners_in
from citadels_sim.strategies.python.policy import PythonPolicy
from citadels_sim.strategies.scratch import thread_scratch
from citadels_sim.strategies.scripts import Script
from citadels_sim.strategies.strategy import Strategy, strategy_for

Versions = Callable[[int], Script]  # gives a `learned` player as the learner of that number plays it

MAX_GAMES = 10**12
_SEED_STEP = 0x2545F4914F6CDD1D  # far from any seed that a person would try next
_MOST_NETWORKS = 48  # in memory at once, at several megabytes each
_DEALS_FOR_A_LOAD = 6000  # they take about as long to play as a variant's networks take to load

_loading = threading.RLock()  # threads share the networks and the compiled strategies


def is_outside_agent(script: Script) -> bool:
    return any(isinstance(each.policy, AgentPolicy) for each in script.lineage)


def runs_python(script: Script) -> bool:
    return is_outside_agent(script) or any(
        isinstance(each.policy, PythonPolicy) and not each.policy.is_compiled for each in script.lineage
    )


class Variant:
    """A set of rules with its players. Making one checks that they fit, and compiles nothing."""

    def __init__(
        self,
        label: str,
        ruleset: Ruleset,
        players: Sequence[Script],
        save: SaveFile | Document | None = None,  # a saved game or a position, to play on from
        card: int | None = None,  # a card for the first player
        trained: Mapping[str, Versions] | None = None,  # by the label of each `learned` player
    ) -> None:
        ruleset = ruleset.at_table(len(players))
        self.label, self.ruleset, self.scripts, self.save, self.card = (label, ruleset, players, save, card)
        self.players = [script.label for script in players]
        self.rules = ruleset.record(len(players))
        self.loaded: Loaded | Position | None = None
        if isinstance(save, Document):
            self.loaded = read_position(save, ruleset, len(players))
        elif save and ruleset.game.saves:
            self.loaded = ruleset.game.saves.load(save, self.rules, ruleset.cards)
        self.strategies = {script.label: strategy_for(script, ruleset) for script in players}
        self.learners = set(map(learners_in, players)) - {0}  # how many each `learned` player asks for
        self.trained = trained or {}
        self._in_use = WeakValueDictionary[int, Variant]()

    @property
    def sides(self) -> int:
        return self.ruleset.sides(len(self.players))

    @property
    def most_steps(self) -> int:
        policies = (each.policy for script in self.scripts for each in script.lineage)
        has_a_network = self.trained or any(isinstance(each, NetworkPolicy) for each in policies)
        return self.ruleset.patience if has_a_network else self.ruleset.most_steps

    def in_deal(self, deal: int) -> "Variant":
        """Return the variant with the networks that play this deal. A plan's learners take the deals in turn.

        The networks are in memory only while somebody keeps what this returns.
        """
        if not self.trained:
            return self
        turn = deal % max(self.learners)
        with _loading:
            if not (found := self._in_use.get(turn)):
                versions = {label: each(turn) for label, each in self.trained.items()}
                scripts = [versions.get(each.label, each) for each in self.scripts]
                found = self._in_use[turn] = Variant(self.label, self.ruleset, scripts, self.save, self.card)
        return found

    def config(self, seed: int, infers: bool = True) -> VariantConfig:
        assert not self.learners, "its players have not been trained"
        game, config = self.ruleset.game, VariantConfig.new()
        self.ruleset.effects.link(self.rules)
        config.rules, config.seed = address_of(self.rules), seed
        config.step_limit = self.most_steps
        if infers and isinstance(self.loaded, Position) and game.positions and game.positions.recall:
            config.start, config.saved = start_inferred.address, address_of(self._inferred_start[0])
        elif self.loaded:
            config.start, config.saved = self.loaded.start.address, address_of(self.loaded.record)
        else:
            config.start = game.start.address
        if self.card is not None and game.intervention:
            config.give, config.card = game.intervention.give.address, self.card
        for number, strategy in enumerate(self.strategies.values()):
            config.table_of_strategy[number] = strategy.address
        for player, name in enumerate(self.players):
            config.strategy_of_player[player] = list(self.strategies).index(name)
        return config

    @cached_property
    def _inferred_start(self) -> tuple[InferredStart, list[Strategy]]:
        """A search has no odds, so its earlier choices are put down to the player of its rollouts."""
        assert isinstance(self.loaded, Position)
        game, start = self.ruleset.game, InferredStart.new()
        quick = (
            next(each for each in own.script.lineage if not each.searches) for own in self.strategies.values()
        )
        strategies = [strategy_for(each, self.ruleset) for each in quick]
        start.known, start.recall = address_of(self.loaded.record), recall_address(game)
        start.infer, start.strategies = infer_for(game).address, len(strategies)
        fill(start.table_of_strategy, [each.address for each in strategies])
        return start, strategies

    def __reduce__(self) -> tuple[Any, ...]:
        return Variant, (self.label, self.ruleset, self.scripts, self.save, self.card, self.trained)


@dataclass(frozen=True)
class Configs:
    """The addresses of some variants' configs, by variant and learner. They are valid while this object is kept."""

    addresses: NDArray[np.int64]
    _kept: object


@dataclass(frozen=True)
class Plan:
    variants: Sequence[Variant]
    seed: int
    is_seating_random: bool = True
    shares_deals: bool = True  # if not, each variant has deals of its own
    metric_names: tuple[str, ...] = ()  # of the game's metrics, if they are not to follow from the variants
    infers: bool = True  # whether what a position hides is weighed by the rivals' earlier choices
    known_metrics: tuple[str, ...] | None = None  # a saved run measures only those that it began with
    contrast: float | None = (
        None  # the confidence that is asked for, if a run is about how its variants differ
    )

    def __post_init__(self) -> None:
        if len({runs for variant in self.variants for runs in variant.learners}) > 1:
            raise InputError(
                "every learned player of one run needs the same `runs`, since their learners are paired."
            )

    @cached_property
    def learners(self) -> int:
        """How many independent networks stand for each `learned` player, or 0 if there is no such player."""
        return max((runs for variant in self.variants for runs in variant.learners), default=0)

    @property
    def blocks(self) -> int:
        """How many groups the deals fall into. Block n is all played by learner `n % learners`, if there are any."""
        return BLOCKS + -BLOCKS % (self.learners or 1)

    @property
    def game(self) -> Game:
        return self.variants[0].ruleset.game

    @property
    def seats(self) -> int:
        return len(self.variants[0].players)

    @cached_property
    def metrics(self) -> list[Metric]:
        """The game's metrics that apply to at least one variant."""
        declared = self._known(self.game.metrics.of_game)
        if self.metric_names:
            return [each for each in declared if each.name in self.metric_names]
        return [each for each in declared if any(each.applies_to(variant.rules) for variant in self.variants)]

    @cached_property
    def seat_metrics(self) -> list[Metric]:
        return self._known(self.game.metrics.of_seats)

    def _known(self, metrics: Sequence[Metric]) -> list[Metric]:
        return [each for each in metrics if self.known_metrics is None or each.name in self.known_metrics]

    def measured_like(self, other: "Plan") -> "Plan":
        """Return this plan with the other's metrics, so that the figures of the two line up."""
        return replace(self, metric_names=tuple(metric.name for metric in other.metrics))

    def with_players(self, players: Sequence[Script]) -> "Plan":
        """Return the plan with these players under every variant."""
        variants = [Variant(each.label, each.ruleset, players, each.save) for each in self.variants]
        return replace(self, variants=variants)

    def __getstate__(self) -> dict[str, Any]:
        return {each.name: getattr(self, each.name) for each in fields(self)}

    @cached_property
    def rotations(self) -> int:
        """The number of games in a deal. Rotating players who are all alike would only repeat a game."""
        is_mixed = any(len(variant.strategies) > 1 for variant in self.variants)
        return self.seats if self.is_seating_random and is_mixed else 1

    @property
    def runs_python(self) -> bool:
        """Whether any strategy is a function that is not to be compiled."""
        return any(runs_python(script) for variant in self.variants for script in variant.scripts)

    @property
    def has_agents(self) -> bool:
        return any(is_outside_agent(script) for variant in self.variants for script in variant.scripts)

    @property
    def searches(self) -> bool:
        return any(script.searches for variant in self.variants for script in variant.scripts)

    @property
    def is_slow(self) -> bool:
        return self.searches or self.runs_python

    def sign_of(self, metric: str) -> int:
        """Return 1 if a player wants more of the metric under the first variant, and -1 if less."""
        return score_sign(self.variants[0].ruleset) if metric == "score" else 1

    def _config(self, number: int, deal: int) -> VariantConfig:
        own_deals = 0 if self.shares_deals else (number + 1) * _SEED_STEP
        return self.variants[number].in_deal(deal).config((self.seed + own_deals) % 2**63, self.infers)

    def configs(self, numbers: Sequence[int]) -> Configs:
        turns = range(self.learners or 1)
        seated = [self.variants[number].in_deal(turn) for number in numbers for turn in turns]
        with _loading:
            configs = [self._config(number, turn) for number in numbers for turn in turns]
        return Configs(np.array(list(map(address_of, configs))).reshape(-1, len(turns)), (seated, configs))

    @cached_property
    def _all_configs(self) -> Configs:
        return self.configs(range(len(self.variants)))

    @cached_property
    def _has_room(self) -> bool:
        players = {id(each) for variant in self.variants for each in variant.trained.values()}
        return len(self.variants) == 1 or len(players) * self.learners <= _MOST_NETWORKS

    def configs_in_turn(self) -> Iterator[tuple[int, Configs]]:
        """Yield all the variants' configs at once or, if their networks are too many to hold, one variant's at a time.

        Each comes with the number of its first variant.
        """
        if self._has_room:
            yield 0, self._all_configs
        else:
            yield from ((number, self.configs([number])) for number in range(len(self.variants)))

    @property
    def least_batch(self) -> int:
        return 1 if self._has_room else _DEALS_FOR_A_LOAD

    def entries(self) -> list[Entry[..., Any]]:
        """Return most of the code that the plan needs, in the order in which it is compiled. The play loop is first."""
        game, strategies = (
            self.game,
            (each for variant in self.variants for each in variant.strategies.values()),
        )
        of_players = (entry for strategy in dict.fromkeys(strategies) for entry in strategy.entries())
        return list(dict.fromkeys([game.play_out, game.measure, game.start, *of_players]))

    def context(self, variant: Variant, deal: int = 0) -> WorkerContext:
        """Make a context for this thread. The first call compiles the game and the variant's strategies.

        It is valid while `variant.in_deal(deal)` is kept.
        """
        game, context = self.game, WorkerContext.new()
        with compiling(f"the rules of {game.title}"):
            context.play_out, context.measure = game.play_out.address, game.measure.address
        context.config = self._config(self.variants.index(variant), deal)
        context.rotations, context.is_seating_random = self.rotations, self.is_seating_random
        context.game_metrics, context.seat_metrics = len(self.metrics), len(game.metrics.of_seats)
        declared = [metric.name for metric in game.metrics.of_game]
        for place, metric in enumerate(self.metrics):
            context.game_metric[place] = declared.index(metric.name)
        for seat in range(self.seats):
            context.policies[seat].scratch = address_of(thread_scratch())
        return context


def default_metric(plan: Plan) -> str:
    """A lone player of a competitive game always wins, so the score is the default there."""
    can_lose = plan.game.can_lose_alone
    if can_lose is None:
        can_lose = max(plan.game.player_counts) == 1
    has_no_rival = plan.seats == 1 or (plan.game.teammates and plan.variants[0].sides == 1)
    return "score" if has_no_rival and not can_lose else "win_rate"
