"""The primitives that the prelude is written on. Each takes the translator, and then the values of its arguments."""

import ast
import inspect
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any

from citadels_sim.inputs.names import normal
from citadels_sim.jit.flows import Block, Operand
from citadels_sim.strategies.scripts import HEAD_KEYS
from citadels_sim.tabletop import pieces
from citadels_sim.tabletop.compiler import values
from citadels_sim.tabletop.compiler.emitter import ORDERED
from citadels_sim.tabletop.compiler.values import (
    BOXES,
    GAME,
    NOTHING,
    NUMBER,
    TRUTH,
    Affixed,
    Alternatives,
    Atom,
    Bundle,
    Circle,
    Column,
    Constant,
    Dynamic,
    Kind,
    Origin,
    RefusalError,
    Span,
    Value,
)
from citadels_sim.tabletop.decks import Card
from citadels_sim.tabletop.design import declared_in, subject_of
from citadels_sim.tabletop.runtime import heap, steps
from citadels_sim.tabletop.runtime.records import Tag

if TYPE_CHECKING:
    from citadels_sim.tabletop.compiler.translator import Translator

TAGS: dict[type, Tag] = {
    **{int: Tag.NUMBER, str: Tag.WORD, type(None): Tag.NONE, list: Tag.LIST, tuple: Tag.TUPLE, set: Tag.SET},
    **{
        Counter: Tag.COUNTER,
        dict: Tag.DICT,
        pieces.Player: Tag.PLAYER,
        pieces.Zone: Tag.ZONE,
        Card: Tag.CARD,
    },
}


@dataclass(frozen=True)
class Intrinsic:
    function: Callable[..., Value | None]

    def translate(self, t: "Translator", arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
        if t.frame.file.is_users:
            try:
                inspect.signature(self.function).bind(t, *arguments, **keywords)
            except TypeError:
                raise RefusalError(
                    f"`{self.function.__name__.strip('_')}` cannot take these arguments here."
                ) from None
        return self.function(t, *arguments, **keywords) or Constant(None)

    def __call__(self, *arguments: Any) -> Any:
        raise TypeError("only compiled rules can call this")


def intrinsic(function: Callable[..., Value | None]) -> Any:
    return Intrinsic(function)


def tags_in(value: Value) -> set[Tag]:
    match value:
        case Dynamic():
            return value.tags
        case Constant(constant):
            return {next((tag for kind, tag in TAGS.items() if isinstance(constant, kind)), Tag.UNSET)}
        case Bundle() | Span():
            return {Tag.TUPLE}
    return {Tag.LIST if isinstance(value, Circle) else Tag.UNSET}


def constant_in(value: Value, what: str) -> Any:
    if not isinstance(value, Constant):
        raise RefusalError(f"{what} must be a constant.")
    return value.value


# Kinds.


@intrinsic
def new(t: "Translator", tag: Constant) -> Value:
    return t.box(tag.value, [], room=8)


@intrinsic
def new_like(t: "Translator", box: Dynamic) -> Value:
    return t.box(min(box.tags), [], room=8)


@intrinsic
def push(t: "Translator", box: Value, item: Value, part: Constant = Constant(0)) -> None:  # noqa: B008
    t.append(t.dynamic(box), item, part=part.value)


@intrinsic
def stored(t: "Translator", box: Dynamic, item: Value, part: Constant = Constant(0)) -> Value:  # noqa: B008
    """Note that a box or a zone may hold such an item."""
    t.hold(box, part.value, (found := t.dynamic(item)).kind)
    return found


@intrinsic
def as_item(t: "Translator", box: Dynamic, raw: Dynamic, part: Value = Constant(None)) -> Value:  # noqa: B008
    return t.typed(raw.operand, t.facts.items(box.kind, part.value if isinstance(part, Constant) else None))


@intrinsic
def as_list_of(t: "Translator", box: Dynamic, raw: Dynamic) -> Value:
    made = t.typed(raw.operand, Kind({Atom(Tag.LIST, Origin(t.here))}))
    t.hold(made, 0, t.facts.items(box.kind))
    return made


@intrinsic
def as_player(t: "Translator", seat: Value) -> Value:
    return t.player(t.number(seat))


@intrinsic
def as_secret(t: "Translator", place: Constant, raw: Dynamic) -> Value:
    return t.typed(raw.operand, t.facts.kinds["secret", place.value])


@intrinsic
def or_none(t: "Translator", value: Dynamic, is_possible: Value = Constant(True)) -> Value:  # noqa: B008
    return t.typed(value.operand, value.kind | values.NONE) if t.truth(is_possible) != 0 else value


@intrinsic
def only(t: "Translator", value: Value, tags: Value, problem: Constant) -> Value:
    listed = tags.items if isinstance(tags, Bundle) else [tags]
    return t.narrowed(value, [constant_in(each, "") for each in listed], problem.value)


@intrinsic
def may_be(t: "Translator", value: Value, tag: Constant, problem: Constant) -> None:
    """Refuse a value that never has the tag, and is not always None."""
    if (tags := tags_in(value) - {Tag.NONE}) and tag.value not in tags:
        raise RefusalError(problem.value.format(values.in_words(tags)))


@intrinsic
def has_order(t: "Translator", box: Dynamic) -> None:
    items = t.facts.items(box.kind)
    if not values.tags_of(items) & ORDERED:
        t.orderable(Dynamic(0, items))


@intrinsic
def generator(t: "Translator", source: Value) -> Value:
    if not isinstance(source, values.Stream):
        raise RefusalError(
            "`next` takes a generator that is written in place, as in `next(c for c in hand if …)`."
        )
    return source


@intrinsic
def is_generator(t: "Translator", source: Value) -> Value:
    return Constant(isinstance(source, values.Stream))


@intrinsic
def prefixed(t: "Translator", first: Value, rest: Value, length: Constant) -> Value:
    return Bundle(
        (first, *(t.call_method(rest, "__getitem__", Constant(each)) for each in range(length.value)))
    )


@intrinsic
def in_any_order(t: "Translator", source: Value) -> Value:
    """Let a loop go over a set, where its order cannot matter."""
    if not isinstance(source, Dynamic | Constant) or Tag.SET not in tags_in(source):
        return source
    return t.by_tag(
        t.dynamic(source), lambda part, tag: t.call_method(part, "_members") if tag is Tag.SET else part
    )


@intrinsic
def part_of(t: "Translator", value: Span | Circle, name: Constant) -> Value:
    return Dynamic(getattr(value, name.value), NUMBER)


@intrinsic
def circle_from(t: "Translator", seat: Value) -> Value:
    return Circle(t.flow.compute("copy", t.number(seat)))


@intrinsic
def the_game(t: "Translator") -> Value:
    return GAME


def spelt(t: "Translator", name: Value) -> tuple[Affixed, set[str]]:
    """Return a name that is known only in play, and what its word can be with the usual cards."""
    text = name if isinstance(name, Affixed) else Affixed("", t.dynamic(name), "")
    word = t.narrowed(text.word, [Tag.WORD], "a name is a word, and this is {}.")
    faces, details = t.design.faces(t.design.usual_cards), [each.detail for each in word.kind]
    in_columns = {face[each.name] for _, face in faces for each in details if isinstance(each, Column)}
    return replace(text, word=word), {each for each in (*details, *in_columns) if isinstance(each, str)}


def by_name(
    t: "Translator", owner: Value, name: Value, handle: Callable[[str], object], default: Value | None = None
) -> Value | None:
    """Branch on a name, if it can be that of a field, a zone or a column, and not of a method."""
    text, words = spelt(t, name)
    declared = declared_in(t.design.game if owner is GAME else t.design.player)
    names = {each: text.before + each + text.after for each in sorted(words)}
    if any(isinstance(declared.get(each), FunctionType) for each in names.values()):
        return None
    cases = {
        t.dynamic(Constant(word)).operand: Constant(whole)
        for word, whole in names.items()
        if t.has_attribute(owner, whole)
    }

    def branch(each: Any) -> Any:
        return each if each is default else handle(each.value) or Constant(None)

    choice = Alternatives(text.word.operand, cases, default or "nothing has the name that this word gives.")  # type: ignore[arg-type]
    return t.among(choice, branch) if cases else None


@intrinsic
def column(t: "Translator", card: Dynamic, name: Value) -> Value:
    if isinstance(name, Constant):
        return t.attribute(card, normal(name.value))
    if found := by_name(t, card, name, partial(t.attribute, card)):
        return found
    t.require(0, "no column has the name that this word gives.")
    return NOTHING


# Faults and secrecy.


@intrinsic
def require(t: "Translator", condition: Value, problem: Constant) -> None:
    t.require(t.truth(condition), problem.value)


@intrinsic
def require_held(t: "Translator", card: Dynamic) -> None:
    t.require_held(card.operand)


@intrinsic
def matched(t: "Translator", result: Dynamic, box: Dynamic, wanted: Dynamic) -> Value:
    return t.typed(t.matched(result.operand, box, wanted), result.kind)


@intrinsic
def note_change(t: "Translator") -> None:
    t.note_change()


@intrinsic
def only_looking(t: "Translator", action: Value, problem: Constant) -> Value:
    """Call a function, and refuse it if it changes the game."""
    earlier, t.if_changed = t.if_changed, problem.value
    try:
        return t.call(action)
    finally:
        t.if_changed = earlier


@intrinsic
def as_value(t: "Translator", value: Value) -> Value:
    return t.dynamic(value)


@intrinsic
def fail_on(t: "Translator", number: Dynamic, problems: Constant) -> None:
    """Fail with one of the problems, counted from 1, unless the number is 0."""
    t.require(
        t.flow.compute("==", number.operand, 0),
        t.flow.compute("+", number.operand, t.fault(*problems.value) - 1),
    )


@intrinsic
def label(t: "Translator", value: Value) -> Value:
    return Dynamic(t.label(t.dynamic(value).operand), NUMBER)


@intrinsic
def hidden(t: "Translator", value: Dynamic, label: Value) -> Value:
    return t.typed(t.hidden(value.operand, t.number(label)), value.kind)


@intrinsic
def public(t: "Translator", value: Value) -> Value:
    """Clear the label of a value, and of the variable that it was read from."""
    found = t.dynamic(value)
    variable: Operand | None = found.operand
    while variable is not None and not isinstance(variable, int):
        t.flow.do("publish", variable)
        variable = t.originals.get(variable)
    return found


@intrinsic
def effect(t: "Translator", label: Value, problem: Constant) -> None:
    t.effect(t.number(label), problem.value)


@intrinsic
def touch(t: "Translator", box: Dynamic, is_resized: Constant) -> None:
    t.touch(box, heap.CONTENT | (heap.SHAPE if is_resized.value else 0))


@intrinsic
def check_change(t: "Translator", box: Dynamic) -> None:
    t.check_change(box.operand)


@intrinsic
def moved(t: "Translator", zone: Dynamic, cards: Dynamic) -> None:
    """Note that a card, or a zone's cards, may now be in a zone."""
    t.moves += 1
    t.hold(zone, 0, t.facts.items(cards.kind) if Tag.ZONE in cards.tags else cards.kind)


@intrinsic
def shuffled(t: "Translator", zone: Dynamic) -> None:
    t.moves += 1
    t.interruptions += 1
    for each in zone.kind:
        t.facts.mark(("shuffled", each.detail))
    t.flow.do("shuffled", zone.operand)


# Decisions, and the start and the end.


@intrinsic
def as_options(t: "Translator", source: Value) -> Value:
    """Return a zone, a list or a tuple."""
    if isinstance(source, Dynamic) and source.tags <= {Tag.ZONE, Tag.LIST, Tag.TUPLE}:
        return source
    return t.collect(Tag.LIST, in_any_order.function(t, source))


@intrinsic
def is_list_of_cards(t: "Translator", options: Dynamic) -> Value:
    return Constant(options.tags == {Tag.LIST} and values.tags_of(t.facts.items(options.kind)) == {Tag.CARD})


def _word(t: "Translator", name: Value) -> str:
    words = [name.value] if isinstance(name, Constant) else [each.detail for each in t.dynamic(name).kind]
    if len(words) != 1 or not isinstance(words[0], str) or not normal(words[0]).isidentifier():
        raise RefusalError(
            'a decision needs one fixed name, of letters and spaces, as in `choose("discard", …)`.'
        )
    if normal(words[0]) in HEAD_KEYS:
        raise RefusalError(
            f'a script has "{words[0]}" as a key of its own. Give this decision a longer name.'
        )
    return normal(words[0])


@intrinsic
def decision_of(t: "Translator", name: Value, options: Dynamic, is_optional: Value) -> Value:
    kind = t.facts.items(options.kind) | (values.NONE if t.truth(is_optional) != 0 else Kind())
    if values.tags_of(kind) & BOXES - {Tag.LIST, Tag.TUPLE}:
        raise RefusalError("a set or a dict cannot be an option. Offer a tuple.")
    t.facts.widen(("decision", _word(t, name)), kind)
    return Constant(t.facts.number(t.facts.decisions, _word(t, name)))


@intrinsic
def pause(t: "Translator", decision: Value, options: Dynamic) -> None:
    t.interruptions += 1
    t.flow.do(
        "pause",
        detail=(t.trail, _word(t, decision), bool(values.tags_of(t.facts.items(options.kind)) & BOXES)),
    )
    t.flow.go_on_in(Block())


@intrinsic
def has_tag(t: "Translator", value: Dynamic, tag: Constant) -> Value:
    return Dynamic(t.has_tag(value, [tag.value]), TRUTH)


@intrinsic
def for_each_feature(t: "Translator", action: Value) -> None:
    for number, each in enumerate(t.design.features):
        subject = subject_of(each)
        t.call(action, Constant(number), Constant(each.value), Constant(subject and Tag[subject.upper()]))


@intrinsic
def furnish(t: "Translator", owner: Value) -> None:
    t.furnish(owner)


@intrinsic
def unless_it_fails(t: "Translator", action: Value) -> None:
    earlier, t.rescue = t.rescue, Block()
    t.call(action)
    t.flow.go_on_in(t.rescue)
    t.rescue = earlier


@intrinsic
def mark(t: "Translator", fact: Constant) -> None:
    t.facts.mark(fact.value)


@intrinsic
def note_order(t: "Translator", zone: Dynamic) -> None:
    """Note that a zone's order matters, so that a network is shown its top card."""
    for each in zone.kind:
        t.facts.mark(("top", each.detail))


@intrinsic
def announcement(t: "Translator") -> Value:
    """Number the source text of what is announced, by which a replay tells it."""
    assert t.frame.caller
    text = ast.unparse(next(iter(getattr(t.frame.caller.node, "args", ())), t.frame.caller.node))
    return Constant(t.facts.number(t.facts.announcements, text.replace("self.", "")))


@intrinsic
def told(t: "Translator", value: Value) -> Value:
    return Dynamic(t.told(t.dynamic(value)), NUMBER)


@intrinsic
def noted(t: "Translator", name: Constant, value: Value) -> Value:
    """Keep the kind of a value, for whoever assembles the game."""
    t.facts.widen(name.value, (found := t.dynamic(value)).kind)
    return found


@intrinsic
def measure(t: "Translator", owner: Value) -> None:
    row = t.flow.compute("+", t.payload(owner), 1) if isinstance(owner, Dynamic) else 0
    for number, each in enumerate(t.design.metrics):
        if each.is_players == (owner is not GAME):
            value = t.narrowed(
                t.call(Constant(each.value), owner),
                [Tag.NUMBER, Tag.NONE],
                f"the metric `{each.name}` must be a whole number, a truth or None, and is {{}}.",
            )
            t.facts.widen(("metric", number), value.kind)
            t.run(steps.measure, row, number, value.operand)
