"""`Emitter`, which writes the instructions for operations on values."""

import ast
from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from enum import Enum
from typing import Any

from citadels_sim.jit.flows import FOLDS, Block, Flow, Instruction, Operand, Variable
from citadels_sim.jit.routines import name_of
from citadels_sim.tabletop.compiler import values
from citadels_sim.tabletop.compiler.facts import Facts
from citadels_sim.tabletop.compiler.values import (
    BOXES,
    GAME,
    NOTHING,
    NUMBER,
    PLAYER,
    TRUTH,
    Affixed,
    Atom,
    Bundle,
    Circle,
    Constant,
    Dynamic,
    Kind,
    Origin,
    RefusalError,
    Scope,
    Sink,
    SourceFile,
    Span,
    Stream,
    Value,
    in_words,
)
from citadels_sim.tabletop.design import LIMIT
from citadels_sim.tabletop.faults import Fault, Line
from citadels_sim.tabletop.pieces import Zone
from citadels_sim.tabletop.runtime import cards, heap, steps
from citadels_sim.tabletop.runtime.records import (
    EMPTY_WORD,
    FIRST_CARD,
    FIRST_PLAYER,
    NONE,
    PAYLOAD,
    Tag,
    tagged,
)

NO_ROOM = "the rules make too many lists, or too long a one, between two decisions."
NO_FLOATS = "numbers here are whole. Use `//`, which rounds down, or multiply both sides."
LOST = "this card has since been shuffled out of sight, so nobody knows which it is. Keep its name or number instead."
UNORDERED = (
    "two things are compared that have no order, such as two players in tuples that tie. Give a `key`."
)
ORDERED = {Tag.NUMBER, Tag.WORD, Tag.LIST, Tag.TUPLE}
_IN_A_FIELD = (
    "everyone sees this list or dict, since a field holds it, and this change depends on hidden information. "
    "`announce` the value, or the test that leads here."
)
_HARMLESS = {*FOLDS, "select", "hide", "label", "bare", "held"} - {"//", "%"}
_READERS = [name_of(each) for each in (cards.cell, cards.label_of, cards.height, steps.field)]
_TAG_OF_TYPE: dict[type, Tag] = {
    list: Tag.LIST,
    set: Tag.SET,
    frozenset: Tag.SET,
    dict: Tag.DICT,
    Counter: Tag.COUNTER,
}


@dataclass(eq=False)
class Frame:
    """One inlined call."""

    name: str
    file: SourceFile
    scope: Scope
    node: Any  # what is being translated
    path: int = -1
    caller: "Frame | None" = None
    function: ast.AST | None = None
    callers: tuple[Line, ...] = ()
    loops: list[tuple[Block, Block]] = field(default_factory=list)  # where `continue` and `break` go
    result: "Merge | None" = None
    sink: Sink | None = None  # of a generator

    @property
    def trail(self) -> tuple[Line, ...]:
        """The prelude's frames are left out."""
        if not self.file.is_users:
            return self.callers
        number = self.node.lineno
        return *self.callers, Line(self.file.name, number, self.name, self.file.lines[number - 1].strip())


class Merge:
    """It joins the values that come by several paths."""

    def __init__(self, emitter: "Emitter") -> None:
        self._emitter, self._variable, self._kind, self._after = emitter, Variable(), Kind(), Block()

    def add(self, value: Value) -> None:
        flow = self._emitter.flow
        if flow.block.is_reachable:
            found = self._emitter.dynamic(value)
            self._kind |= found.kind
            flow.assign(self._variable, found.operand)
            flow.jump(self._after)

    @property
    def is_empty(self) -> bool:
        return not self._after.is_reachable

    def close(self) -> Dynamic:
        self._emitter.flow.block = self._after
        return self._emitter.typed(self._variable, self._kind)


class _TracedFlow(Flow):
    """It notes the line of each branch."""

    def __init__(self, emitter: "Emitter") -> None:
        super().__init__(name_of(steps.play), [])
        self.is_inlined = False
        self._emitter, self.trails = emitter, dict[Block, tuple[Line, ...]]()

    def switch(self, test: Operand, cases: dict[int, Block], otherwise: Block | None) -> None:
        if cases and isinstance(test, Variable):
            self.trails[self.block] = self._emitter.trail
        super().switch(test, cases, otherwise)


class Emitter:
    frame: Frame
    root: Line  # it stands for the line, in code that is not inside any of the user's

    def __init__(self, facts: Facts) -> None:
        self.facts, self.design, self.flow = facts, facts.design, _TracedFlow(self)
        self.ambient = [Variable() for _ in range(4)]
        self.routines: dict[Callable[..., Any], None] = {}
        self.faults: list[Fault] = [Fault("", ())]
        self.kinds: dict[Variable, Kind] = defaultdict(Kind)
        self.originals: dict[Variable, Variable] = {}  # of each copy that is made as a variable is read
        self.rescue: Block | None = None  # if set, a fault leads there
        self.escapes: set[Block] = set()  # the blocks by which faults do
        self.if_changed = ""  # the refusal, in code that must leave the game as it is
        self.moves = 0  # how many places so far move cards
        self.interruptions = 0  # and how many pause or shuffle
        self._fault_numbers: dict[object, int] = {}

    @property
    def trail(self) -> tuple[Line, ...]:
        return self.frame.trail or (self.root,)

    @property
    def here(self) -> object:
        """A key for this expression, in this inlined copy of its function."""
        return self.frame.path, id(self.frame.node)

    @contextmanager
    def inside(self, frame: Frame) -> Iterator[None]:
        earlier, self.frame = self.frame, frame
        try:
            yield
        finally:
            self.frame = earlier

    def run(self, routine: Callable[..., Any], *operands: Operand) -> Operand:
        self.routines[routine] = None
        return self.flow.compute("call", *self.ambient, *operands, detail=name_of(routine))

    def fault(self, *problems: str, trail: tuple[Line, ...] | None = None) -> int:
        """Number some faults in a row, and return the number of the first."""
        key = problems, trail or self.trail
        if key not in self._fault_numbers:
            self._fault_numbers[key] = len(self.faults)
            self.faults += [Fault(each, key[1]) for each in problems]
        return self._fault_numbers[key]

    def require(self, condition: Operand, problem: str | Operand) -> None:
        if isinstance(condition, int) and condition:
            return
        if self.rescue:
            self.flow.go_on_if(condition, escape := Block())
            self.escapes.add(escape)
            onward, self.flow.block = self.flow.block, escape
            self.flow.jump(self.rescue)
            self.flow.block = onward
        else:
            self.flow.do("check", condition, self.fault(problem) if isinstance(problem, str) else problem)

    def require_held(self, card: Operand) -> None:
        """The secrecy pass drops this check if no card can be lost."""
        if self.rescue:
            self.require(self.run(cards.is_held, card), LOST)
        else:
            self.flow.do("held", card, detail=Fault(LOST, self.trail))

    def typed(self, operand: Operand, kind: Kind) -> Dynamic:
        if isinstance(operand, Variable):
            self.kinds[operand] |= kind
        return Dynamic(operand, kind)

    def label(self, value: Operand) -> Operand:
        return 0 if isinstance(value, int) else self.flow.compute("label", value)

    def bare(self, value: Operand) -> Operand:
        """Return a value without its label."""
        return self.flow.compute("bare", value)

    def hidden(self, value: Operand, label: Operand) -> Operand:
        return self.flow.compute("hide", value, label)

    def effect(self, label: Operand, problem: str) -> None:
        """Mark a change to the game, which everyone will see. `label` is of what it depends on."""
        self.note_change()
        self.flow.do("effect", label, detail=Fault(problem, self.trail))

    def note_change(self) -> None:
        if self.if_changed:
            raise RefusalError(self.if_changed)

    def touch(self, box: Dynamic, parts: int) -> None:
        """Mark a change to a box."""
        if self._is_in_a_field(box.kind):
            self.note_change()
        self.flow.do("touch", box.operand, detail=parts)

    def _is_in_a_field(self, kind: Kind) -> bool:
        return not kind.isdisjoint(self.facts.within(self.facts.in_fields))

    # Values at run time.

    def dynamic(self, value: Value, seat: Operand = 0, depth: int = 0) -> Dynamic:
        """Give a value its form at run time. `seat` is whose the zones in a constant are."""
        match value:
            case Dynamic():
                return value
            case Constant():
                return self._of_constant(value.value, seat, depth)
            case Bundle(items, names):
                parts = [self.dynamic(each, seat, depth + 1) for each in items]
                return self.box(Tag.TUPLE, parts, Origin((self.here, depth), len(parts), names))
            case Span() | Circle() | Stream():
                return self.collect(Tag.TUPLE if isinstance(value, Span) else Tag.LIST, value)
            case Affixed():
                raise RefusalError(
                    "a word cannot be built in play. Use a tuple of the parts, or a dict of words."
                )
        raise RefusalError(
            "a function cannot be stored or chosen like this. Put the functions in a global dict."
        )

    def _of_constant(self, value: Any, seat: Operand, depth: int) -> Dynamic:
        match value:
            case None:
                return Dynamic(NONE, values.NONE)
            case int() if abs(value) < LIMIT:
                return Dynamic(int(value), TRUTH if isinstance(value, bool) else NUMBER)
            case int():
                raise RefusalError(
                    f"a number must be under {LIMIT:,}. For a start that loses to all, use a million."
                )
            case str():
                word = str.__str__(value)
                return Dynamic(
                    tagged(Tag.WORD, self.facts.number(self.facts.words, word)), Kind({Atom(Tag.WORD, word)})
                )
            case float():
                raise RefusalError(NO_FLOATS)
            case Zone() if places := [n for n, each in enumerate(self.design.zones) if each.value is value]:
                return self.zone(places[0], seat)
            case tuple():
                return self.dynamic(
                    Bundle(tuple(map(Constant, value)), getattr(value, "_fields", ())), seat, depth
                )
            case range():
                return self.dynamic(Span(value.start, value.stop, value.step))
            case _ if type(value) in _TAG_OF_TYPE:
                listed = (
                    [part for pair in value.items() for part in pair] if isinstance(value, dict) else value
                )
                listed = sorted(listed, key=repr) if isinstance(value, set | frozenset) else listed
                parts = [self._of_constant(each, seat, depth + 1) for each in listed]
                return self.box(_TAG_OF_TYPE[type(value)], parts, Origin((self.here, depth)))
            case Enum():
                raise RefusalError("use words in quotes, an IntEnum or a StrEnum in place of a plain Enum.")
        if value is GAME.value:
            raise RefusalError("the game cannot be stored. Name it as `self`, or as a player's `game`.")
        raise RefusalError(
            f"a value of the type {type(value).__name__} cannot be used in play. There are whole numbers, words, "
            "players, cards and zones, and lists, tuples, sets and dicts of them."
        )

    def zone(self, place: int, seat: Operand) -> Dynamic:
        first = self.design.zone_number(place, 0)
        offset = (
            self.flow.compute("*", seat, self.design.zone_number(place, 1) - first)
            if place >= self.design.shared_zones
            else 0
        )
        return self.typed(
            self.flow.compute("+", tagged(Tag.ZONE, first), offset), Kind({Atom(Tag.ZONE, place)})
        )

    def player(self, seat: Operand) -> Dynamic:
        return self.typed(self.flow.compute("+", FIRST_PLAYER, seat), PLAYER)

    def told(self, value: Dynamic) -> Operand:
        """Return a value as a replay should tell it."""
        if value.kind != TRUTH:
            return value.operand
        return self.flow.compute(
            "select", value.operand, *(self.dynamic(Constant(each)).operand for each in ("yes", "no"))
        )

    def payload(self, value: Dynamic) -> Operand:
        return self.flow.compute("&", value.operand, PAYLOAD)

    def box(
        self, tag: Tag, items: Sequence[Dynamic], origin: Origin | None = None, room: Operand = 0
    ) -> Dynamic:
        made = self.typed(
            self.run(heap.new, tag, room or len(items)), Kind({Atom(tag, origin or Origin(self.here))})
        )
        self.require(made.operand, NO_ROOM)
        for place, each in enumerate(items):
            self.hold(made, place % 2 if tag >= Tag.DICT else place, each.kind)
            self.run(heap.append, made.operand, each.operand, self.label(each.operand))
        return made

    def hold(self, box: Dynamic, part: int | None, kind: Kind) -> None:
        for cell in self.facts.cells(box.kind, part):
            self.facts.widen(cell, kind)

    def append(self, box: Dynamic, value: Value, condition: Operand = 1, part: int = 0) -> None:
        item = self.dynamic(value)
        self.hold(box, part, item.kind)
        self.touch(box, heap.SHAPE | heap.CONTENT)
        if isinstance(condition, Variable):
            self.run(heap.taint, box.operand, self.label(condition), heap.SHAPE | heap.CONTENT)
        has_room = self.run(heap.append_if, box.operand, item.operand, self.label(item.operand), condition)
        self.require(has_room, NO_ROOM)
        self.check_change(box.operand)

    def check_change(self, box: Operand, trail: tuple[Line, ...] | None = None) -> None:
        """A box in a field is checked at the next pause in any case. This finds the line that is to blame."""
        if isinstance(box, Variable) and self._is_in_a_field(self.kinds[box]):
            self.run(steps.leak, self.run(heap.open_label, box), self.fault(_IN_A_FIELD, trail=trail))

    def collect(self, tag: Tag, source: Value) -> Dynamic:
        """Nothing else can see the new box, so its length stays in a variable, unless a pause or a shuffle needs it."""
        most = source.most if isinstance(source, Stream) else None
        made, fact, before = (
            self.box(tag, [], room=most or 16),
            ("is interrupted", self.here),
            self.interruptions,
        )
        if fact in self.facts.marks:
            self.iterate(source, lambda item, condition: self.append(made, item, condition))
            return made
        flow, (length, first, room, label) = self.flow, (Variable() for _ in range(4))

        def locate() -> None:
            flow.assign(first, self.run(heap.first_of, made.operand))
            flow.assign(room, self.run(heap.room_of, made.operand))

        def add(value: Value, condition: Operand) -> None:
            self.hold(made, 0, (item := self.dynamic(value)).kind)
            with flow.only_if(0 if most else flow.compute("==", self.bare(length), self.bare(room))):
                self.require(self.run(heap.grow_full, made.operand), NO_ROOM)
                locate()
            self.run(heap.put, flow.compute("+", first, length), item.operand)
            flow.assign(length, flow.compute("+", length, condition))
            flow.assign(label, flow.compute("|", label, self.label(item.operand)))

        locate()
        flow.assign(length, 0)
        flow.assign(label, 0)
        self.iterate(source, add)
        self.run(heap.close, made.operand, length, self.label(length), label)
        if self.interruptions != before:
            self.facts.mark(fact)
        return made

    def iterate(self, source: Value, sink: Sink, name: str = "") -> None:
        raise NotImplementedError

    # Kinds.

    def has_tag(self, value: Dynamic, tags: Collection[Tag]) -> Operand:
        compute, wanted = self.flow.compute, value.tags.intersection(tags)
        if wanted == value.tags or not wanted:
            return int(bool(wanted))
        found: Operand = 0
        for tag in sorted(wanted):
            test = (
                ("<", value.operand, LIMIT)
                if tag is Tag.NUMBER
                else ("==", compute(">>", value.operand, 16), tagged(tag, 0) >> 16)
            )
            found = compute("|", found, compute(*test))
        return found

    def narrowed(self, value: Value, tags: Collection[Tag], problem: str) -> Dynamic:
        """Insist on some tags: at once if the value never has one, or else in play. {} in `problem` is its kind."""
        found = self.dynamic(value)
        if others := found.tags.difference(tags):
            if others == found.tags:
                raise RefusalError(problem.replace("{}", in_words(others), 1))
            self.require(self.has_tag(found, tags), problem.replace("{}", in_words(others), 1))
        return Dynamic(found.operand, Kind(each for each in found.kind if each.tag in tags))

    def number(self, value: Value) -> Operand:
        return self.narrowed(value, [Tag.NUMBER], "this needs a number, and has {}.").operand

    def by_tag(self, value: Dynamic, handle: Callable[[Dynamic, Tag], Value]) -> Value:
        """Write a branch for each tag that the value may have."""
        parts = {
            tag: Dynamic(value.operand, Kind(each for each in value.kind if each.tag is tag))
            for tag in sorted(value.tags)
        }
        if len(parts) <= 1:
            return next((handle(part, tag) for tag, part in parts.items()), NOTHING)
        merge, blocks = Merge(self), {tag: Block() for tag in parts}
        first, *others = blocks
        cases = {tagged(tag, 0) >> 16: blocks[tag] for tag in others}
        self.flow.switch(self.flow.compute(">>", value.operand, 16), cases, blocks[first])
        for tag, self.flow.block in blocks.items():
            merge.add(handle(parts[tag], tag))
        return merge.close()

    # Operators.

    def truth(self, value: Value) -> Operand:
        """Return 1 or 0."""
        compute = self.flow.compute
        match value:
            case Constant(constant):
                return int(bool(constant))
            case Bundle(items):
                return int(bool(items))
            case Span():
                return self.truth(self.dynamic(value))
            case Stream():
                raise RefusalError("this is neither true nor false. Write `any(…)`, or make it a list.")
            case Dynamic(operand, kind) if not kind:
                return compute("copy", Variable())  # either branch may turn out to be taken
            case Dynamic(operand, kind) if kind == TRUTH:
                return operand
            case Dynamic() if value.tags & {*BOXES, Tag.ZONE}:
                return self.dynamic(self.by_tag(value, self._is_filled)).operand
            case Dynamic(operand):
                found: Operand = 1
                for tag, false in ((Tag.NUMBER, 0), (Tag.NONE, NONE), (Tag.WORD, EMPTY_WORD)):
                    if tag in value.tags:
                        test = compute("!=", operand, false)
                        found = test if found == 1 else compute("&", found, test)
                return found
            case values.Alternatives():
                return self.dynamic(self.among(value, lambda each: Dynamic(self.truth(each), TRUTH))).operand
        return 1

    def connect(self, left: Operand, right: Callable[[], Operand], is_or: bool) -> Operand:
        """Write `or` or `and` for two truths. If the second is quick and cannot fail, there is no branch to predict."""
        if isinstance(left, int):
            return left if left == is_or else right()
        flow, start, second = self.flow, self.flow.block, Block(is_reachable=self.flow.block.is_reachable)
        flow.block = second
        found, end = right(), flow.block
        flow.block = start
        if end is second and all(map(self._is_harmless, second.instructions)):
            for each in second.instructions:
                if each.operation == "held":  # only a card that Python would read need be
                    card, other = each.operands[0], FIRST_CARD
                    each = each._replace(
                        operands=(flow.compute("select", left, *((other, card) if is_or else (card, other))),)
                    )
                start.instructions.append(each)
            label = flow.compute(
                "select", self.bare(left), *((0, self.label(found)) if is_or else (self.label(found), 0))
            )
            return self.hidden(flow.compute("|" if is_or else "&", left, self.bare(found)), label)
        flow.assign(result := Variable(), left)
        after = Block()
        flow.branch(left, *((after, second) if is_or else (second, after)))
        flow.block = end
        flow.assign(result, found)
        flow.go_on_in(after)
        return result

    def _is_harmless(self, instruction: Instruction) -> bool:
        if instruction.operation == "copy":
            return instruction.target in self.originals
        return (
            instruction.detail in _READERS
            if instruction.operation == "call"
            else instruction.operation in _HARMLESS
        )

    def _is_filled(self, value: Dynamic, tag: Tag) -> Dynamic:
        if tag in BOXES or tag is Tag.ZONE:
            return Dynamic(self.flow.compute("!=", self.length(value, tag), 0), TRUTH)
        return Dynamic(self.truth(value), TRUTH)

    def among(self, choice: values.Alternatives, handle: Callable[[Value], Value]) -> Dynamic:
        merge, blocks = Merge(self), {key: Block() for key in choice.cases}
        self.flow.switch(choice.test, blocks, otherwise := Block())
        for key, self.flow.block in blocks.items():
            merge.add(handle(choice.cases[key]))
        self.flow.block = otherwise
        if isinstance(choice.otherwise, str):
            self.require(0, choice.otherwise)
        merge.add(NOTHING if isinstance(choice.otherwise, str) else handle(choice.otherwise))
        return merge.close()

    def length(self, value: Dynamic, tag: Tag) -> Operand:
        """A dict's is twice its number of keys."""
        if tag is Tag.ZONE:
            return self.run(cards.height, value.operand)
        return self.hidden(self.run(heap.length, value.operand), self.run(heap.shape_label, value.operand))

    def equal(self, one: Value, other: Value) -> Operand:
        if isinstance(one, Constant) and isinstance(other, Constant):
            return int(one.value == other.value)
        left, right = self.dynamic(one), self.dynamic(other)
        self.facts.note_sought(left.kind, right.kind)
        self.facts.note_sought(right.kind, left.kind)
        if left.tags & BOXES and right.tags & BOXES:
            found = self.run(heap.equal, left.operand, right.operand, 0)
            return self.matched(self.hidden(found, self.run(heap.labels_met)), left, right)
        return self.matched(self.flow.compute("==", left.operand, right.operand), left, right)

    def matched(self, result: Operand, *sides: Dynamic) -> Operand:
        """Return the result of matching cards with each other. Some seats may have lost track of one."""
        if not all(Tag.CARD in values.tags_of(self.facts.leaves(each.kind)) for each in sides):
            return result
        label = self.flow.compute("|", *(self.run(cards.untracked_by, each.operand) for each in sides))
        self.require(self.flow.compute(">=", label, 0), LOST)
        return self.hidden(result, label)

    def compare(self, sign: str, one: Value, other: Value) -> Operand:
        left, right = map(self.orderable, (one, other))
        if left.tags | right.tags <= {Tag.NUMBER}:
            return self.flow.compute(sign, left.operand, right.operand)
        gap = self.hidden(self.run(heap.order, left.operand, right.operand, 0), self.run(heap.labels_met))
        self.require(self.run(heap.was_ordered), UNORDERED)
        return self.flow.compute(sign, gap, 0)

    def orderable(self, value: Value) -> Dynamic:
        problem = "{} is neither more nor less than another. Compare a number of it, or give a `key`."
        return self.narrowed(value, ORDERED, problem)

    def arithmetic(self, sign: str, one: Value, other: Value, is_checked: bool = True) -> Dynamic:
        compute, sides = self.flow.compute, (self.dynamic(one), self.dynamic(other))
        left, right = map(self.number, sides)
        if sign in ("//", "%"):
            self.require(compute("!=", right, 0), "this divides by zero.")
            rest = compute("%", left, right)
            is_low = compute("&", compute("!=", rest, 0), compute("<", compute("^", rest, right), 0))
            if sign == "%":
                return Dynamic(compute("+", rest, compute("*", is_low, right)), NUMBER)
            return Dynamic(compute("-", compute("//", left, right), is_low), NUMBER)
        if sign in ("<<", ">>"):
            self.require(compute("==", compute("&", right, ~31), 0), "a shift must be by 0 to 31 places.")
        result = compute(sign, left, right)
        if is_checked and sign in ("+", "-", "*", "<<"):
            fits = compute("==", compute(">>", compute("+", result, LIMIT), 31), 0)
            self.require(fits, f"this number is too large. It must stay under {LIMIT:,}.")
        return Dynamic(result, TRUTH if sign in "&|^" and sides[0].kind == sides[1].kind == TRUTH else NUMBER)
