"""Card lists, which are data: a sheet with one row for each kind of card."""

import logging
import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from citadels_sim.engine.options import Number, Option
from citadels_sim.inputs.errors import InputError, blaming, printable
from citadels_sim.inputs.headings import COMMENT, Headings, is_comment
from citadels_sim.inputs.names import narrow, normal
from citadels_sim.inputs.sheets import Sheet, read_sheet
from citadels_sim.inputs.values import text

Card = Mapping[str, Any]
REQUIRED = object()  # the default of a column that every card must fill

_SYNONYMS = {
    "name": ("card", "card name", "名前", "名称", "カード", "カード名"),
    "colour": ("color", "色"),
    "copies": ("count", "quantity", "qty", "枚数"),
    "cost": ("コスト", "費用"),
    "value": ("points", "点数", "得点"),
    "rank": ("ランク",),
}
_TOTALS = ("total", "totals", "subtotal", "sum", "合計", "小計", "計")
_DASHES = ("-", "–", "—", "―", "ー", "－")  # each stands for an empty cell


class ConflictError(InputError):
    """Settings that are each valid, but make no game together. The one that was set last is blamed."""

    def __init__(self, problem: str, *settings: str | Card) -> None:
        """A setting is a card, or the name of an option or a card file."""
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

    def columns_with(self, headings: Iterable[str]) -> dict[str, Option]:
        """Every column but `name`, in a file with these headings."""
        others = [heading for heading in headings if heading not in ("name", *self.columns)]
        return {**self.columns, **(dict.fromkeys(others, self.other_columns) if self.other_columns else {})}

    def read(self, path: Path) -> tuple[Card, ...]:
        return tuple(self.read_placed(path).values())

    def read_placed(self, path: Path) -> dict[str, Card]:
        """The cards, each under its file and row. `check_list` waits until the rules have changed them."""
        sheet, cards, names = read_sheet(path, self._headings), {}, set()
        used = self._columns_used(sheet)
        for where in sheet.rows:
            cells = sheet.cells(where, used)
            if not any(cells.values()) or self._is_total(cells):
                continue
            with blaming(where):
                card = cards[where] = self._card(cells)
                self.check_card(card)
                if normal(card["name"]) in names:
                    raise InputError(f'there are two cards called "{card["name"]}".')
                names.add(normal(card["name"]))
        if not cards:
            raise InputError("the file lists no cards.", str(path))
        return cards

    @cached_property
    def _headings(self) -> Headings:
        required = [name for name, column in self.columns.items() if column.default is REQUIRED]
        return Headings(["name", *self.columns], ["name", *required], _SYNONYMS)

    def _columns_used(self, sheet: Sheet) -> list[str]:
        known = [heading for heading in sheet.header if heading in self._headings.columns]
        others = self._headings.others(sheet.header)
        own = [heading for heading in others if self.other_columns and not _holds_notes(sheet, heading)]
        for place, heading in enumerate(own):
            if normal(heading) in map(normal, own[:place]):
                raise InputError(f'there are two columns called "{heading}".', sheet.where)
        self._report_unread(sheet, [heading for heading in others if heading not in own] + sheet.unheaded)
        return [*known, *own]

    def _report_unread(self, sheet: Sheet, unread: list[str]) -> None:
        """Only where one of them could have been meant as a column that the game reads."""
        absent = self._headings.absent(sheet.header)
        if unread and (absent or self.other_columns):
            notice = [
                f"{sheet.where}: not read: {', '.join(unread)}.",
                *([f"Left at their defaults: {', '.join(absent)}."] if absent else []),
                f"Begin a heading with {COMMENT} to mark it as a note.",
            ]
            logging.getLogger("citadels_sim").warning(printable(" ".join(notice)))

    def _is_total(self, cells: Mapping[str, str]) -> bool:
        """A row of sums, whose numbers could pass for a card's."""
        words = [cells.get(name) for name, column in self.columns.items() if not isinstance(column, Number)]
        return normal(cells["name"]).rstrip(":") in _TOTALS and not any(words)

    def _card(self, cells: Mapping[str, str]) -> Card:
        card: dict[str, Any] = {"name": text(cells["name"], "name") if cells["name"] else REQUIRED}
        if is_comment(cells["name"]):
            raise InputError(
                f'a name cannot begin with {COMMENT}. To make this row a comment, begin it with "{COMMENT} ".'
            )
        for name, column in self.columns_with(cells).items():
            card[name] = _value(cells.get(name, ""), column, name)
        for name, value in card.items():
            if value is REQUIRED:
                raise InputError(f'this card has nothing in the column "{name}".')
        return card


def _holds_notes(sheet: Sheet, heading: str) -> bool:
    filled = [cell for cell in sheet.column(heading) if cell and cell not in _DASHES]
    return bool(filled) and not any(re.fullmatch(r"[-+]?\d[\d.,]*", narrow(cell)) for cell in filled)


def _value(cell: str, column: Option, name: str) -> object:
    if not cell or cell in _DASHES:
        return column.default
    if isinstance(column, Number):
        cell = re.sub(r"(?<=\d),00?$", "", cell)  # 3,0 is 3.0 in much of Europe
    return column.parse(cell, name)
