"""The optional interface for positions that a person can type. Without it, a position lists the records' fields."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from citadels_sim.engine.entries import Entries
from citadels_sim.engine.settings.cards import Card
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.jit.kernels import Entry

NO_MORE_CHOICES = -1


@dataclass(frozen=True)
class Setup:
    """What a game needs in order to read a position."""

    rules: Any
    vocabularies: Mapping[str, Vocabulary]
    cards: Mapping[str, tuple[Card, ...]]
    step: Entry[..., None]  # step(state, rules, action), which trusts that the action is legal


@dataclass(frozen=True)
class Known:
    """The table, and the deciding seat's secret. If part of that was left out, each possible secret has a weight."""

    table: Any
    secrets: Sequence[Any]
    weights: Sequence[int] = (1,)

    @classmethod
    def of(cls, state: Any) -> "Known":
        return cls(state.table, [state.secrets[state.table.seat]])


@dataclass(frozen=True)
class PositionFormat:
    covers: str  # the decisions that can be typed, as in "a pick"
    # read(entries, setup) refuses what cannot be, since `resample` may loop for ever on it.
    read: Callable[[Entries, Setup], Known]
    # words(view, table, secret, rules) gives the entries to write, or None at a decision that cannot be typed.
    words: Callable[[dict[str, Any], Any, Any, Any], dict[str, Any] | None]
    template: str  # the commented entries that `new position` writes
    # recall(out, state, rules, number) puts in `out` the table and the deciding seat's secret at an earlier decision
    # that bears on what is hidden now. It returns the action taken there, or NO_MORE_CHOICES.
    recall: Entry[..., int] | None = None
    # check_history(entries, table, rules) refuses a position that could be played on from, but that no game reaches.
    check_history: Callable[[Entries, Any, Any], None] = lambda entries, table, rules: None
