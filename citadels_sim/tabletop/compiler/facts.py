"""`Facts`: the kinds, words, fields and decisions that the translator has found, which outlive each of its passes."""

from collections import defaultdict
from collections.abc import Iterator
from typing import Any

from citadels_sim.tabletop.compiler.values import BOXES, Atom, Column, Kind
from citadels_sim.tabletop.design import Design
from citadels_sim.tabletop.runtime.records import Tag


class Facts:
    """What has been learned of a game so far. It only grows, and the last pass is one that adds nothing."""

    def __init__(self, design: Design) -> None:
        self.design, self.have_grown = design, True
        self.kinds: dict[object, Kind] = defaultdict(
            Kind
        )  # of variables, fields, and the items of boxes and zones
        self.marks: set[object] = set()
        self.words: dict[str, int] = {"": 0}
        self.announcements: dict[str, int] = {}
        self.decisions: dict[str, int] = {}
        self.fields: tuple[dict[str, int], dict[str, int]] = {}, {}  # the game's, and the players'
        self.paths: dict[object, int] = {}  # a number for each chain of inlined calls
        for each in design.fields:
            self.number(self.fields[each.is_players], each.name)
        for place, each in enumerate(design.zones):
            if each.value._deck:
                self.widen(
                    Atom(Tag.ZONE, place), Kind({Atom(Tag.CARD, design.decks.index(each.value._deck))})
                )

    def widen(self, cell: object, kind: Kind) -> None:
        if not kind <= self.kinds[cell]:
            self.kinds[cell] |= kind
            self.have_grown = True

    def mark(self, fact: object) -> None:
        self.have_grown |= fact not in self.marks
        self.marks.add(fact)

    def note_sought(self, kind: Kind, words: Kind) -> None:
        """Note the words that the rules look for in a column, so that a slip in either can be pointed out."""
        for column in (each.detail for each in kind if isinstance(each.detail, Column)):
            self.kinds["sought", column.name] |= Kind(each for each in words if isinstance(each.detail, str))

    @staticmethod
    def number(numbers: dict[Any, int], key: object) -> int:
        return numbers.setdefault(key, len(numbers))

    def cells(self, kind: Kind, part: int | None) -> Iterator[object]:
        """Yield the cells of what boxes or zones hold at a place, or with None at any. A dict's values are at 1."""
        for each in kind:
            if each.tag is Tag.ZONE:
                yield each
            elif each.tag in BOXES and (width := each.detail.width) is not None:
                yield from ((each, place) for place in range(width) if part in (None, place, place - width))
            elif each.tag in BOXES:
                yield each, part == 1 and each.tag >= Tag.DICT

    def items(self, kind: Kind, part: int | None = None) -> Kind:
        return Kind().union(*(self.kinds[each] for each in self.cells(kind, part)))

    @property
    def in_fields(self) -> Kind:
        return Kind().union(
            *(self.kinds["field", bool(row), name] for row in (0, 1) for name in self.fields[row])
        )

    @property
    def do_fields_hold_cards(self) -> bool:
        return any(each.tag is Tag.CARD for each in self.leaves(self.in_fields))

    def within(self, kind: Kind) -> Kind:
        """Return a kind with all that its boxes hold, however deep."""
        found, fresh = kind, kind
        while boxes := Kind(each for each in fresh if each.tag in BOXES):
            fresh = (self.items(boxes) | self.items(boxes, 1)) - found
            found |= fresh
        return found

    def leaves(self, kind: Kind) -> Kind:
        return Kind(each for each in self.within(kind) if each.tag not in BOXES)
