"""Numba's types for the view, its actions and their names, which behave as those in `view` do.

Any failure at run time raises a bare exception. The function is then run uncompiled, to say what went wrong.
"""

import operator
from collections.abc import Callable
from functools import cache
from typing import Any

import numba
import numpy as np
from numba import types
from numba.extending import (
    intrinsic,
    lower_builtin,
    lower_cast,
    models,
    overload,
    overload_attribute,
    overload_method,
    register_model,
)

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.jit.bits import count, lowest, nth
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.native import primitives  # noqa: F401  (importing registers them)
from citadels_sim.jit.native.foreign import Conversion, RefType, cgutils, iternext_impl
from citadels_sim.jit.native.structs import value_type
from citadels_sim.strategies.python import bridge
from citadels_sim.strategies.python.view import KIND_SPAN, Lexicon
from citadels_sim.strategies.scratch import Asking

ASKING = value_type(Asking.dtype)
_TEXTS = (types.StringLiteral, types.UnicodeType)
_PAIR = types.UniTuple(types.int64, 2)
_INLINED = {"strict": False, "jit_options": {"forceinline": True}}
_draw = kernel(bridge.draw.function)


class WordType(types.Type):
    """A value of this type is a word's number. `texts` are the names that the strategy's code holds."""

    def __init__(self, lexicon: Lexicon, texts: tuple[str, ...]) -> None:
        self.lexicon, self.texts = lexicon, texts
        super().__init__(f"option_{lexicon.key[:6]}{abs(hash(texts)) % 10**12}")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return Conversion.safe if isinstance(other, _TEXTS) else None

    def unify(self, context: Any, other: Any) -> Any:
        return self if isinstance(other, _TEXTS) else None


class ViewType(types.Type):
    """A value of this type points to an `Asking`. Each game has a subclass, with its features."""

    def __init__(self, word: WordType) -> None:
        self.word = word
        super().__init__(f"view_{word.name}")


class OptionsType(types.SimpleIterableType):
    """This is the type of `view.options`. Its value is the same pointer as the view's."""

    def __init__(self, word: WordType) -> None:
        self.word = word
        super().__init__(f"options_{word.name}", _CursorType(word))


class _CursorType(types.SimpleIteratorType):
    """A value of this type points to two numbers: the actions that are left, and the first word of their kind."""

    def __init__(self, word: WordType) -> None:
        super().__init__(f"cursor_{word.name}", word)


register_model(WordType)(
    lambda manager, word: models.PrimitiveModel(manager, word, manager[types.int64].get_value_type())
)
register_model(OptionsType)(models.OpaqueModel)
register_model(_CursorType)(models.OpaqueModel)


@intrinsic
def read_as(context: Any, kind: Any, value: Any) -> Any:
    """Reinterpret a value's bits as another type."""
    return kind.instance_type(kind, value), lambda context, builder, call, values: values[1]


@intrinsic(prefer_literal=True)  # or a name would be looked up as text, each time that it is used
def _number_as(context: Any, kind: Any, word: Any) -> Any:
    def cast(context: Any, builder: Any, call: Any, values: Any) -> Any:
        return context.cast(builder, values[1], call.args[1], kind.instance_type)

    return (types.int64(kind, word), cast) if context.can_convert(word, kind.instance_type) else None


@lower_cast(types.StringLiteral, WordType)
def _from_literal(context: Any, builder: Any, source: Any, word: WordType, value: Any) -> Any:
    return context.get_constant(types.int64, word.lexicon.word(source.literal_value))


@lower_cast(types.UnicodeType, WordType)
def _from_text(context: Any, builder: Any, source: Any, word: WordType, value: Any) -> Any:
    texts, numbers = (*word.texts, ""), (*map(word.lexicon.word, word.texts), -1)

    def search(text: str) -> int:
        for place in range(len(texts) - 1):
            if texts[place] == text:
                return numbers[place]
        raise KeyError

    return context.compile_internal(builder, search, types.int64(source), [value])


def _equality(is_equal: bool) -> Callable[..., Any]:
    def typed(first: Any, second: Any) -> Any:
        word = next((each for each in (first, second) if isinstance(each, WordType)), None)
        if word is None or not all(isinstance(each, (WordType, *_TEXTS)) for each in (first, second)):
            return None
        masks, kinds = word.lexicon.masks, len(word.lexicon.kinds)

        def compare(first: Any, second: Any) -> bool:
            one, other, shared = _number_as(word, first), _number_as(word, second), 0
            for kind in range(kinds):
                shared |= masks[one, kind] & masks[other, kind]
            return bool(((one == other) | (shared != 0)) == is_equal)

        return compare

    return typed


overload(operator.eq, prefer_literal=True, **_INLINED)(_equality(True))
overload(operator.ne, prefer_literal=True, **_INLINED)(_equality(False))


@cache
def legal_among(word: WordType) -> Any:
    """Make `legal(view or view.options, word)`, which returns the legal actions that a word stands for."""
    masks, kind_of = word.lexicon.masks, word.lexicon.kind_of_decision

    def legal(view: Any, option: Any) -> int:
        now = read_as(ASKING, view)
        return int(masks[_number_as(word, option), kind_of[now.decision]] & now.allowed)

    return numba.njit(legal, inline="always")


@overload(operator.contains, prefer_literal=True, **_INLINED)
def _contains(options: Any, option: Any) -> Any:
    if not isinstance(options, OptionsType):
        return None
    legal = legal_among(options.word)
    return lambda options, option: legal(options, option) != 0


@overload(len, **_INLINED)
def _length(options: Any) -> Any:
    return (
        (lambda options: count(read_as(ASKING, options).allowed))
        if isinstance(options, OptionsType)
        else None
    )


@overload(operator.getitem, **_INLINED)
def _item(options: Any, index: Any) -> Any:
    if not (isinstance(options, OptionsType) and isinstance(index, types.Integer)):
        return None
    word, kind_of = options.word, options.word.lexicon.kind_of_decision

    def item(options: Any, index: int) -> Any:
        now = read_as(ASKING, options)
        length = count(now.allowed)
        if not -length <= index < length:
            raise IndexError
        return read_as(word, kind_of[now.decision] * KIND_SPAN + nth(now.allowed, index % length))

    return item


@lower_builtin("getiter", OptionsType)
def _begin(context: Any, builder: Any, call: Any, values: Any) -> Any:
    kind_of = tuple(call.args[0].word.lexicon.kind_of_decision)

    def start(now: Asking) -> tuple[int, int]:
        return now.allowed, kind_of[now.decision] * KIND_SPAN

    pair = context.compile_internal(builder, start, _PAIR(ASKING), values)
    return builder.bitcast(cgutils.alloca_once_value(builder, pair), cgutils.voidptr_t)


@lower_builtin("iternext", _CursorType)
@iternext_impl(RefType.BORROWED)
def _advance(context: Any, builder: Any, call: Any, values: Any, result: Any) -> None:
    cursor = builder.bitcast(values[0], context.get_value_type(_PAIR).as_pointer())
    pair = builder.load(cursor)
    left, first = builder.extract_value(pair, 0), builder.extract_value(pair, 1)
    result.set_valid(builder.icmp_signed("!=", left, left.type(0)))
    result.yield_(builder.add(first, builder.cttz(left, cgutils.false_bit)))
    builder.store(builder.insert_value(pair, builder.and_(left, builder.sub(left, left.type(1))), 0), cursor)


@overload_attribute(ViewType, "options", **_INLINED)
def _options(view: Any) -> Any:
    options = OptionsType(view.word)
    return lambda view: read_as(options, view)


@overload_attribute(ViewType, "decision", **_INLINED)
def _decision(view: Any) -> Any:
    word, word_of = view.word, view.word.lexicon.word_of_decision
    return lambda view: read_as(word, word_of[read_as(ASKING, view).decision])


@overload_method(ViewType, "chance", **_INLINED)
def _chance(view: Any, probability: Any) -> Any:
    return lambda view, probability: _draw(read_as(ASKING, view)) < probability


@cache
def view_class(game: Game) -> type[ViewType]:
    own = type("View", (ViewType,), {})
    register_model(own)(models.OpaqueModel)
    for feature in game.features.values():
        _offer(own, feature, kernel(bridge.reader(game, feature).function))
    return own


def _offer(own: type[ViewType], feature: Feature, read: Any) -> None:
    def of_position(view: Any) -> Any:
        return lambda view: read(read_as(ASKING, view), 0)

    def of_option(view: Any, option: Any) -> Any:
        lexicon, legal = view.word.lexicon, legal_among(view.word)
        suits = np.array([feature.describes(each) for each in lexicon.kinds])[lexicon.kind_of_decision]

        def value(view: Any, option: Any) -> Any:
            now, named = read_as(ASKING, view), legal(view, option)
            if not suits[now.decision] or count(named) != 1:
                raise KeyError
            return read(now, lowest(named))

        return value

    if feature.kind:
        overload_method(own, feature.name, prefer_literal=True, **_INLINED)(of_option)
    else:
        overload_attribute(own, feature.name, **_INLINED)(of_position)
