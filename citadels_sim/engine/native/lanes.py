"""The compiled forms of `memory.select`, of the functions in `lanes` and of the operators on lanes."""

import math
import operator
from collections.abc import Callable
from functools import reduce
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
_PACKS = _Vector(_INT, _I64)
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
            fits = _has_lanes(*arguments) and (_PACKS in arguments) == (_PACKS in parameters)
            return signature(result, *parameters) if fits else None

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
    for name in ("add", "sub"):
        _operator(getattr(operator, name), _PACKS, (_PACKS, _PACKS), _instruction(name))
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
        vector = _loaded(builder, source, numbers)
    return vector if vector.type == _NUMBERS.lowered else builder.sitofp(vector, _NUMBERS.lowered)


def _loaded(builder: Any, row: Any, pointer: Any) -> Any:
    length = row.layout.shape[0]
    item = ir.IntType(8 * row.item.itemsize) if row.item.kind == "i" else ir.DoubleType()
    whole = builder.bitcast(pointer, ir.VectorType(item, length).as_pointer())
    order = [min(lane, length) for lane in range(LANES)]
    return _shuffled(builder, builder.load(whole, align=row.item.itemsize), order)


@primitive(lanes.put_lanes, lambda row, start, numbers: signature(types.none, row, _INT, _NUMBERS))
def _put_lanes(context: Any, builder: Any, call: Any, row: Any, start: Any, numbers: Any) -> None:
    first = builder.gep(builder.bitcast(row, ir.DoubleType().as_pointer()), [start])
    builder.store(numbers, builder.bitcast(first, numbers.type.as_pointer()), align=8)


@primitive(lanes.packs, lambda row: signature(_PACKS, row))
def _packs(context: Any, builder: Any, call: Any, row: Any) -> Any:
    return _loaded(builder, call.args[0], row)


@primitive(lanes.excess, fixed(_NUMBERS, _PACKS, _PACKS))
def _excess(context: Any, builder: Any, call: Any, first: Any, second: Any) -> Any:
    counts = ir.VectorType(ir.IntType(8), 8 * LANES)
    one, other = builder.bitcast(first, counts), builder.bitcast(second, counts)
    beyond = builder.select(builder.icmp_unsigned(">", one, other), builder.sub(one, other), counts(None))
    totals = _byte_sums(context, builder, beyond)
    # Only the newest processors turn wide integers into floats. But 2**52 + n is a float that ends in n's bits.
    large = _NUMBERS.lowered([2.0**52] * LANES)
    return builder.fsub(
        builder.bitcast(builder.or_(totals, builder.bitcast(large, totals.type)), large.type), large
    )


def _byte_sums(context: Any, builder: Any, counts: Any) -> Any:
    """Of each eight bytes."""
    if "+avx2" not in context.codegen().magic_tuple()[2]:
        places = (_shuffled(builder, counts, list(range(byte, 8 * LANES, 8))) for byte in range(8))
        return reduce(builder.add, [builder.zext(each, _PACKS.lowered) for each in places])
    halves = [_shuffled(builder, counts, list(range(first, first + 32))) for first in (0, 32)]
    kind = ir.FunctionType(ir.VectorType(_I64, 4), [halves[0].type] * 2)
    add_up = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.psad.bw")
    sums = (builder.call(add_up, [half, half.type(None)]) for half in halves)
    return builder.shuffle_vector(*sums, ir.VectorType(ir.IntType(32), LANES)(list(range(LANES))))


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


def _halved(context: Any, builder: Any, call: Any, numbers: Any, keep: Lowering) -> Any:
    """Two lanes, each holding the one number that is left after keeping one of every pair."""
    for order in ([4, 5, 6, 7], [2, 3], [1, 0]):
        first_half = _shuffled(builder, numbers, list(range(len(order))))
        numbers = keep(context, builder, call, first_half, _shuffled(builder, numbers, order))
    return numbers


@primitive(lanes.least, fixed(_FLOAT, _NUMBERS))
def _least(context: Any, builder: Any, call: Any, numbers: Any) -> Any:
    return builder.extract_element(_halved(context, builder, call, numbers, _smaller), _I64(0))


@primitive(lanes.top_lanes, fixed(_INT, _NUMBERS, _INT))
def _top_lanes(context: Any, builder: Any, call: Any, numbers: Any, chosen: Any) -> Any:
    """A NaN is never the top, and never hides it."""
    lowest = _NUMBERS.lowered([-math.inf] * LANES)
    top = _larger(context, builder, call, _where(context, builder, call, chosen, numbers, lowest), lowest)
    top = _halved(context, builder, call, top, _larger)
    top, found = _shuffled(builder, top, [0, 1, 0, 1]), _I64(0)
    for first in (0, 4):  # LLVM would join the halves with a slow shuffle
        is_top = builder.fcmp_ordered("==", _shuffled(builder, numbers, list(range(first, first + 4))), top)
        half = _hidden(builder, builder.zext(builder.bitcast(is_top, ir.IntType(4)), _I64))
        found = builder.or_(found, builder.shl(half, _I64(first)))
    return builder.and_(found, chosen)
