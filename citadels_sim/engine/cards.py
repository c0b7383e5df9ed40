"""Card lists, which are data: a CSV file with one row for each kind of card."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from citadels_sim.engine.options import Option
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.names import normal
from citadels_sim.inputs.sheets import read_rows
from citadels_sim.inputs.values import text

Card = Mapping[str, Any]
REQUIRED = object()  # the default of a column that every card must fill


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
        cards: dict[str, Card] = {}
        for where, cells in read_rows(path, ["name", *self.columns], self.other_columns is not None):
            with blaming(where):
                card = self._card(cells)
                self.check_card(card)
                if cards.setdefault(normal(card["name"]), card) is not card:
                    raise InputError(f'there are two cards called "{card["name"]}".')
        if not cards:
            raise InputError("the file lists no cards.", str(path))
        with blaming(path):
            self.check_list(list(cards.values()))
        return tuple(cards.values())

    def _card(self, cells: Mapping[str, str]) -> Card:
        card: dict[str, Any] = {"name": text(cells["name"], "name") if cells.get("name") else REQUIRED}
        for name, column in self.columns_with(cells).items():
            card[name] = column.parse(cells[name], name) if cells.get(name) else column.default
        for name, value in card.items():
            if value is REQUIRED:
                raise InputError(f'this card has nothing in the column "{name}".')
        return card
