"""Card lists, which are read from files with one row for each kind of card."""

import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from citadels_sim.engine.settings.card_columns import (
    LOOSE_SYNONYMS,
    SYNONYMS,
    is_empty,
    own_columns,
    report_unread,
    with_copies,
)
from citadels_sim.engine.settings.options import Number, Option
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.headings import COMMENT, Headings, is_comment, quoted
from citadels_sim.inputs.names import find, normal, spelling
from citadels_sim.inputs.sheets import read_tables
from citadels_sim.inputs.tables import Table, looks_like_data, notify
from citadels_sim.inputs.values import shown, text

Card = Mapping[str, Any]
Cells = Mapping[str, str]  # one row, by column
REQUIRED = object()  # the default of a column that every card must fill
EFFECT = "effect"  # the column of a card's effects, and the end of the option for a character's

_TOTALS = ("total", "totals", "subtotal", "sum", "合計", "小計", "計")


class ConflictError(InputError):
    """Some settings are each valid, but make no game together. The error blames the one that was set last."""

    def __init__(self, problem: str, *settings: str | Card) -> None:
        """Each setting is a card, or the name of an option or a card file."""
        super().__init__(problem)
        self.settings = settings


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
    # A card may take these columns from the built-in card of the same name. The first is its power.
    power_columns: Sequence[str] = ()
    # It says what each power does, as a format string over the options and the card's columns.
    powers: Mapping[str, str] = field(default_factory=dict)
    # If no cell of the column `effect` is one, the column holds notes.
    is_effect: Callable[[str], bool] = lambda cell: True

    def columns_with(self, headings: Iterable[str]) -> dict[str, Option]:
        """Return every column but `name`, for a file with these headings."""
        others = [heading for heading in headings if heading not in ("name", *self.columns)]
        return {**self.columns, **(dict.fromkeys(others, self.other_columns) if self.other_columns else {})}

    def read(self, path: Path) -> tuple[Card, ...]:
        return tuple(self.read_placed(path).values())

    def read_placed(self, path: Path, by_name: bool = False) -> dict[str, Card]:
        """Return the cards by their file and row. `check_list` waits until the rules have changed them.

        With `by_name`, a card named after one of the game's own takes the `power_columns` that it leaves empty.
        """
        cards: dict[str, Card] = {}
        for where, cells in self._rows(path):
            with error_context(where):
                card = self._card(cells)
                usual = {} if path == self.built_in else self._usual_power(card, cells)
                cards[where] = {**card, **usual} if by_name else card
                self.check_card(cards[where])
        if not cards:
            raise InputError("the file lists no cards.", str(path))
        return self._added_up(cards)

    @cached_property
    def _headings(self) -> Headings:
        required = [name for name, column in self.columns.items() if column.default is REQUIRED]
        return Headings(["name", *self.columns], ["name", *required], SYNONYMS, LOOSE_SYNONYMS, [EFFECT])

    def _rows(self, path: Path) -> Iterator[tuple[str, Cells]]:
        """Yield the rows that are cards. Each has the user's own columns from every table, in one spelling."""
        tables = [with_copies(table, self._headings) for table in read_tables(path, self._headings)]
        used = list(map(self._columns_used, tables))
        spellings: dict[str, str] = {}
        for heading in (heading for headings in used for heading in headings):
            spellings.setdefault(normal(heading), heading)
        for table, headings in zip(tables, used, strict=True):
            for where, row in table.rows.items():
                written = {normal(heading): cell for heading, cell in table.cells(where, headings).items()}
                cells = {heading: written.get(key, "") for key, heading in spellings.items()}
                if not any(cells.values()):
                    if looks_like_data(row):
                        notify(where, "not read: this row has nothing in the columns of a card.")
                elif not self._is_total(cells):
                    yield where, cells
                elif self._is_card(cells):
                    notify(where, f'not read: "{cells["name"]}" is taken for a row of totals. Rename a card.')

    def _columns_used(self, table: Table) -> list[str]:
        used = [heading for heading in table.header if heading in self._headings.columns]
        if EFFECT in used and self._holds_notes(table):
            table = replace(
                table, header=[f"{COMMENT} {each}" if each == EFFECT else each for each in table.header]
            )
            used.remove(EFFECT)
        if self.other_columns:
            used += own_columns(table, self._headings)
        absent = self._headings.absent(table.header)
        lacks_numbers = any(isinstance(self.columns[name], Number) for name in absent)
        report_unread(table, used, absent, lacks_numbers, takes_others=self.other_columns is not None)
        return used

    def _holds_notes(self, table: Table) -> bool:
        """Many card lists describe each card in a column of this name, in a player's words."""
        cells = [cell for cell in table.column(EFFECT) if not is_empty(cell) and normal(cell) != "none"]
        if not cells or any(map(self.is_effect, cells)):
            return False
        notify(
            table.where,
            f'the column "{EFFECT}" is taken for notes, and changes no game, since {shown(cells[0])} and the rest are '
            f"not written as TRIGGER [if CONDITION]: STEP. Begin its heading with {COMMENT} if that is right.",
        )
        return True

    def _is_total(self, cells: Cells) -> bool:
        """Return whether this is a row of sums, whose numbers could pass for a card's."""
        words = [cells.get(name) for name, column in self.columns.items() if not isinstance(column, Number)]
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
        card: dict[str, Any] = {"name": text(cells["name"], "name") if cells["name"] else REQUIRED}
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
        return {name: card for card in self.read(self.built_in) for name in _plain_names(card)}

    def _usual_power(self, card: Card, cells: Cells) -> dict[str, Any]:
        """Return what the game's own card of this name has in the `power_columns` that the row leaves empty."""
        names = _plain_names(card) if self.power_columns else []
        own = next((self._own_cards[name] for name in names if name in self._own_cards), None)
        if own is None:
            return {}
        power, differing = self.power_columns[0], [key for key in self.power_columns if card[key] != own[key]]
        unsaid = {key: own[key] for key in differing if is_empty(cells.get(key, ""))}
        has_another_power = power in differing and power not in unsaid
        return {} if has_another_power else unsaid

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


def _value(cell: str, column: Option, name: str) -> object:
    if is_empty(cell):
        return column.default
    if isinstance(column, Number):
        cell = re.sub(r"(?<=\d),00?$", "", cell)  # 3,0 is 3.0 in much of Europe
    return column.parse(cell, name)
