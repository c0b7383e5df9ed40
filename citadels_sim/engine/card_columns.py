"""Decides which columns of a card file are read. Where that is in doubt, it refuses with a mapping to paste."""

import difflib
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, replace

from citadels_sim.engine.options import Choice, Option, Switch, WholeNumber
from citadels_sim.inputs import shell
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import NEARLY, normal
from citadels_sim.inputs.snapshot import doubt, notify
from citadels_sim.inputs.tables import COMMENT, IGNORE, UNREAD, Column, Headings, Table, is_number, quoted

EFFECT = "effect"  # the column of a card's effects, and the end of the option for a character's

SYNONYMS = {
    "name": ("card", "card name", "名前", "名称", "カード", "カード名"),
    "colour": ("color", "色"),
    "copies": ("count", "quantity", "qty", "枚数"),
    "cost": ("コスト", "費用"),
    "value": ("points", "点数", "得点"),
    "rank": ("ランク",),
    "effect": ("effects", "効果"),
}
LOOSE_SYNONYMS = {
    "name": ("district name", "guest name", "district", "guest"),
    "colour": ("district type", "guest type", "card type", "type"),
    "copies": (
        *(
            f"{number} of {things}"
            for things in ("copies", "cards")
            for number in (COMMENT, "number", "no.", "no")
        ),
        *("card count", "qty.", "amount"),
    ),
    "cost": ("gold cost", "price"),
}
_COPIES_OR_SERIAL = (COMMENT, "number", "no.", "no", "num")
_DASHES = ("-", "–", "—", "―", "ー", "－")
_AKIN = 0.5  # "valor" is more like "value" than this, and two unrelated words seldom are


def is_empty(cell: str) -> bool:
    return not cell or cell in _DASHES


@dataclass(frozen=True)
class ColumnReader:
    headings: Headings
    options: Mapping[str, Option]  # of every column but `name`
    takes_others: bool  # whether a column of numbers may have a heading of the user's own
    is_effect: Callable[[str], bool]
    has_no_power: Callable[[Mapping[str, str]], bool]  # of a row, in a game where a card could have one

    def settled(self, table: Table) -> Table:
        """Return the table with the final meaning of each column, or refuse it."""
        table = self._without_prose(self._with_copies(table))
        absent = self.headings.absent([each.meaning for each in table.columns])
        if problems := self._faults(table, absent):
            raise InputError(f"{' '.join(problems)} {self._way_on(table)}", table.where)
        unread = [each for each in table.columns if each.meaning == UNREAD and _filled(each)]
        own = [each for each in unread if self._is_own(each)]
        doubts = {each: self._doubt(table, each, absent) for each in table.columns if _filled(each)}
        if problems := list(filter(None, doubts.values())):
            doubt(table.where, " ".join(problems), self._way_on(table))
        if notes := [each.label for each in unread if each not in own and not doubts[each]]:
            notify(table.where, f"taken for notes, which change no game: {quoted(notes)}.")
        return self._with_own_columns(table)

    def _with_copies(self, table: Table) -> Table:
        """Read an ambiguous column such as `#` as `copies` if two cards share a number in it."""
        names = table.column("name")
        if "copies" not in self.options or table.column("copies") or not names:
            return table
        for each in table.columns:
            if each.meaning in (UNREAD, COMMENT) and normal(each.heading) in _COPIES_OR_SERIAL:
                pairs = set(zip(names.cells, each.cells, strict=True))
                numbers = [cell for name, cell in pairs if name and not is_empty(cell)]
                if all(map(is_number, numbers)) and len(set(numbers)) < len(numbers):
                    notify(table.where, f'the column "{each.heading}" is read as "copies".')
                    return table.with_meaning(each, "copies")
        return table

    def _without_prose(self, table: Table) -> Table:
        """Many card lists describe each card in a player's words, in a column called `effect`."""
        column = table.column(EFFECT) if EFFECT in self.options else None
        if column is None or self.headings.is_given(column.label):
            return table
        cells = [cell for cell in _filled(column) if normal(cell) != "none"]
        return table.with_meaning(column, UNREAD) if cells and not any(map(self.is_effect, cells)) else table

    def _is_own(self, column: Column) -> bool:
        if not (self.takes_others and column.heading and column.meaning == UNREAD):
            return False
        return not _filled(column) or any(map(is_number, column.cells))

    def _with_own_columns(self, table: Table) -> Table:
        own = [each for each in table.columns if self._is_own(each)]
        for place, each in enumerate(own):
            if normal(each.heading) in (normal(earlier.heading) for earlier in own[:place]):
                raise InputError(f'there are two columns called "{each.heading}".', table.where)
            table = table.with_meaning(each, each.heading)
        return table

    def _faults(self, table: Table, absent: Sequence[str]) -> list[str]:
        misspelt = {
            each.heading: nearest
            for each in table.columns
            if each.meaning == UNREAD
            for nearest in difflib.get_close_matches(normal(each.heading), absent, n=1, cutoff=NEARLY)
        }
        problems = [f'unknown column "{other}". Did you mean "{name}"?' for other, name in misspelt.items()]
        missing = [
            name for name in absent if name in self.headings.required and name not in misspelt.values()
        ]
        if missing and not any(each.heading for each in table.columns):
            first = quoted(each.cells[0][:40] for each in table.columns if each.cells[0])
            return [f"no row has the headings. The first row is {first}."]
        if missing:
            problems.append(f"{'There' if problems else 'there'} is no column {quoted(missing, ' or ')}.")
            unread = [each.heading for each in table.columns if each.meaning == UNREAD]
            if unread := [each for each in unread if each and each not in misspelt]:
                problems.append(f"These headings were not read: {quoted(unread)}.")
        return problems

    def _doubt(self, table: Table, column: Column, absent: Sequence[str]) -> str:
        """Say why the cards may not play as they were meant if this column is passed over."""
        name, lacks_copies = f'"{column.label}"', "copies" in absent
        if column.meaning == COMMENT and lacks_copies and _holds_numbers(column):
            return f'{name} is marked as a note, but it holds numbers and there is no column "copies".'
        if column.meaning != UNREAD:
            return ""
        if self._is_own(column):
            is_copies = lacks_copies and self._unlike_own_columns(table) == [column]
            return (
                f'{name} has a number for every card, and there is no column "copies".' if is_copies else ""
            )
        if _holds_numbers(column):
            return f"{name} holds numbers, and is not read."
        for meant in self._open(table):
            if self._has_own_words(meant) and self._fits(column, meant):
                return f'{name} is not read, but it looks like the column "{meant}".'
        described = [
            row["name"]
            for (_, row), cell in zip(table.rows(), column.cells, strict=True)
            if column.heading and row["name"] and not is_empty(cell) and self.has_no_power(row)
        ]
        if not described:
            return ""
        others = " and others" if described[1:] else ""
        problem = f"{name} is not read, so {described[0]}{others} would play without what it says."
        if EFFECT in self.options:
            problem += ' A card\'s own power goes in "effect", written as TRIGGER [if CONDITION]: STEP.'
        return f"{problem} To play without the text, {IGNORE} it."

    def _unlike_own_columns(self, table: Table) -> list[Column]:
        """Of a table with several columns of the user's own, return those that have no gap."""
        own = [each for each in table.columns if self._is_own(each)]
        if len(own) < 3 or len(table.places) < 4:
            return []
        return [each for each in own if all(is_number(cell) and cell != "0" for cell in each.cells)]

    def _open(self, table: Table) -> list[str]:
        return [name for name in self.headings.columns if not table.column(name)]

    def _way_on(self, table: Table) -> str:
        guesses = self._guesses(table)
        pairs = [(name, column.label) for column, name in guesses.items()]
        unplaced = [name for name in self._open(table) if name in self.headings.required]
        pairs += [(name, "HEADING") for name in unplaced if name not in guesses.values()]
        for each in table.columns:
            is_misspelt = each.heading and self._faults(replace(table, columns=[each]), self._optional(table))
            is_left = each.meaning == UNREAD and (is_misspelt or (_filled(each) and not self._is_own(each)))
            could_count = each.meaning == COMMENT and _holds_numbers(each) and not table.column("copies")
            if each not in guesses and (is_left or could_count):
                pairs.append((IGNORE, each.label))
        kept = [pair for pair in self.headings.given if pair[1] not in (label for _, label in pairs)]
        mapping = ",".join(f"{name}={label}" for name, label in dict.fromkeys([*kept, *pairs]))
        return (
            f"Say which heading holds which of {', '.join(self.headings.columns)}, and which to {IGNORE}. "
            f"Check this guess, and add it: --columns {shell.quoted(mapping)}"
        )

    def _optional(self, table: Table) -> list[str]:
        absent = self.headings.absent([each.meaning for each in table.columns])
        return [name for name in absent if name not in self.headings.required]

    def _guesses(self, table: Table) -> dict[Column, str]:
        """Match the columns that the file lacks with those that are not read, by their cells and headings."""
        guesses: dict[Column, str] = {}
        free = [each for each in table.columns if each.meaning in (UNREAD, COMMENT) and _filled(each)]
        spare = [each for each in table.columns if each.meaning in self.options and _filled(each)]
        spare = [each for each in spare if each.meaning not in self.headings.required]

        def place(name: str, columns: Sequence[Column]) -> None:
            left = [each for each in columns if each not in guesses and self._fits(each, name)]
            if left and name not in guesses.values():
                guesses[max(left, key=lambda each: (_kinship(each, name), len(set(each.cells))))] = name

        lacking = self._open(table)
        for name in lacking:
            place(name, [each for each in free if _kinship(each, name) >= NEARLY])
        unread = [each for each in free if each.meaning == UNREAD]
        for name in lacking:
            if self._has_own_words(name):
                place(name, unread)
        countable = [each for each in free if not _is_serial(each)]
        for name in lacking:
            if name in self.headings.required:
                place(name, [each for each in unread if each in countable])
                place(name, [*unread, *spare])
        for name in lacking:
            place(name, [each for each in unread if _kinship(each, name) and not self._is_own(each)])
        if "copies" in lacking:
            place("copies", self._unlike_own_columns(table) if self.takes_others else countable)
        return dict(sorted(guesses.items(), key=lambda each: self.headings.columns.index(each[1])))

    def _has_own_words(self, name: str) -> bool:
        """Tell whether a column can be recognised by its cells alone."""
        return isinstance(self.options.get(name), Choice | Switch) or name == EFFECT

    def _fits(self, column: Column, name: str) -> bool:
        cells, option = _filled(column), self.options.get(name)
        if name == EFFECT:
            return any(map(self.is_effect, cells))
        if not isinstance(option, Choice | Switch | WholeNumber):
            return not _holds_numbers(column)
        return 2 * sum(_is_valid(cell, option) for cell in cells) > len(cells)


def _is_valid(cell: str, option: Option) -> bool:
    try:
        option.parse(cell, "")
    except InputError:
        return False
    return True


def _filled(column: Column) -> list[str]:
    return [cell for cell in column.cells if not is_empty(cell)]


def _holds_numbers(column: Column) -> bool:
    """Return whether most of the filled cells are numbers."""
    return 2 * sum(map(is_number, column.cells)) > len(_filled(column))


def _is_serial(column: Column) -> bool:
    numbers = [int(cell) for cell in column.cells if cell.isdecimal() and len(cell) < 10]
    return len(numbers) > 2 and numbers == list(range(numbers[0], numbers[0] + len(numbers)))


def _kinship(column: Column, name: str) -> float:
    ratio = difflib.SequenceMatcher(None, normal(column.heading), name).ratio()
    return ratio if ratio > _AKIN else 0
