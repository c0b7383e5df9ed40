"""Compiles the functions in `jit.layers`. LLVM splits each vector among the registers that the processor has."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import signature
from numba.extending import lower_builtin, models, register_model, type_callable

from citadels_sim.jit import layers
from citadels_sim.jit.layers import WIDTH
from citadels_sim.jit.native.primitives import fixed, primitive

_SHORTS, _INTEGERS = (ir.VectorType(ir.IntType(bits), WIDTH) for bits in (16, 32))
_SINGLES = ir.VectorType(ir.FloatType(), WIDTH)
_ADDRESS = types.int64


class _WideType(types.Type):
    def __init__(self, name: str) -> None:
        super().__init__(name)


_LAYER, _FLOATS = _WideType("Layer"), _WideType("Floats")
register_model(_WideType)(
    lambda manager, kind: models.PrimitiveModel(manager, kind, _SHORTS if kind == _LAYER else _SINGLES)
)


@type_callable(operator.add)
@type_callable(operator.iadd)
@type_callable(operator.mul)
def _arithmetic(context: Any) -> Any:
    return lambda first, second: first if isinstance(first, _WideType) else None


@lower_builtin(operator.add, _WideType, _WideType)
@lower_builtin(operator.iadd, _WideType, _WideType)
def _add(context: Any, builder: Any, call: Any, values: Any) -> Any:
    if call.args[0] == _FLOATS:
        return builder.fadd(*values)
    return _intrinsic(builder, f"llvm.sadd.sat.v{WIDTH}i16", _SHORTS, *values)


@lower_builtin(operator.mul, _WideType, _WideType)
def _multiply(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.fmul(*values)


@lower_builtin(operator.mul, _WideType, types.Number)
def _scale(context: Any, builder: Any, call: Any, values: Any) -> Any:
    is_float = call.args[0] == _FLOATS
    factor = context.cast(builder, values[1], call.args[1], types.float32 if is_float else types.int16)
    if is_float:
        return builder.fmul(values[0], _spread(builder, factor))
    products = _products(builder, values[0], _spread(builder, factor))
    return builder.trunc(builder.lshr(products, _INTEGERS([16] * WIDTH)), _SHORTS)


def _intrinsic(builder: Any, name: str, result: Any, *values: Any) -> Any:
    kind = ir.FunctionType(result, [each.type for each in values])
    return builder.call(cgutils.get_or_insert_function(builder.module, kind, name), values)


def _products(builder: Any, first: Any, second: Any) -> Any:
    return builder.mul(builder.sext(first, _INTEGERS), builder.sext(second, _INTEGERS))


def _spread(builder: Any, number: Any) -> Any:
    first_lane = builder.insert_element(ir.VectorType(number.type, WIDTH)(None), number, ir.IntType(32)(0))
    return _shuffled(builder, first_lane, [0] * WIDTH)


def _shuffled(builder: Any, vector: Any, order: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(order))(list(order)))


def _read(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.inttoptr(address, kind.as_pointer()), align=2)


def _write(builder: Any, address: Any, vector: Any) -> None:
    builder.store(vector, builder.inttoptr(address, vector.type.as_pointer()), align=2)


@primitive(layers.zeros, lambda: signature(_LAYER))
def _zeros(context: Any, builder: Any, call: Any) -> Any:
    return _SHORTS(None)


@primitive(layers.load, fixed(_LAYER, _ADDRESS))
def _load(context: Any, builder: Any, call: Any, address: Any) -> Any:
    return _read(builder, address, _SHORTS)


@primitive(layers.load_floats, fixed(_FLOATS, _ADDRESS))
def _load_floats(context: Any, builder: Any, call: Any, address: Any) -> Any:
    return _read(builder, address, _SINGLES)


@primitive(layers.store, lambda address, vector: signature(types.none, _ADDRESS, vector))
def _store(context: Any, builder: Any, call: Any, address: Any, vector: Any) -> None:
    _write(builder, address, vector)


@primitive(layers.rectified, fixed(_LAYER, _LAYER))
def _rectified(context: Any, builder: Any, call: Any, layer: Any) -> Any:
    return _where_positive(context, builder, call, layer, layer)


@primitive(layers.where_positive, fixed(_LAYER, _LAYER, _LAYER))
def _where_positive(context: Any, builder: Any, call: Any, gate: Any, layer: Any) -> Any:
    return builder.select(builder.icmp_signed(">", gate, _SHORTS(None)), layer, _SHORTS(None))


@primitive(layers.dot, fixed(types.int64, _LAYER, _LAYER))
def _dot(context: Any, builder: Any, call: Any, first: Any, second: Any) -> Any:
    name = f"llvm.vector.reduce.add.v{WIDTH}i32"
    return builder.sext(
        _intrinsic(builder, name, ir.IntType(32), _products(builder, first, second)), ir.IntType(64)
    )


@primitive(layers.as_floats, fixed(_FLOATS, _LAYER))
def _as_floats(context: Any, builder: Any, call: Any, layer: Any) -> Any:
    return builder.sitofp(layer, _SINGLES)


@primitive(layers.as_layer, fixed(_LAYER, _FLOATS))
def _as_layer(context: Any, builder: Any, call: Any, floats: Any) -> Any:
    return builder.fptosi(floats, _SHORTS)


@primitive(layers.clipped, fixed(_FLOATS, _FLOATS, types.float32))
def _clipped(context: Any, builder: Any, call: Any, floats: Any, limit: Any) -> Any:
    for comparison, end in (("<", limit), (">", builder.fneg(limit))):
        ends = _spread(builder, end)
        floats = builder.select(builder.fcmp_ordered(comparison, floats, ends), floats, ends)
    return floats


@primitive(layers.total, fixed(types.float64, _FLOATS))
def _total(context: Any, builder: Any, call: Any, floats: Any) -> Any:
    while (half := floats.type.count // 2) > 0:
        floats = builder.fadd(
            *(_shuffled(builder, floats, range(first, first + half)) for first in (0, half))
        )
    return builder.fpext(builder.extract_element(floats, ir.IntType(32)(0)), ir.DoubleType())


@primitive(layers.add_as_integers, fixed(types.none, _ADDRESS, _FLOATS))
def _add_as_integers(context: Any, builder: Any, call: Any, address: Any, floats: Any) -> None:
    _write(
        builder, address, builder.add(_read(builder, address, _INTEGERS), builder.fptosi(floats, _INTEGERS))
    )


@primitive(layers.move_integers, fixed(types.none, _ADDRESS, _ADDRESS))
def _move_integers(context: Any, builder: Any, call: Any, target: Any, source: Any) -> None:
    _write(builder, target, builder.add(*(_read(builder, each, _INTEGERS) for each in (target, source))))
    _write(builder, source, _INTEGERS(None))


@primitive(layers.take_integers, fixed(_FLOATS, _ADDRESS))
def _take_integers(context: Any, builder: Any, call: Any, address: Any) -> Any:
    integers = _read(builder, address, _INTEGERS)
    _write(builder, address, _INTEGERS(None))
    return builder.sitofp(integers, _SINGLES)
