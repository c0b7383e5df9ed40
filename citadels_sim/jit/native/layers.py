"""Compiles the functions in `jit.layers`. LLVM splits each vector among the registers that the processor has."""

import operator
from typing import Any

from llvmlite import ir
from numba import types
from numba.core.typing.templates import signature
from numba.extending import lower_builtin, models, register_model, type_callable

from citadels_sim.jit import layers
from citadels_sim.jit.layers import WIDTH
from citadels_sim.jit.native.primitives import fixed, primitive

_FLOATS, _INTEGERS = ir.VectorType(ir.FloatType(), WIDTH), ir.VectorType(ir.IntType(32), WIDTH)
_ADDRESS = types.int64


class _LayerType(types.Type):
    def __init__(self) -> None:
        super().__init__("Layer")


_LAYER = _LayerType()
register_model(_LayerType)(lambda manager, layer: models.PrimitiveModel(manager, layer, _FLOATS))


@type_callable(operator.add)
@type_callable(operator.iadd)
@type_callable(operator.mul)
def _arithmetic(context: Any) -> Any:
    return lambda first, second: _LAYER if first == _LAYER else None


@lower_builtin(operator.add, _LAYER, _LAYER)
@lower_builtin(operator.iadd, _LAYER, _LAYER)
def _add(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.fadd(*values)


@lower_builtin(operator.mul, _LAYER, _LAYER)
def _multiply(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return builder.fmul(*values)


@lower_builtin(operator.mul, _LAYER, types.Float)
def _scale(context: Any, builder: Any, call: Any, values: Any) -> Any:
    factor = context.cast(builder, values[1], call.args[1], types.float32)
    first_lane = builder.insert_element(_FLOATS(None), factor, ir.IntType(32)(0))
    return builder.fmul(values[0], _lanes(builder, first_lane, [0] * WIDTH))


def _lanes(builder: Any, vector: Any, order: Any) -> Any:
    return builder.shuffle_vector(vector, vector, ir.VectorType(ir.IntType(32), len(order))(list(order)))


def _read(builder: Any, address: Any, kind: Any) -> Any:
    return builder.load(builder.inttoptr(address, kind.as_pointer()), align=4)


def _write(builder: Any, address: Any, vector: Any) -> None:
    builder.store(vector, builder.inttoptr(address, vector.type.as_pointer()), align=4)


@primitive(layers.zeros, lambda: signature(_LAYER))
def _zeros(context: Any, builder: Any, call: Any) -> Any:
    return _FLOATS(None)


@primitive(layers.load, fixed(_LAYER, _ADDRESS))
def _load(context: Any, builder: Any, call: Any, address: Any) -> Any:
    return _read(builder, address, _FLOATS)


@primitive(layers.store, fixed(types.none, _ADDRESS, _LAYER))
def _store(context: Any, builder: Any, call: Any, address: Any, layer: Any) -> None:
    _write(builder, address, layer)


@primitive(layers.where_positive, fixed(_LAYER, _LAYER, _LAYER))
def _where_positive(context: Any, builder: Any, call: Any, gate: Any, layer: Any) -> Any:
    return builder.select(builder.fcmp_ordered(">", gate, _FLOATS(None)), layer, _FLOATS(None))


@primitive(layers.total, fixed(types.float64, _LAYER))
def _total(context: Any, builder: Any, call: Any, layer: Any) -> Any:
    while (half := layer.type.count // 2) > 0:
        layer = builder.fadd(*(_lanes(builder, layer, range(first, first + half)) for first in (0, half)))
    return builder.fpext(builder.extract_element(layer, ir.IntType(32)(0)), ir.DoubleType())


@primitive(layers.add_as_integers, fixed(types.none, _ADDRESS, _LAYER))
def _add_as_integers(context: Any, builder: Any, call: Any, address: Any, layer: Any) -> None:
    _write(
        builder, address, builder.add(_read(builder, address, _INTEGERS), builder.fptosi(layer, _INTEGERS))
    )


@primitive(layers.move_integers, fixed(types.none, _ADDRESS, _ADDRESS))
def _move_integers(context: Any, builder: Any, call: Any, target: Any, source: Any) -> None:
    _write(builder, target, builder.add(*(_read(builder, each, _INTEGERS) for each in (target, source))))
    _write(builder, source, _INTEGERS(None))


@primitive(layers.take_integers, fixed(_LAYER, _ADDRESS))
def _take_integers(context: Any, builder: Any, call: Any, address: Any) -> Any:
    integers = _read(builder, address, _INTEGERS)
    _write(builder, address, _INTEGERS(None))
    return builder.sitofp(integers, _FLOATS)
