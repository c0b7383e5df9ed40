"""The optional interface for saving a position as text, and playing on from it."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

from citadels_sim.jit.kernels import Entry


@dataclass(frozen=True)
class SaveFormat:
    # turn(state) is the number of the turn that is about to begin, or None at any other point.
    turn: Callable[[Any], int | None]
    # write(state, rules, vocabularies) gives the text for the start of a turn, or refuses.
    write: Callable[..., str]
    # load(file, rules, cards) refuses a text that cannot be a position under these rules.
    load: Callable[..., "Loaded"]


@dataclass(frozen=True)
class SaveFile:
    """A saved position from which a user has asked to play on."""

    name: str
    text: str
    is_shuffled: bool  # whether each game draws afresh what the players cannot see


@dataclass(frozen=True)
class Loaded:
    """A save file that has been checked, with the position that it holds."""

    file: SaveFile
    start: Entry[..., None]  # start(state, rules, key, record) takes the place of the game's own
    record: Any  # what that reads
    position: Mapping[str, Any]  # in plain values
    summary: Mapping[str, str]  # for people to read: each place, and what lies there

    def described(self) -> dict[str, Any]:
        return {
            "file": self.file.name,
            "shuffle": self.file.is_shuffled,
            "position": self.position,
            "summary": self.summary,
        }
