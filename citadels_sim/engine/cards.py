"""Card lists, which are read from files with one row for each kind of card."""

import difflib
import os
import re
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from citadels_sim.engine.card_columns import EFFECT as EFFECT
from citadels_sim.engine.card_columns import LOOSE_SYNONYMS, SYNONYMS, ColumnReader, is_empty
from citadels_sim.engine.options import Option, Text, WholeNumber, number, options_of
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import find, normal, spelling
from citadels_sim.inputs.sheets import read_tables
from citadels_sim.inputs.snapshot import doubt, notify
from citadels_sim.inputs.tables import (
    COMMENT,
    IGNORE,
    UNREAD,
    Headings,
    Table,
    is_comment,
    is_number,
    looks_like_data,
    quoted,
    tidy,
)
from citadels_sim.jit.records import Record, record_in

Card = Mapping[str, Any]
Cells = Mapping[str, str]  # one row, by column
Columns = str | Mapping[str, str | Sequence[str]] | None  # which heading holds which column
REQUIRED = object()  # the default of a column that every card must fill

_TOTALS = ("total", "totals", "subtotal", "sum", "合計", "小計", "計")
# How like one of the game's own names a name must be, to be refused and to be pointed there.
_A_SLIP, _A_HINT = 0.8, 0.6


class ConflictError(InputError):
    """Some settings are each valid, but make no game together. The error blames the one that was set last."""

    def __init__(self, problem: str, *settings: str | Card) -> None:
        """Each setting is a card, or the name of an option or a card file."""
        super().__init__(problem)
        self.settings = settings


class BaseCard(Record):
    """The base of one kind of card, as kernels read it. Its options are the columns of its file."""

    is_listed: bool  # it is false in the places beyond the end of the file
    copies: int = number(1, 0, 100, "How many are in the deck.")


@dataclass(frozen=True)
class _CardRow:
    file: str | os.PathLike[str]
    lengths: tuple[int]
    help: str


def card_file(file: str | os.PathLike[str], most: int, help: str) -> Any:
    """Declare a row of the rules that holds the cards of a file, and has room for `most` kinds."""
    return _CardRow(file, (most,), help)


def card_files_of(rules: type[Record]) -> dict[str, "CardFile"]:
    """Return the card files that are declared as rows of the rules."""
    declared = {name: each for owner in reversed(rules.__mro__) for name, each in vars(owner).items()}
    return {
        name: CardFile(Path(each.file), each.help, options_of(record), record=record)
        for name, each in declared.items()
        if isinstance(each, _CardRow)
        for record in [record_in(rules, name, "Row[Card]")]
    }


@dataclass(frozen=True)
class CardFile:
    """A kind of card list. Every one has a column `name`, besides those declared here."""

    built_in: Path
    help: str
    columns: Mapping[str, Option]
    other_columns: Option | None = None  # what they hold, if a file may add columns under headings of its own
    # Each raises an InputError for what the game cannot use, so that the message can name the file and line.
    check_card: Callable[[Card], None] = lambda card: None
    check_list: Callable[[Sequence[Card]], None] = lambda cards: None
    # A card may take these columns from the built-in card of the same name and colour. The first is its power.
    power_columns: Sequence[str] = ()
    # Whether a card of this sort always has a power in the game's own list.
    needs_power: Callable[[Card], bool] = lambda card: False
    # It says what each power does, as a format string over the options and the card's columns.
    powers: Mapping[str, str] = field(default_factory=dict)
    # If no cell of the column `effect` is one, the column holds notes.
    is_effect: Callable[[str], bool] = lambda cell: True
    # If it has a record, the engine numbers the cards and puts them in the rules. If not, the game's own hooks do.
    record: type[Record] | None = None
    # A user's game holds its own cards, since a saved run has its files only while its inputs are being read.
    held: tuple[Card, ...] = ()

    @property
    def kind(self) -> str | None:
        """The vocabulary in which the engine numbers the cards, if it does."""
        return self.record.__name__.lower() if self.record else None

    def usual_cards(self) -> tuple[Card, ...]:
        return self.held or self.read(self.built_in)

    def fill(self, row: Any, cards: Sequence[Card]) -> None:
        """Put the cards in their row of the rules."""
        if len(cards) > len(row):
            raise InputError(f"the game has room for {len(row)} kinds of card, not {len(cards)}.")
        for record, card in zip(row, cards, strict=False):
            record["is_listed"] = True
            for name, column in self.columns.items():
                record[name] = column.encode(card[name])

    def columns_with(self, headings: Iterable[str]) -> dict[str, Option]:
        """Return every column but `name`, for a file with these headings."""
        others = [heading for heading in headings if heading not in ("name", *self.columns)]
        return {**self.columns, **(dict.fromkeys(others, self.other_columns) if self.other_columns else {})}

    def read(self, path: Path) -> tuple[Card, ...]:
        return tuple(self.read_placed(path).values())

    def read_placed(
        self, path: Path, by_name: bool = False, given: Sequence[tuple[str, str]] = ()
    ) -> dict[str, Card]:
        """Return the cards by their file and row. `check_list` waits until the rules have changed them.

        With `by_name`, a card named after one of the game's own takes the `power_columns` that it leaves empty.
        `given` has the user's pairs of a column and its heading.
        """
        given = [pair for pair in given if pair[0] in ("name", IGNORE, *self.columns)]
        required = [name for name, column in self.columns.items() if column.default is REQUIRED]
        headings = Headings(
            ["name", *self.columns], ["name", *required], SYNONYMS, LOOSE_SYNONYMS, [EFFECT], given
        )
        reader = ColumnReader(
            headings, self.columns, self.other_columns is not None, self.is_effect, self._is_new_and_plain
        )
        cards: dict[str, Card] = {}
        blank: dict[str, bool] = {}  # whether each card that lacks a power may be meant to
        for table, where, cells in self._rows(list(map(reader.settled, read_tables(path, headings)))):
            with error_context(where):
                own = self._namesake(cells) if by_name else None
                cards[where] = card = self._with_usual_power(cells, own) if own else self._card(cells)
                self.check_card(card)
            if by_name and not own and self.needs_power(card) and self._is_blank(card, cells):
                has_a_place = table.column(self.power_columns[0]) or table.column(EFFECT)
                notes = [cell for cell in table.cells_under(where, COMMENT, IGNORE) if not is_number(cell)]
                blank[where] = bool(has_a_place or any(notes)) and not self._nearest(card, _A_SLIP)
        if not cards:
            raise InputError("the file lists no cards.", str(path))
        self._report_blank(cards, blank)
        return self._added_up(cards)

    def _rows(self, tables: Sequence[Table]) -> Iterator[tuple[Table, str, Cells]]:
        """Yield the rows that are cards. Each has the user's own columns from every table, in one spelling."""
        spellings: dict[str, str] = {}
        for meaning in (each.meaning for table in tables for each in table.columns):
            if meaning not in (UNREAD, COMMENT, IGNORE):
                spellings.setdefault(normal(meaning), meaning)
        for table in tables:
            for where, row in table.rows():
                written = {normal(meaning): cell for meaning, cell in row.items()}
                cells = {meaning: written.get(key, "") for key, meaning in spellings.items()}
                if not any(cells.values()):
                    if looks_like_data(table.cells_under(where, UNREAD, COMMENT)):
                        way_on = f'Move it under the headings, or begin it with "{COMMENT} ".'
                        doubt(
                            where, "this row has nothing in the columns of a card, and is not read.", way_on
                        )
                elif not self._is_total(cells):
                    yield table, where, cells
                elif self._is_card(cells):
                    way_on = f'If it is a card, rename it. If not, begin the row with "{COMMENT} ".'
                    doubt(where, f'"{cells["name"]}" is taken for a row of totals, and is not read.', way_on)

    def _is_total(self, cells: Cells) -> bool:
        """Return whether this is a row of sums, whose numbers could pass for a card's."""
        words = [
            cells.get(name) for name, column in self.columns.items() if not isinstance(column, WholeNumber)
        ]
        return normal(cells["name"]).rstrip(":") in _TOTALS and not any(words)

    def _is_card(self, cells: Cells) -> bool:
        try:
            self.check_card(self._card(cells))
        except InputError:
            return False
        return True

    def new_card(self, cells: Mapping[str, object]) -> Card:
        """Make a card from a table in a rules file."""
        known = ["name", *self.columns]
        given = {find(key, known) or key: value for key, value in cells.items()}
        for key in given if not self.other_columns else ():
            spelling(key, known, "column")
        return self._card({"name": ""} | {key: _as_cell(value) for key, value in given.items()})

    def _card(self, cells: Cells) -> Card:
        card: dict[str, Any] = {"name": values.text(cells["name"], "name") if cells["name"] else REQUIRED}
        if is_comment(cells["name"]):
            raise InputError(
                f'a name cannot begin with {COMMENT}. To make this row a comment, begin it with "{COMMENT} ".'
            )
        for name, column in self.columns_with(cells).items():
            card[name] = _value(cells.get(name, ""), column, name)
        if missing := [name for name, value in card.items() if value is REQUIRED]:
            raise InputError(f"this card has nothing in the column {quoted(missing, ' or ')}.")
        return card

    @cached_property
    def _own_cards(self) -> dict[str, Card]:
        return {name: card for card in self.usual_cards() for name in _plain_names(card)}

    def _namesake(self, cells: Cells) -> Card | None:
        """Return the game's own card that has this row's name and colour."""
        names = _plain_names(cells) if self.power_columns else []
        own = next((self._own_cards[name] for name in names if name in self._own_cards), None)
        if own is None or "colour" not in self.columns:
            return own
        try:
            return (
                own if _value(cells.get("colour", ""), self.columns["colour"], "") == own["colour"] else None
            )
        except InputError:
            return None

    def _with_usual_power(self, cells: Cells, own: Card) -> Card:
        """Fill the row's empty cells from its namesake. A power or an effect of its own replaces the usual one."""
        unsaid = [name for name in self.columns if is_empty(cells.get(name, ""))]
        needed = {name: str(own[name]) for name in unsaid if self.columns[name].default is REQUIRED}
        card, power = self._card({**cells, **needed}), self.power_columns[0]
        if power not in unsaid and card[power] != own[power]:
            return card
        taken = [name for name in self.power_columns if name in unsaid]
        if power in unsaid and normal(card.get(EFFECT) or "none") != "none":
            taken = [name for name in taken if isinstance(self.columns[name], Text)]
        return {**card, **{name: own[name] for name in taken}}

    def _is_silent(self, cells: Cells) -> bool:
        return all(is_empty(cells.get(name, "")) for name in (self.power_columns[0], EFFECT))

    def _is_new_and_plain(self, cells: Cells) -> bool:
        return bool(self.power_columns) and self._is_silent(cells) and not self._namesake(cells)

    def _is_blank(self, card: Card, cells: Cells) -> bool:
        return self._is_silent(cells) and all(
            card[name] == self.columns[name].default for name in self.power_columns
        )

    def _nearest(self, card: Card, cutoff: float) -> str | None:
        known = {_words(name): own["name"] for name, own in self._own_cards.items() if self.needs_power(own)}
        found = difflib.get_close_matches(_words(_plain_names(card)[0]), known, n=1, cutoff=cutoff)
        return known[found[0]] if found else None

    def _report_blank(self, cards: Mapping[str, Card], blank: Mapping[str, bool]) -> None:
        """Name the cards that lack a power, and refuse them unless the file left it out on purpose."""
        if not blank:
            return
        if all(blank.values()):
            names = dict.fromkeys(cards[where]["name"] for where in blank)
            notify(next(iter(blank)), f"these cards have no power: {', '.join(names)}.")
            return
        nearest = {cards[where]["name"]: self._nearest(cards[where], _A_HINT) for where in blank}
        listed = [f'{name} (did you mean "{own}"?)' if own else name for name, own in nearest.items()]
        power = self.power_columns[0]
        doubt(
            next(iter(blank)),
            f"these cards are not the game's own, and would play with no power: {', '.join(listed)}.",
            f'Correct each name, or fill in a column "{power}" or "{EFFECT}". '
            "`none` there says that no power is meant. --no-powers-by-name plays every card just as it is listed.",
        )

    def _added_up(self, cards: Mapping[str, Card]) -> dict[str, Card]:
        """Merge identical rows into the first of them, and add up their copies."""
        firsts: dict[str, str] = {}
        added_up: dict[str, Card] = {}
        for where, card in cards.items():
            first = firsts.setdefault(normal(card["name"]), where)
            if first == where:
                added_up[where] = card
                continue
            with error_context(where):
                twins = f'there are two cards called "{card["name"]}", here and at {first}'
                if differing := [key for key in card if key != "name" and card[key] != cards[first][key]]:
                    raise InputError(f"{twins}, which differ in {quoted(differing)}. Rename or correct one.")
                if "copies" not in self.columns:
                    raise InputError(f"{twins}.")
                copies = added_up[first]["copies"] + card["copies"]
                copies = self.columns["copies"].parse(copies, f"the copies of {card['name']} in all its rows")
                added_up[first] = {**added_up[first], "copies": copies}
        return added_up


def _as_cell(value: object) -> str:
    return "+".join(map(str, value)) if isinstance(value, list) else str(value)


def _plain_names(card: Card) -> list[str]:
    """Return a card's name and aliases in their normal forms, without apostrophes."""
    names = [card["name"], *str(card.get("aliases") or "").split("+")]
    return [re.sub("['’]", "", normal(name)) for name in names if name]


def _words(name: str) -> str:
    """Put a name's words in order, so that "magic_school" is like "school_of_magic"."""
    return " ".join(sorted(set(name.split("_")) - {"of", "the"}))


def within_limit(cards: Sequence[Card], most: int) -> Sequence[Card]:
    """A card with no copies keeps its number, and so its games, unless the numbers would run out."""
    return cards if len(cards) <= most else [card for card in cards if card["copies"]]


def _value(cell: str, column: Option, name: str) -> object:
    if is_empty(cell):
        return column.default
    if isinstance(column, WholeNumber):
        cell = re.sub(r"(?<=\d),00?$", "", cell)  # 3,0 is 3.0 in much of Europe
    return column.parse(cell, name)


@dataclass(frozen=True)
class CardSource:
    """The card file that a user gave, and how to read it and any other that the rules name."""

    file: str | os.PathLike[str] | None = None  # it takes the place of the game's own list
    columns: Columns = None
    powers_by_name: bool = True

    def pairs(self, known: Collection[str]) -> tuple[tuple[str, str], ...]:
        """Return each column that `columns` names, with its heading. A column may have one for each file."""
        with error_context("--columns"):
            return tuple(
                (spelling(column, [*known, IGNORE], "column"), tidy(values.text(heading, "a heading")))
                for column, heading in _listed(self.columns)
            )


def _listed(columns: object) -> list[tuple[object, object]]:
    if columns is None:
        return []
    if isinstance(columns, Mapping):
        return [
            (column, heading)
            for column, headings in columns.items()
            for heading in (headings if isinstance(headings, list | tuple) else [headings])
        ]
    # A comma that no COLUMN= follows is part of a heading.
    parts = re.split(r"[,，](?=[\w\s-]+[=＝])", columns.strip(" ,")) if isinstance(columns, str) else [""]
    found = [re.fullmatch(r"([^=＝]+)[=＝](.+)", part) for part in parts]
    if not all(found):
        raise InputError(
            f'write COLUMN=HEADING, as in "name=nombre,cost=costo", not {values.shown(columns)}.'
        )
    return [(each[1].strip(), each[2]) for each in found if each]
