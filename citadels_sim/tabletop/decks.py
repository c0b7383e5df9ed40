"""`Cards`, a list of cards whose columns follow from its sheet, and `Card`, one of them in the interpreter."""

import os
import sys
from collections.abc import Iterator, Mapping, Sequence
from contextvars import ContextVar
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citadels_sim.engine.card_columns import LOOSE_SYNONYMS, SYNONYMS, is_empty
from citadels_sim.engine.cards import CardFile
from citadels_sim.engine.options import Option, Switch, Text, WholeNumber
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import input_path
from citadels_sim.inputs.names import normal, unknown
from citadels_sim.inputs.sheets import read_tables
from citadels_sim.inputs.tables import COMMENT, UNREAD, Headings, is_number
from citadels_sim.jit.checks import is_a_cell, place_in

if TYPE_CHECKING:
    from citadels_sim.tabletop.pieces import Player, Zone

Face = Mapping[str, Any]  # what is printed on a kind of card, by column

in_play: ContextVar[Mapping["Cards", Sequence[Any]] | None] = ContextVar("in_play", default=None)

MAYBE_COPIES = ("amount", "number", "num", "no", "no.")  # such a column may as well be the card's own
_LOOSE_SYNONYMS = {
    name: [it for it in LOOSE_SYNONYMS[name] if it not in MAYBE_COPIES] for name in ("name", "copies")
}
_LARGEST = 10**6
_TRUTHS = {"true", "false", "yes", "no"}


class Cards:
    """A deck's list of cards: a file with a row for each kind, or a list with a dict for each."""

    def __init__(self, source: str | os.PathLike[str] | Sequence[Mapping[str, Any]]) -> None:
        caller = sys._getframe(1)
        self.source: Any = source
        self._home = caller.f_code.co_filename
        self.place = place_in(self._home, caller.f_lineno)

    def __iter__(self) -> Iterator[Any]:
        """Yield a named tuple for each kind of card, under the rules in play."""
        if (kinds := in_play.get()) is None:
            raise InputError(
                "the rules may change the cards, so loop over them inside a method, and not here."
            )
        return iter(kinds[self])

    def read(self) -> CardFile:
        """Return the cards as they are now, with the columns that they have."""
        with error_context(self.place):
            if isinstance(self.source, str | os.PathLike):
                folder = Path() if is_a_cell(self._home) else Path(self._home).parent
                return _of_sheet(input_path(self.source, folder))
            if not (isinstance(self.source, Sequence) and all(isinstance(it, Mapping) for it in self.source)):
                raise InputError("`Cards` takes the name of a file, or a list with a dict for each card.")
            return _of_list(list(self.source))


@dataclass(frozen=True)
class Word(Text):
    """A column of words. `none` empties a cell."""

    def parse(self, value: object, name: str) -> str:
        return "" if value == "" else super().parse(str(value) if type(value) is int else value, name)


def _column(name: str, kind: type) -> Option:
    if name == "copies":
        return WholeNumber(1, "How many there are.", 0, 500)
    about = f"The card's {name.replace('_', ' ')}."
    if kind is int:
        return WholeNumber(0, about, -_LARGEST, _LARGEST)
    return Switch(False, about) if kind is bool else Word("", about)


def _file(path: Path, kinds: Mapping[str, type]) -> CardFile:
    columns = {name: _column(name, kind) for name, kind in {"copies": int, **kinds}.items() if name != "name"}
    return CardFile(path, "A file of cards.", columns)


def _of_sheet(path: Path) -> CardFile:
    """A column holds numbers if most of its cells do, so that a slip in one is pointed out."""
    cells: dict[str, list[str]] = {}
    for table in read_tables(path, Headings(["name", "copies"], ["name"], SYNONYMS, _LOOSE_SYNONYMS)):
        for each in table.columns:
            if each.heading and each.meaning != COMMENT:
                name = normal(each.heading) if each.meaning == UNREAD else each.meaning
                cells.setdefault(name, []).extend(cell for cell in each.cells if not is_empty(cell))
    file = _file(path, {name: _kind_of(filled) for name, filled in cells.items()})
    return replace(file, held=file.read(path))


def _kind_of(cells: list[str]) -> type:
    if cells and {*map(normal, cells)} <= _TRUTHS:
        return bool
    return int if 2 * sum(map(is_number, cells)) > len(cells) else str


def _of_list(rows: Sequence[Mapping[str, Any]]) -> CardFile:
    """A card with no name is called by its values."""
    kinds: dict[str, type] = {}
    for key, value in (item for row in rows for item in row.items() if item[1] is not None):
        kind = next((each for each in (bool, int, str) if isinstance(value, each)), None)
        if kind is None or kinds.setdefault(normal(key), kind) is not kind:
            raise InputError(
                f'"{key}" is {value!r} on one card. A column holds whole numbers, or words, or True and False.'
            )
    file, cards = _file(Path(), kinds), dict[str, dict[str, Any]]()
    for row in rows:
        cells = {
            key: int(value) if kinds[normal(key)] is int else value
            for key, value in row.items()
            if value is not None
        }
        name = " ".join(str(value) for key, value in cells.items() if key != "copies")
        card = dict(file.new_card({"name": name} | cells))
        if (first := cards.setdefault(normal(card["name"]), card)) is not card:
            if {**first, "copies": 0} != {**card, "copies": 0}:
                raise InputError(f'two different cards are called "{card["name"]}". Rename one.')
            first["copies"] += card["copies"]
    if not cards:
        raise InputError("the list has no cards.")
    return replace(file, held=tuple(cards.values()))


class Card:
    """One card. Its columns are its attributes."""

    __slots__ = ("_face", "_kind", "_zone")

    def __init__(self, face: Face, kind: int = 0) -> None:
        self._face, self._kind = face, kind
        self._zone: Zone

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_") or name not in self._face:
            raise AttributeError(unknown(f'column "{name}"', name, self._face).problem)
        return self._face[name]

    def __getitem__(self, column: str) -> Any:
        return self._face[column]

    def __repr__(self) -> str:
        return str(self._face["name"])

    def move_to(self, zone: "Zone", bottom: bool = False) -> None:
        """Take it from wherever it is, and put it on top of a zone, or at the bottom."""
        self._zone._cards.remove(self)
        zone._cards.insert(0 if bottom else len(zone._cards), self)
        self._zone = zone

    def show_to(self, player: "Player") -> None:
        """Let one player see it. They know it until it is shuffled or lost among others."""
