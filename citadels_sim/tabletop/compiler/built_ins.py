"""Python's functions and methods that depend on kinds or on constants, so that the prelude cannot give them."""

import math
import operator
import sys
from collections import Counter, defaultdict, deque
from collections.abc import Callable, Sequence
from enum import Enum
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any, NamedTuple, get_args

from citadels_sim.jit.checks import draws_by_itself
from citadels_sim.jit.flows import Operand
from citadels_sim.tabletop import pieces
from citadels_sim.tabletop.compiler import sources
from citadels_sim.tabletop.compiler.emitter import NO_FLOATS
from citadels_sim.tabletop.compiler.intrinsics import (
    TAGS,
    Intrinsic,
    by_name,
    constant_in,
    intrinsic,
    spelt,
    tags_in,
)
from citadels_sim.tabletop.compiler.values import (
    GAME,
    NOTHING,
    NUMBER,
    TRUTH,
    Alternatives,
    Atom,
    Bound,
    Bundle,
    Closure,
    Column,
    Constant,
    Dynamic,
    Kind,
    RefusalError,
    Span,
    Value,
)
from citadels_sim.tabletop.design import declared_in
from citadels_sim.tabletop.runtime.records import Tag, tagged

if TYPE_CHECKING:
    from citadels_sim.tabletop.compiler.translator import Translator

_USE_A_LAMBDA = "Write a lambda, as in `key=lambda card: card.rank`."
_INSTEAD: dict[object, str] = {
    str: "A word cannot be built in play. Use the value itself, or a dict of words.",
    defaultdict: "Use a Counter, or a dict and `setdefault`.",
    deque: "Use a list, and `pop(0)`.",
    **dict.fromkeys((operator.attrgetter, operator.itemgetter), _USE_A_LAMBDA),
}
_FOLDED = (len, abs, str, ord, chr)  # besides the functions of `math` and the methods of text


COMPILED_FORMS: dict[object, Intrinsic] = {}


def in_place_of(builtin: object) -> Callable[[Callable[..., Value]], Any]:
    return lambda function: COMPILED_FORMS.setdefault(builtin, Intrinsic(function))


def is_translatable(function: FunctionType) -> bool:
    return (function.__module__ or "").partition(".")[0] not in {*sys.stdlib_module_names, "numpy"} - {
        "__main__"
    }


def call_foreign(function: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
    """Make a named tuple, work out a pure function of constants, or refuse."""
    name = getattr(function, "__name__", "this")
    if fields := getattr(function, "_fields", None):
        given: dict[str, Value] = {name: Constant(each) for name, each in function._field_defaults.items()}
        given = {**given, **dict(zip(fields, arguments, strict=False)), **keywords}
        if set(given) != set(fields):
            raise RefusalError(f"`{name}` takes {', '.join(fields)}.")
        return Bundle(tuple(given[each] for each in fields), fields)
    is_pure = (
        function in _FOLDED or isinstance(owner := getattr(function, "__self__", None), str) or owner is math
    )
    if is_pure and not keywords and all(isinstance(each, Constant) for each in arguments):
        return Constant(function(*(each.value for each in arguments)))  # type: ignore[union-attr]
    if draws_by_itself(function, call_foreign.__code__):
        raise RefusalError(
            "these random numbers follow no seed. Use `self.roll(6)`, `self.pick(…)` or `zone.shuffle()`."
        )
    if function in (float, round, math.ceil, math.floor):
        raise RefusalError(f"{NO_FLOATS} `-(-a // b)` rounds up, and a million can stand for infinity.")
    if function is pieces.Zone:
        raise RefusalError(
            "a Zone cannot be made in play. Declare it in the class, as in `rows = [Zone(), Zone()]`."
        )
    if function in _INSTEAD:
        raise RefusalError(f"`{name}` cannot be compiled. {_INSTEAD[function]}")
    if isinstance(function, type) and issubclass(function, Enum):
        raise RefusalError(
            f"`{name}(…)` cannot be compiled. Its members equal their values, so use the value."
        )
    if isinstance(function, type):
        raise RefusalError(
            f"a {name} cannot be made in play. Use a NamedTuple, a dict, or fields of the game."
        )
    raise RefusalError(
        f"`{name}` cannot be compiled. Write what it does with loops, or work it out above the classes."
    )


def is_listing(value: object) -> bool:
    return not isinstance(value, type) or issubclass(value, Enum)


# Python's own functions, where they depend on kinds.


@in_place_of(range)
def _range(t: "Translator", first: Value, stop: Value | None = None, step: Value = Constant(1)) -> Value:  # noqa: B008
    stride = constant_in(step, "the step of a range")
    if not isinstance(stride, int) or not stride:
        raise RefusalError("the step of a range is a whole number, and not 0.")
    bounds = (
        t.flow.compute("copy", t.number(each)) for each in ((first, stop) if stop else (Constant(0), first))
    )
    start, end = bounds
    return Span(start, end, stride)


@in_place_of(len)
def _len(t: "Translator", value: Value) -> Value:
    if isinstance(value, Constant) and hasattr(value.value, "__len__"):
        return Constant(len(value.value))
    return Constant(len(value.items)) if isinstance(value, Bundle) else t.call_method(value, "__len__")


@in_place_of(bool)
def _bool(t: "Translator", value: Value) -> Value:
    return Dynamic(t.truth(value), TRUTH)


@in_place_of(int)
def whole(t: "Translator", value: Value) -> Value:
    return Dynamic(t.number(value), NUMBER)


@in_place_of(list)
def _list(t: "Translator", source: Value | None = None) -> Value:
    if isinstance(source, Dynamic) and source.tags == {Tag.ZONE}:
        return t.call_method(source, "_listed")
    return t.collect(Tag.LIST, source) if source else t.box(Tag.LIST, [])


@in_place_of(tuple)
def _tuple(t: "Translator", source: Value | None = None) -> Value:
    return t.collect(Tag.TUPLE, source) if source else Bundle(())


@in_place_of(callable)
def _callable(t: "Translator", value: Value) -> Value:
    return Constant(
        isinstance(value, Closure | Bound) or (isinstance(value, Constant) and callable(value.value))
    )


@in_place_of(isinstance)
def _isinstance(t: "Translator", value: Value, types: Value) -> Value:
    given = [constant_in(each, "a type") for each in (types.items if isinstance(types, Bundle) else [types])]
    listed = [
        kind for each in given for kind in (each if isinstance(each, tuple) else get_args(each) or [each])
    ]
    if isinstance(value, Constant):
        return Constant(isinstance(value.value, tuple(listed)))
    if any(hasattr(each, "_fields") or issubclass(each, Enum) for each in listed):
        raise RefusalError(
            "a named tuple or an enum's member does not keep its class in play. Test a word that says what it is."
        )
    tags = {
        tag
        for kind, tag in TAGS.items()
        for each in listed
        if issubclass(kind, each) or (each is not bool and issubclass(each, kind))
    }
    if not isinstance(value, Dynamic):
        return Constant(bool(tags & tags_in(value)))
    if bool in listed and value.kind >= TRUTH:
        if value.kind >= NUMBER:
            raise RefusalError(
                "this may be a number or a truth, and those cannot be told apart. Keep to one of them."
            )
        tags.add(Tag.NUMBER)
    return Dynamic(t.has_tag(value, tags) if value.kind else t.truth(NOTHING), TRUTH)


class Super(NamedTuple):
    bases: Sequence[type]
    owner: Value


@in_place_of(super)
def _super(t: "Translator") -> Any:
    owner = next(iter(t.frame.scope.slots.values())).fixed
    assert owner
    order = (t.design.game if owner is GAME else t.design.player).__mro__
    return Super(order[order.index(t.frame.scope.globals["__class__"]) + 1 :], owner)


@in_place_of(setattr)
def _setattr(t: "Translator", owner: Value, name: Value, value: Value) -> Value:
    if isinstance(name, Constant):
        t.set_field(owner, name.value, value)
    elif not by_name(t, owner, name, lambda each: t.set_field(owner, each, value)):
        t.require(0, "no field has the name that this word gives.")
    return Constant(None)


@in_place_of(getattr)
def _getattr(t: "Translator", owner: Value, name: Value, default: Value | None = None) -> Value:
    if isinstance(name, Constant):
        return (
            default if default and not t.has_attribute(owner, name.value) else t.attribute(owner, name.value)
        )
    return by_name(t, owner, name, partial(t.attribute, owner), default) or _method(t, owner, name, default)


def _method(t: "Translator", owner: Value, name: Value, default: Value | None) -> Value:
    """A word picks any method that it can name, or that nothing else calls, since a changed card may name that."""
    (text, words), design = spelt(t, name), t.design
    word, is_in_a_column = text.word, any(isinstance(each.detail, Column) for each in text.word.kind)
    called = sources.attributes_in(t.frame.file) | {"play", "score", "team", "role"}
    cases, spare = dict[int, Value](), set[int]()
    for method, function in declared_in(design.game if owner is GAME else design.player).items():
        middle = method.removeprefix(text.before).removesuffix(text.after)
        if not isinstance(function, FunctionType) or text.before + middle + text.after != method:
            continue
        is_named = middle in words
        if is_named or (is_in_a_column and method not in called and not vars(function)):
            t.facts.note_sought(word.kind, Kind({Atom(Tag.WORD, middle)}))
            cases[value := tagged(Tag.WORD, t.facts.number(t.facts.words, middle))] = t.attribute(
                owner, method
            )
            spare |= set() if is_named else {value}
    otherwise = default or "no method has the name that this word gives."
    return Alternatives(word.operand, cases, otherwise, frozenset(spare))


@in_place_of(hasattr)
def _hasattr(t: "Translator", owner: Value, name: Value) -> Value:
    if isinstance(name, Constant):
        return Constant(t.has_attribute(owner, name.value))
    is_field = by_name(t, owner, name, lambda each: Constant(True), Constant(False))
    return is_field or Dynamic(t.truth(_method(t, owner, name, Constant(None))), TRUTH)


# The methods of constants and of tuples that are not in boxes.


def method_of_constant(owner: Constant | Bundle, name: str) -> Any:
    items = owner.value if isinstance(owner, Constant) else ()
    if not isinstance(items, list | tuple | dict | set | frozenset):
        return None
    if isinstance(items, dict) and not all(isinstance(each, int | str | None) for each in items):
        return None
    return {"__contains__": _contains, "__getitem__": _item, "get": isinstance(items, dict) and _get}.get(
        name
    )


@intrinsic
def _contains(t: "Translator", owner: Constant | Bundle, value: Value) -> Value:
    items = (
        owner.items
        if isinstance(owner, Bundle)
        else map(
            Constant,
            owner.value if isinstance(owner.value, list | tuple | dict) else sorted(owner.value, key=repr),
        )
    )
    found: Operand = 0
    value = t.dynamic(value)
    for each in items:
        t.refuse_unlike(value, each)
        found = t.flow.compute("|", found, t.equal(value, each))
    return Dynamic(found, TRUTH)


@intrinsic
def _item(t: "Translator", owner: Constant | Bundle, key: Value) -> Value:
    if isinstance(owner, Bundle):
        is_known = isinstance(key, Constant) and key.value in range(-len(owner.items), len(owner.items))
        return owner.items[key.value] if is_known else t.call_method(t.dynamic(owner), "__getitem__", key)  # type: ignore[union-attr]
    if isinstance(items := owner.value, dict):
        missing = Constant(0) if isinstance(items, Counter) else "this key is not in the dict."
        return _get.function(t, owner, key, missing)  # type: ignore[no-any-return]
    places = {place: items[place] for place in range(-len(items), len(items))}
    return _get.function(t, Constant(places), key, "this index is outside the list.")  # type: ignore[no-any-return]


@intrinsic
def _get(t: "Translator", owner: Constant, key: Value, default: Value | str = Constant(None)) -> Value:  # noqa: B008
    if isinstance(key, Constant) and key.value in owner.value:
        return Constant(owner.value[key.value])
    return t.lookup(key, {name: Constant(each) for name, each in owner.value.items()}, default)
