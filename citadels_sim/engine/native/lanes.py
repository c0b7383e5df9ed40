"""The compiled forms of `memory.select`, of the functions in `lanes` and of the operators on lanes."""

import math
import operator
from collections.abc import Callable
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, lower_cast, models, register_model

from citadels_sim.engine import lanes, memory
from citadels_sim.engine.lanes import LANES
from citadels_sim.engine.native.primitives import Lowering, fixed, primitive

_INT, _FLOAT, _BOOL = types.int64, types.float64, types.boolean
_I64 = ir.IntType(64)


class _Vector(types.Type):
    def __init__(self, item: Any, lowered: Any) -> None:
        self.item, self.lowered = item, ir.VectorType(lowered, LANES)
        super().__init__(f"Lanes_{item}")

    def can_convert_from(self, context: Any, other: Any) -> Any:
        return context.can_convert(other, self.item) if other in _PLAIN else None


@register_model(_Vector)
class _VectorModel(models.PrimitiveModel):
    def __init__(self, manager: Any, vector: _Vector) -> None:
        super().__init__(manager, vector, vector.lowered)


_NUMBERS, _TRUTHS = _Vector(_FLOAT, ir.DoubleType()), _Vector(_BOOL, ir.IntType(1))
_PLAIN = (_INT, _FLOAT, _BOOL)


def _vector(builder: Any, items: list[Any]) -> Any:
    vector = ir.VectorType(items[0].type, LANES)(None)
    for lane, item in enumerate(items):
        vector = builder.insert_element(vector, item, _I64(lane))
    return vector


def _shuffled(builder: Any, vector: Any, order: list[int]) -> Any:
    """The lanes in another order. A place past the last stands for zero."""
    return builder.shuffle_vector(vector, vector.type(None), ir.VectorType(ir.IntType(32), len(order))(order))


@lower_cast(types.Number, _Vector)
@lower_cast(types.Boolean, _Vector)
def _spread(context: Any, builder: Any, plain: Any, vector: _Vector, value: Any) -> Any:
    return _vector(builder, [context.cast(builder, value, plain, vector.item)] * LANES)


def _has_lanes(*arguments: Any) -> bool:
    return any(isinstance(argument, _Vector) for argument in arguments)


def _operator(function: Any, result: Any, parameters: tuple[Any, ...], lowering: Lowering) -> None:
    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            return signature(result, *parameters) if _has_lanes(*arguments) else None

    lower_builtin(function, *parameters)(
        lambda context, builder, _, values: lowering(context, builder, *values)
    )


def _instruction(name: str, *first: str) -> Lowering:
    return lambda context, builder, *values: getattr(builder, name)(*first, *values)


def _lane_by_lane(function: Callable[..., Any]) -> Lowering:
    def lowering(context: Any, builder: Any, *vectors: Any) -> Any:
        plain = context.get_function(function, signature(_FLOAT, *[_FLOAT] * len(vectors)))
        by_lane = ([builder.extract_element(each, _I64(lane)) for each in vectors] for lane in range(LANES))
        return _vector(builder, [plain(builder, values) for values in by_lane])

    return lowering


def _register_operators() -> None:
    two_numbers, two_truths = (_NUMBERS, _NUMBERS), (_TRUTHS, _TRUTHS)
    for name, instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
        for prefix in ("", "i"):
            _operator(getattr(operator, prefix + name), _NUMBERS, two_numbers, _instruction(instruction))
    for name, sign in {"eq": "==", "ne": "!=", "lt": "<", "le": "<=", "gt": ">", "ge": ">="}.items():
        comparison = _instruction("fcmp_unordered" if name == "ne" else "fcmp_ordered", sign)
        _operator(getattr(operator, name), _TRUTHS, two_numbers, comparison)
    for name in ("and_", "or_", "xor"):
        _operator(getattr(operator, name), _TRUTHS, two_truths, _instruction(name))
    for function in (operator.floordiv, operator.mod):
        _operator(function, _NUMBERS, two_numbers, _lane_by_lane(function))
    _operator(abs, _NUMBERS, (_NUMBERS,), _lane_by_lane(abs))
    _operator(operator.neg, _NUMBERS, (_NUMBERS,), _instruction("fneg"))
    _operator(operator.getitem, _FLOAT, (_NUMBERS, _INT), _get_lane)


def _get_lane(context: Any, builder: Any, vector: Any, lane: Any) -> Any:
    return builder.extract_element(vector, builder.and_(lane, _I64(LANES - 1)))


_register_operators()


@primitive(lanes.lanes, lambda numbers: signature(_NUMBERS, types.unliteral(numbers)))
def _lanes(context: Any, builder: Any, call: Any, numbers: Any) -> Any:
    source = call.args[0]
    if source in _PLAIN:
        return _spread(context, builder, source, _NUMBERS, numbers)
    if isinstance(source, types.BaseTuple):
        items = zip(cgutils.unpack_tuple(builder, numbers), source, strict=True)
        vector = _vector(builder, [context.cast(builder, item, kind, _FLOAT) for item, kind in items])
    else:
        length = source.layout.shape[0]
        item = ir.IntType(8 * source.item.itemsize) if source.item.kind == "i" else ir.DoubleType()
        pointer = builder.bitcast(numbers, ir.VectorType(item, length).as_pointer())
        whole = builder.load(pointer, align=source.item.itemsize)
        vector = _shuffled(builder, whole, [min(lane, length) for lane in range(LANES)])
    return vector if vector.type == _NUMBERS.lowered else builder.sitofp(vector, _NUMBERS.lowered)


@primitive(lanes.looked_up, lambda numbers, places: signature(_NUMBERS, numbers, places))
def _looked_up(context: Any, builder: Any, call: Any, numbers: Any, places: Any) -> Any:
    number_at = context.get_function(operator.getitem, signature(_FLOAT, call.args[0], _INT))
    place_at = context.get_function(operator.getitem, signature(_INT, call.args[1], _INT))
    found = (place_at(builder, [places, _I64(lane)]) for lane in range(call.args[1].layout.shape[0]))
    return _vector(builder, [number_at(builder, [numbers, place]) for place in found])


@primitive(lanes.truths, fixed(_TRUTHS, _INT))
def _truths(context: Any, builder: Any, call: Any, chosen: Any) -> Any:
    spread = _vector(builder, [chosen] * LANES)
    own_bits = builder.and_(spread, spread.type([1 << lane for lane in range(LANES)]))
    return builder.icmp_signed("!=", own_bits, spread.type(None))


@primitive(lanes.true_lanes, fixed(_INT, _TRUTHS))
def _true_lanes(context: Any, builder: Any, call: Any, comparison: Any) -> Any:
    return builder.zext(builder.bitcast(comparison, ir.IntType(LANES)), _I64)


@primitive(lanes.where, fixed(_NUMBERS, _INT, _NUMBERS, _NUMBERS))
def _where(context: Any, builder: Any, call: Any, chosen: Any, inside: Any, outside: Any) -> Any:
    return builder.select(_truths(context, builder, call, chosen), inside, outside)


def _select_signature(condition: Any, *choices: Any) -> Any:
    if _has_lanes(condition, *choices):
        return signature(_NUMBERS, _TRUTHS, _NUMBERS, _NUMBERS)
    result = _FLOAT if any(isinstance(choice, types.Float) for choice in choices) else _INT
    return signature(result, _BOOL, result, result)


@primitive(memory.select, _select_signature)
def _select(context: Any, builder: Any, call: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    if call.return_type == _FLOAT:
        return _blend(builder, condition, if_true, if_false)
    chosen = builder.select(condition, if_true, if_false)
    chosen.set_metadata("unpredictable", builder.module.add_metadata([]))
    return chosen


def _hidden(builder: Any, number: Any) -> Any:
    """The same integer, with its origin hidden so that LLVM cannot rewrite what is done with it."""
    same = builder.asm(ir.FunctionType(_I64, [_I64]), "", "=r,0", [number], False)
    same.attributes.add("readnone")
    same.attributes.add("nounwind")
    return same


def _blend(builder: Any, condition: Any, if_true: Any, if_false: Any) -> Any:
    """On x86, LLVM would choose between two floats with a branch. So mask their bits."""
    mask = _hidden(builder, builder.sext(condition, _I64))
    one, other = builder.bitcast(if_true, _I64), builder.bitcast(if_false, _I64)
    return builder.bitcast(builder.xor(other, builder.and_(mask, builder.xor(one, other))), if_true.type)


def _pair_signature(*pair: Any) -> Any:
    result = _NUMBERS if _has_lanes(*pair) else _FLOAT
    return signature(result, result, result)


@primitive(lanes.larger, _pair_signature)
def _larger(context: Any, builder: Any, call: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


@primitive(lanes.smaller, _pair_signature)
def _smaller(context: Any, builder: Any, call: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


@primitive(lanes.top_lanes, fixed(_INT, _NUMBERS, _INT))
def _top_lanes(context: Any, builder: Any, call: Any, numbers: Any, chosen: Any) -> Any:
    """A NaN is never the top, and never hides it."""
    lowest = _NUMBERS.lowered([-math.inf] * LANES)
    top = _larger(context, builder, call, _where(context, builder, call, chosen, numbers, lowest), lowest)
    for order in ([4, 5, 6, 7], [2, 3], [1, 0]):
        kept = _shuffled(builder, top, list(range(len(order))))
        top = _larger(context, builder, call, kept, _shuffled(builder, top, order))
    top, found = _shuffled(builder, top, [0, 1, 0, 1]), _I64(0)
    for first in (0, 4):  # LLVM would join the halves with a slow shuffle
        is_top = builder.fcmp_ordered("==", _shuffled(builder, numbers, list(range(first, first + 4))), top)
        half = _hidden(builder, builder.zext(builder.bitcast(is_top, ir.IntType(4)), _I64))
        found = builder.or_(found, builder.shl(half, _I64(first)))
    return builder.and_(found, chosen)
