"""A game under test, and the ways in which the checks play it."""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from citadels_sim.engine.game import Game, Vocabularies
from citadels_sim.engine.machine import Status
from citadels_sim.engine.reading_rules import read_rules
from citadels_sim.engine.rng import Stream
from citadels_sim.jit.bits import mask_of
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.strategies.lookup import read_script
from citadels_sim.strategies.model import Script

Invariants = Callable[[Any, Any], object]

_MOST_TABLES = 40
_MOST_STEPS = 20_000


def require(condition: object, problem: str) -> None:
    """Assert a condition, even under `python -O`."""
    if not condition:
        raise AssertionError(problem)


def steps(played: Playthrough) -> Iterator[int]:
    """Play a whole game, and yield the number of each decision before it is made."""
    for step in range(_MOST_STEPS):
        played.new_events()
        if played.is_over:
            return
        yield step
        played.apply(played.decide())
    require(played.is_over, f"the game does not end: it is still going after {_MOST_STEPS:,} decisions.")


def fault_in(state: Any, rules: Any, game: Game, vocabularies: Vocabularies) -> str | None:
    """Return why the engine could not go on from this state, or None if it could."""
    table, seats = state.table, int(rules.seats)
    if table.status != Status.PLAYING:
        if table.status not in (Status.FINISHED, Status.UNFINISHED):
            return f"the game has ended with the status {table.status}."
        return "a winner is not at the table." if table.winners >> seats else None
    if not 0 <= table.seat < seats:
        return f"seat {table.seat} is asked, at a table of {seats}."
    if table.decision not in game.questions:
        return f"decision {table.decision} is asked, which is not in `questions`."
    legal, kind = int(state.secrets[table.seat].legal), game.questions[table.decision].kind
    if not legal:
        return f"seat {table.seat} has no legal option."
    if legal & ~mask_of(vocabularies[kind].names):
        return f"seat {table.seat} is offered an option that is no {kind}."
    return None


@dataclass(frozen=True)
class Subject:
    game: Game
    invariants: Invariants
    strategies: Sequence[str]  # the built-in strategies to play
    games: int  # how many to follow step by step at each table
    _in_use: list[Variant] = field(default_factory=list, init=False)

    @property
    def tables(self) -> Iterator[tuple[str, int]]:
        """Every preset with every number of players. If that is too many, the later presets get only some numbers."""
        counts = self.game.player_counts
        stride = min(math.ceil(len(self.game.presets) * len(counts) / _MOST_TABLES), len(counts))
        for place, preset in enumerate(self.game.presets):
            for seats in counts[place % stride :: stride] if place else counts:
                yield preset, seats

    def mixed_table(self, seats: int, first: int = 0) -> list[str]:
        return [self.strategies[(first - 1 + seat) % len(self.strategies)] for seat in range(seats)]

    @cached_property
    def _scripts(self) -> dict[str, Script]:
        return {name: read_script(self.game, name) for name in self.strategies}

    def deals(self, players: list[str], preset: str | None, seed: int) -> Iterator[Playthrough]:
        """Start a playthrough of each deal. The variant is kept, so later tables need not rebuild its strategies."""
        ruleset = read_rules(self.game, preset)
        variant = Variant(ruleset.label, ruleset, [self._scripts[name] for name in players])
        self._in_use.append(variant)
        plan = Plan([variant], seed, is_seating_random=False)
        return (Playthrough(plan, variant, index) for index in range(self.games))

    def check_state(self, state: Any, played: Playthrough) -> None:
        fault = fault_in(state, played.rules, self.game, played.variant.ruleset.vocabularies)
        require(not fault, str(fault))
        require(self.invariants(state, played.rules) is not False, "the invariants do not hold.")

    def check_imagined(self, played: Playthrough, stream: Stream) -> None:
        """Resample the present state, and play on from there."""
        imagined: Any = self.game.state.new()
        seat = played.table.seat
        self.game.resample(imagined, played.table, played.secrets[seat], played.rules, stream)
        require(imagined.table.tobytes() == played.table.tobytes(), "`resample` changes the table.")
        is_same = imagined.secrets[seat].tobytes() == played.secrets[seat].tobytes()
        require(is_same, "`resample` changes the secret of the seat that decides.")
        self.check_state(imagined, played)
        self.game.play_out(played.context, imagined, played.rules)
        require(imagined.table.status != Status.PLAYING, "a resampled game does not end.")
        self.check_state(imagined, played)
