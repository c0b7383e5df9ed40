"""Records and rows as Numba sees them: a bare pointer, and offsets known when compiling.

Numba's own record type builds an array descriptor for each row and wraps negative indices round.
This one compiles and runs faster, and with bounds checks on it refuses a negative index.
"""

import operator
from functools import cache
from typing import Any

import numba
import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.boxing import unbox_record
from numba.core.typing.templates import AbstractTemplate, AttributeTemplate, infer_global, signature
from numba.extending import (
    infer_getattr,
    lower_builtin,
    lower_getattr_generic,
    lower_setattr_generic,
    models,
    register_model,
    unbox,
)

from citadels_sim.jit.checks import FailedCheckError
from citadels_sim.jit.digests import digest


class Struct(types.Type):
    """A pointer to a record, or to a row if the dtype has a shape."""

    def __init__(self, dtype: np.dtype[Any]) -> None:
        self.layout = dtype
        super().__init__(f"Struct_{digest(dtype.base.descr, dtype.shape)[:12]}")

    def field(self, name: str) -> tuple[np.dtype[Any], int] | None:
        found = self.layout.fields.get(name) if self.layout.fields else None
        return None if found is None else (found[0], found[1])

    @property
    def item(self) -> np.dtype[Any]:
        return np.dtype((self.layout.base, self.layout.shape[1:]))


@register_model(Struct)
class _StructModel(models.PrimitiveModel):
    def __init__(self, manager: Any, struct: Struct) -> None:
        super().__init__(manager, struct, cgutils.voidptr_t)


unbox(Struct)(unbox_record)


@cache
def value_type(dtype: np.dtype[Any]) -> Any:
    """The type that a kernel gets when it reads a field of this dtype."""
    if dtype.names or dtype.shape:
        return Struct(dtype)
    return types.int64 if dtype.kind == "i" else numba.from_dtype(dtype)


def _pointer(context: Any, builder: Any, base: Any, offset: Any, dtype: np.dtype[Any]) -> Any:
    pointer = builder.gep(base, [offset], inbounds=True)
    if isinstance(value_type(dtype), Struct):
        return pointer
    return builder.bitcast(pointer, context.get_data_type(numba.from_dtype(dtype)).as_pointer())


def _label(builder: Any, access: Any, name: str) -> None:
    """Tell LLVM that places with different names never overlap, so a write need not cost a new read."""
    module = builder.module
    kind = module.add_metadata([name, module.add_metadata(["records"]), _int64(0)])
    access.set_metadata("tbaa", module.add_metadata([kind, kind, _int64(0)]))


def _load(context: Any, builder: Any, base: Any, offset: Any, dtype: np.dtype[Any], name: str) -> Any:
    pointer = _pointer(context, builder, base, offset, dtype)
    if isinstance(value_type(dtype), Struct):
        return pointer
    stored, data = numba.from_dtype(dtype), builder.load(pointer)
    _label(builder, data, name)
    value = context.data_model_manager[stored].from_data(builder, data)
    return context.cast(builder, value, stored, value_type(dtype))


def _store(
    context: Any, builder: Any, base: Any, offset: Any, dtype: np.dtype[Any], name: str, value: Any
) -> None:
    stored = numba.from_dtype(dtype)
    narrowed = context.cast(builder, value, value_type(dtype), stored)
    if context.enable_boundscheck and dtype.kind == "i" and stored != types.int64:
        widened = context.cast(builder, narrowed, stored, types.int64)
        with cgutils.if_unlikely(builder, builder.icmp_signed("!=", widened, value)):
            limits = f"{np.iinfo(dtype).min:,} to {np.iinfo(dtype).max:,}"
            fail(context, builder, f"a number does not fit its field, which holds {limits}.")
    data = context.get_value_as_data(builder, stored, narrowed)
    _label(builder, builder.store(data, _pointer(context, builder, base, offset, dtype)), name)


def fail(context: Any, builder: Any, problem: str) -> None:
    """Raise an error. The lowering of a user's kernel adds its line."""
    context.call_conv.return_user_exc(builder, FailedCheckError, (problem,))


def _int64(number: int) -> Any:
    return ir.Constant(ir.IntType(64), number)


@infer_getattr
class _Fields(AttributeTemplate):
    key = Struct

    def generic_resolve(self, struct: Struct, name: str) -> Any:
        field = struct.field(name)
        return None if field is None else value_type(field[0])


@lower_getattr_generic(Struct)
def _get_field(context: Any, builder: Any, struct: Any, base: Any, name: str) -> Any:
    dtype, offset = struct.field(name)
    return _load(context, builder, base, _int64(offset), dtype, name)


@lower_setattr_generic(Struct)
def _set_field(context: Any, builder: Any, call: Any, values: Any, name: str) -> None:
    dtype, offset = call.args[0].field(name)
    value = context.cast(builder, values[1], call.args[1], value_type(dtype))
    _store(context, builder, values[0], _int64(offset), dtype, name, value)


def _is_row_and_index(arguments: Any) -> bool:
    row, index = arguments[:2]
    return isinstance(row, Struct) and bool(row.layout.shape) and isinstance(index, types.Integer)


@infer_global(operator.getitem)
class _GetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        if not _is_row_and_index(arguments):
            return None
        return signature(value_type(arguments[0].item), arguments[0], types.int64)


@infer_global(operator.setitem)
class _SetItem(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        if not _is_row_and_index(arguments):
            return None
        return signature(types.none, arguments[0], types.int64, value_type(arguments[0].item))


@infer_global(len)
class _Length(AbstractTemplate):
    def generic(self, arguments: Any, keywords: Any) -> Any:
        is_row = len(arguments) == 1 and isinstance(arguments[0], Struct) and arguments[0].layout.shape
        return signature(types.int64, *arguments) if is_row else None


@lower_builtin(len, Struct)
def _length(context: Any, builder: Any, call: Any, values: Any) -> Any:
    return _int64(call.args[0].layout.shape[0])


def _item_offset(context: Any, builder: Any, row: Struct, index: Any) -> Any:
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">=", index, _int64(row.layout.shape[0]))):
            length = row.layout.shape[0]
            fail(
                context,
                builder,
                f"an index is outside its row of {length}, which runs from 0 to {length - 1}.",
            )
    return builder.mul(index, _int64(row.item.itemsize), flags=["nsw"])


@lower_builtin(operator.getitem, Struct, types.int64)
def _get_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    row = call.args[0]
    offset = _item_offset(context, builder, row, values[1])
    return _load(context, builder, values[0], offset, row.item, row.name)


@lower_builtin(operator.setitem, Struct, types.int64, types.Any)
def _set_item(context: Any, builder: Any, call: Any, values: Any) -> Any:
    row = call.args[0]
    offset = _item_offset(context, builder, row, values[1])
    _store(context, builder, values[0], offset, row.item, row.name, values[2])
    return context.get_dummy_value()
