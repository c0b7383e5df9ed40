"""The compiled forms of `memory.select`, of the functions in `jit.vectors` and of the operators on SIMD vectors."""

import operator
from functools import reduce
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, lower_cast, models, register_model

from citadels_sim.jit import memory, vectors
from citadels_sim.jit.native.primitives import Lowering, fixed, primitive
from citadels_sim.jit.vectors import LANES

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


def _has_vector(*arguments: Any) -> bool:
    return any(isinstance(argument, _Vector) for argument in arguments)


def _operator(function: Any, result: Any, parameters: tuple[Any, ...], lowering: Lowering) -> None:
    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            fits = _has_vector(*arguments) and (_PACKS in arguments) == (_PACKS in parameters)
            return signature(result, *parameters) if fits else None

    lower_builtin(function, *parameters)(
        lambda context, builder, _, values: lowering(context, builder, *values)
    )


def _instruction(name: str, *first: str) -> Lowering:
    return lambda context, builder, *values: getattr(builder, name)(*first, *values)


def _register_operators() -> None:
    two_numbers = _NUMBERS, _NUMBERS
    for name, instruction in {"add": "fadd", "sub": "fsub", "mul": "fmul", "truediv": "fdiv"}.items():
        for prefix in ("", "i"):
            _operator(getattr(operator, prefix + name), _NUMBERS, two_numbers, _instruction(instruction))
    for name in ("add", "sub"):
        _operator(getattr(operator, name), _PACKS, (_PACKS, _PACKS), _instruction(name))
    _operator(operator.gt, _TRUTHS, two_numbers, _instruction("fcmp_ordered", ">"))
    _operator(operator.getitem, _FLOAT, (_NUMBERS, _INT), _get_lane)


def _get_lane(context: Any, builder: Any, vector: Any, lane: Any) -> Any:
    return builder.extract_element(vector, builder.and_(lane, _I64(LANES - 1)))


_register_operators()


@primitive(vectors.vector, lambda numbers: signature(_NUMBERS, types.unliteral(numbers)))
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


@primitive(vectors.store_vector, lambda row, start, numbers: signature(types.none, row, _INT, _NUMBERS))
def _store_vector(context: Any, builder: Any, call: Any, row: Any, start: Any, numbers: Any) -> None:
    first = builder.gep(builder.bitcast(row, ir.DoubleType().as_pointer()), [start])
    builder.store(numbers, builder.bitcast(first, numbers.type.as_pointer()), align=8)


@primitive(vectors.packs, lambda row: signature(_PACKS, row))
def _packs(context: Any, builder: Any, call: Any, row: Any) -> Any:
    return _loaded(builder, call.args[0], row)


@primitive(vectors.excess, fixed(_NUMBERS, _PACKS, _PACKS))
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
    """Return the sum of each group of eight bytes."""
    if "+avx2" not in context.codegen().magic_tuple()[2]:
        places = (_shuffled(builder, counts, list(range(byte, 8 * LANES, 8))) for byte in range(8))
        return reduce(builder.add, [builder.zext(each, _PACKS.lowered) for each in places])
    halves = [_shuffled(builder, counts, list(range(first, first + 32))) for first in (0, 32)]
    kind = ir.FunctionType(ir.VectorType(_I64, 4), [halves[0].type] * 2)
    add_up = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.avx2.psad.bw")
    sums = (builder.call(add_up, [half, half.type(None)]) for half in halves)
    return builder.shuffle_vector(*sums, ir.VectorType(ir.IntType(32), LANES)(list(range(LANES))))


@primitive(vectors.looked_up, lambda numbers, places: signature(_NUMBERS, numbers, places))
def _looked_up(context: Any, builder: Any, call: Any, numbers: Any, places: Any) -> Any:
    number_at = context.get_function(operator.getitem, signature(_FLOAT, call.args[0], _INT))
    place_at = context.get_function(operator.getitem, signature(_INT, call.args[1], _INT))
    found = (place_at(builder, [places, _I64(lane)]) for lane in range(call.args[1].layout.shape[0]))
    return _vector(builder, [number_at(builder, [numbers, place]) for place in found])


def _truths(builder: Any, chosen: Any) -> Any:
    spread = _vector(builder, [chosen] * LANES)
    own_bits = builder.and_(spread, spread.type([1 << lane for lane in range(LANES)]))
    return builder.icmp_signed("!=", own_bits, spread.type(None))


@primitive(vectors.true_lanes, fixed(_INT, _TRUTHS))
def _true_lanes(context: Any, builder: Any, call: Any, comparison: Any) -> Any:
    return builder.zext(builder.bitcast(comparison, ir.IntType(LANES)), _I64)


@primitive(vectors.where, fixed(_NUMBERS, _INT, _NUMBERS, _NUMBERS))
def _where(context: Any, builder: Any, call: Any, chosen: Any, inside: Any, outside: Any) -> Any:
    return builder.select(_truths(builder, chosen), inside, outside)


def _select_signature(condition: Any, *choices: Any) -> Any:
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
    result = _NUMBERS if _has_vector(*pair) else _FLOAT
    return signature(result, result, result)


@primitive(vectors.larger, _pair_signature)
def _larger(context: Any, builder: Any, call: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", first, second), first, second)


@primitive(vectors.smaller, _pair_signature)
def _smaller(context: Any, builder: Any, call: Any, first: Any, second: Any) -> Any:
    return builder.select(builder.fcmp_ordered("<", first, second), first, second)


@primitive(vectors.least, fixed(_FLOAT, _NUMBERS))
def _least(context: Any, builder: Any, call: Any, numbers: Any) -> Any:
    for order in ([4, 5, 6, 7], [2, 3], [1, 0]):  # each step keeps the smaller of every pair
        first_half = _shuffled(builder, numbers, list(range(len(order))))
        numbers = _smaller(context, builder, call, first_half, _shuffled(builder, numbers, order))
    return builder.extract_element(numbers, _I64(0))
