"""Helpers that decide which columns of a card file are read, and report those that are not."""

from collections.abc import Collection, Iterable
from dataclasses import replace

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.headings import COMMENT, Headings, is_comment, is_number
from citadels_sim.inputs.names import normal
from citadels_sim.inputs.tables import Table, notify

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


def is_empty(cell: str) -> bool:
    return not cell or cell in _DASHES


def with_copies(table: Table, headings: Headings) -> Table:
    """Read an ambiguous column such as `#` as `copies` if two cards share a number in it."""
    if "copies" not in headings.absent(table.header):
        return table
    for heading in table.header:
        if normal(heading) in _COPIES_OR_SERIAL:
            pairs = zip(table.column("name"), table.column(heading), strict=True)
            numbers = [cell for name, cell in set(pairs) if name and not is_empty(cell)]
            if all(map(is_number, numbers)) and len(set(numbers)) < len(numbers):
                notify(
                    table.where,
                    f'the column "{heading}" is read as "copies". '
                    f'Call it "copies" if that is right, or "{COMMENT} note" if it is not.',
                )
                header = list(table.header)
                header[header.index(heading)] = "copies"
                return replace(table, header=header)
    return table


def own_columns(table: Table, headings: Headings) -> list[str]:
    """Return the headings of the columns that the user has added, except those that hold notes."""
    own = [heading for heading in headings.others(table.header) if not _holds_notes(table.column(heading))]
    for place, heading in enumerate(own):
        if normal(heading) in map(normal, own[:place]):
            raise InputError(f'there are two columns called "{heading}".', table.where)
    return own


def report_unread(
    table: Table, used: Collection[str], absent: Collection[str], lacks_numbers: bool, takes_others: bool
) -> None:
    """Name each unread column that holds numbers, or could have been meant as one that the game reads."""

    def could_matter(heading: str, cells: list[str]) -> bool:
        if is_comment(heading):
            return lacks_numbers and _holds_numbers(cells)
        return bool(absent) or takes_others or _holds_numbers(cells)

    headed = [(each, table.column(each)) for each in table.header if each and each not in used]
    unread = [
        heading for heading, cells in (*headed, *table.unheaded.items()) if could_matter(heading, cells)
    ]
    if not unread:
        return
    notice = [f"not read: {', '.join(unread)}."]
    if absent:
        notice.append(f"Left at their defaults: {', '.join(absent)}.")
    if not all(map(is_comment, unread)):
        notice.append(f"Begin a heading with {COMMENT} to mark it as a note.")
    if any(map(is_comment, unread)):
        notice.append("Rename a column that holds one of these, or add them as empty columns.")
    notify(table.where, " ".join(notice))


def _holds_notes(cells: list[str]) -> bool:
    return not all(map(is_empty, cells)) and not any(map(is_number, cells))


def _holds_numbers(cells: Iterable[str]) -> bool:
    """Return whether most of the filled cells are numbers."""
    filled = [cell for cell in cells if not is_empty(cell)]
    return 2 * sum(map(is_number, filled)) > len(filled)
