"""Variants and plans. A run plays a plan: some variants, usually all on the same deals."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.game import Game
from citadels_sim.engine.metrics import Metric
from citadels_sim.engine.optional.saves import Loaded, SaveFile
from citadels_sim.engine.play import BLOCKS, VariantConfig, WorkerContext
from citadels_sim.engine.positions.position import Position
from citadels_sim.engine.positions.reading import read_position
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.engine.score_direction import score_sign
from citadels_sim.inputs.documents import Document
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.compile_watch import compiling
from citadels_sim.jit.kernels import Entry
from citadels_sim.jit.memory import address_of
from citadels_sim.strategies.agent.policy import AgentPolicy
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.network.untrained import learners_in
from citadels_sim.strategies.python.policy import PythonPolicy
from citadels_sim.strategies.scratch import thread_scratch
from citadels_sim.strategies.strategy import strategy_for

_SEED_STEP = 0x2545F4914F6CDD1D  # far from any seed that a person would try next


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
        trained: Sequence[
            Sequence[Script]
        ] = (),  # if any player is `learned`, the players with each of its networks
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
        self._trained = [Variant(label, ruleset, each, save, card) for each in trained]

    @property
    def sides(self) -> int:
        return self.ruleset.sides(len(self.players))

    def in_deal(self, deal: int) -> "Variant":
        """Return the variant with the networks that play this deal. A plan's learners take the deals in turn."""
        return self._trained[deal % len(self._trained)] if self._trained else self

    def config(self, seed: int) -> VariantConfig:
        assert not self.learners, "its players have not been trained"
        game, config = self.ruleset.game, VariantConfig.new()
        self.ruleset.effects.link(self.rules)
        config.rules, config.seed = address_of(self.rules), seed
        if self.loaded:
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

    def __reduce__(self) -> tuple[Any, ...]:
        trained = [each.scripts for each in self._trained]
        return Variant, (self.label, self.ruleset, self.scripts, self.save, self.card, trained)


@dataclass(frozen=True)
class Plan:
    variants: Sequence[Variant]
    seed: int
    is_seating_random: bool = True
    shares_deals: bool = True  # if not, each variant has deals of its own
    metric_names: tuple[str, ...] = ()  # of the game's metrics, if they are not to follow from the variants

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
        """How many independent groups the deals fall into. All the deals of one learner share its habits."""
        return self.learners or BLOCKS

    @property
    def game(self) -> Game:
        return self.variants[0].ruleset.game

    @property
    def seats(self) -> int:
        return len(self.variants[0].players)

    @cached_property
    def metrics(self) -> list[Metric]:
        """The game's metrics that apply to at least one variant."""
        declared = self.game.metrics.of_game
        if self.metric_names:
            return [each for each in declared if each.name in self.metric_names]
        return [each for each in declared if any(each.applies_to(variant.rules) for variant in self.variants)]

    def measured_like(self, other: "Plan") -> "Plan":
        """Return this plan with the other's metrics, so that the figures of the two line up."""
        return replace(self, metric_names=tuple(metric.name for metric in other.metrics))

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
        return self.variants[number].in_deal(deal).config((self.seed + own_deals) % 2**63)

    @cached_property
    def _configs(self) -> list[list[VariantConfig]]:
        turns = range(self.learners or 1)
        return [[self._config(number, turn) for turn in turns] for number in range(len(self.variants))]

    @cached_property
    def config_addresses(self) -> NDArray[np.int64]:
        """The address of each config, by variant and learner. They are valid while the plan is kept."""
        return np.array([list(map(address_of, configs)) for configs in self._configs])

    def entries(self) -> list[Entry[..., Any]]:
        """Return most of the code that the plan needs, in the order in which it is compiled. The play loop is first."""
        game, strategies = (
            self.game,
            (each for variant in self.variants for each in variant.strategies.values()),
        )
        of_players = (entry for strategy in dict.fromkeys(strategies) for entry in strategy.entries())
        return list(dict.fromkeys([game.play_out, game.measure, game.start, *of_players]))

    def context(self, variant: Variant, deal: int = 0) -> WorkerContext:
        """Make a context for this thread. The first call compiles the game and the variant's strategies."""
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
