"""The compiled forms of the functions in `bits` and `memory`."""

from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import types
from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typing.templates import AbstractTemplate, infer_global, signature
from numba.extending import lower_builtin, models, register_model

from citadels_sim.jit import bits, memory
from citadels_sim.jit.native.structs import Struct, fail

Lowering = Callable[..., Any]
_INT, _BOOL = types.int64, types.boolean
_I64, _YES, _NO = ir.IntType(64), cgutils.true_bit, cgutils.false_bit


def primitive(function: Callable[..., Any], typer: Callable[..., Any]) -> Callable[[Lowering], Lowering]:
    """Compile calls of `function`, whose signature `typer` gives, as the decorated lowering says."""

    @infer_global(function)
    class Template(AbstractTemplate):
        def generic(self, arguments: Any, keywords: Any) -> Any:
            return None if keywords else typer(*arguments)

    def register(lowering: Lowering) -> Lowering:
        @lower_builtin(function, types.VarArg(types.Any))
        def lower(context: Any, builder: Any, call: Any, values: Any) -> Any:
            result = lowering(context, builder, call, *values)
            return context.get_dummy_value() if result is None else result

        return lowering

    return register


def fixed(result: Any, *parameters: Any) -> Callable[..., Any]:
    return lambda *arguments: signature(result, *parameters) if len(arguments) == len(parameters) else None


@primitive(bits.bit, fixed(_INT, _INT))
def _bit(context: Any, builder: Any, call: Any, member: Any) -> Any:
    return _shifted_one(context, builder, member)


@primitive(bits.below, fixed(_INT, _INT))
def _below(context: Any, builder: Any, call: Any, limit: Any) -> Any:
    return builder.sub(_shifted_one(context, builder, limit), _I64(1))


@primitive(bits.has, fixed(_BOOL, _INT, _INT))
def _has(context: Any, builder: Any, call: Any, mask: Any, member: Any) -> Any:
    return builder.icmp_signed("!=", builder.and_(mask, _shifted_one(context, builder, member)), _I64(0))


def _shifted_one(context: Any, builder: Any, places: Any) -> Any:
    if context.enable_boundscheck:
        with cgutils.if_unlikely(builder, builder.icmp_unsigned(">", places, _I64(bits.MAX_MEMBERS))):
            fail(context, builder, f"a set holds only the numbers from 0 to {bits.MAX_MEMBERS - 1}.")
    return builder.shl(_I64(1), places)


@primitive(bits.count, fixed(_INT, _INT))
def _count(context: Any, builder: Any, call: Any, mask: Any) -> Any:
    return builder.ctpop(mask)


@primitive(bits.several, fixed(_BOOL, _INT))
def _several(context: Any, builder: Any, call: Any, mask: Any) -> Any:
    return builder.icmp_signed("!=", _without_lowest(builder, mask), _I64(0))


@primitive(bits.lowest, fixed(_INT, _INT))
def _lowest(context: Any, builder: Any, call: Any, mask: Any) -> Any:
    return builder.cttz(mask, _NO)


@primitive(bits.highest, fixed(_INT, _INT))
def _highest(context: Any, builder: Any, call: Any, mask: Any) -> Any:
    return builder.sub(_I64(63), builder.ctlz(mask, _NO))


@primitive(bits.nth, fixed(_INT, _INT, _INT))
def _nth(context: Any, builder: Any, call: Any, mask: Any, place: Any) -> Any:
    if "+bmi2" in context.codegen().magic_tuple()[2]:
        kind = ir.FunctionType(_I64, [_I64, _I64])
        deposit = cgutils.get_or_insert_function(builder.module, kind, "llvm.x86.bmi.pdep.64")
        return builder.cttz(builder.call(deposit, [builder.shl(_I64(1), place), mask]), _NO)
    left = cgutils.alloca_once_value(builder, mask)
    with cgutils.for_range(builder, place):
        builder.store(_without_lowest(builder, builder.load(left)), left)
    return builder.cttz(builder.load(left), _NO)


def _without_lowest(builder: Any, mask: Any) -> Any:
    return builder.and_(mask, builder.sub(mask, _I64(1)))


@primitive(bits.only_if, fixed(_INT, _BOOL, _INT))
def _only_if(context: Any, builder: Any, call: Any, condition: Any, mask: Any) -> Any:
    return builder.and_(builder.sext(condition, _I64), mask)


class _Members(types.SimpleIteratorType):
    """An iterator that holds the members yet to come."""

    def __init__(self) -> None:
        super().__init__("members", _INT)


@register_model(_Members)
class _MembersModel(models.PrimitiveModel):
    def __init__(self, manager: Any, iterator: _Members) -> None:
        super().__init__(manager, iterator, _I64.as_pointer())


@primitive(bits.members, fixed(_Members(), _INT))
def _members(context: Any, builder: Any, call: Any, mask: Any) -> Any:
    return cgutils.alloca_once_value(builder, mask)


@lower_builtin("iternext", _Members)
@iternext_impl(RefType.UNTRACKED)
def _next_member(context: Any, builder: Any, call: Any, values: Any, result: Any) -> None:
    left = builder.load(values[0])
    is_valid = builder.icmp_signed("!=", left, _I64(0))
    result.set_valid(is_valid)
    with builder.if_then(is_valid):
        result.yield_(builder.cttz(left, _YES))
        builder.store(_without_lowest(builder, left), values[0])


@primitive(memory.rarely, fixed(_BOOL, _BOOL))
def _rarely(context: Any, builder: Any, call: Any, condition: Any) -> Any:
    # LLVM drops its own `expect` before it sees which branch tests it. So branch here, on a marker
    # that emits no code, and LLVM joins the caller's branch to this one.
    marker = builder.module.declare_intrinsic("llvm.sideeffect", fnty=ir.FunctionType(ir.VoidType(), []))
    with builder.if_then(condition, likely=False):
        builder.call(marker, [])
    return condition


@primitive(memory.at, lambda record_type, address: signature(record_type.instance_type, record_type, _INT))
def _at(context: Any, builder: Any, call: Any, record_type: Any, address: Any) -> Any:
    return builder.inttoptr(address, cgutils.voidptr_t)


@primitive(memory.address_of, lambda record: signature(_INT, record))
def _address_of(context: Any, builder: Any, call: Any, record: Any) -> Any:
    return builder.ptrtoint(record, _I64)


@primitive(memory.fetch, lambda array, place: signature(types.none, array, _INT))
def _fetch(context: Any, builder: Any, call: Any, array: Any, place: Any) -> None:
    item = builder.gep(context.make_array(call.args[0])(context, builder, array).data, [place])
    number = ir.IntType(32)
    kind = ir.FunctionType(ir.VoidType(), [cgutils.voidptr_t, number, number, number])
    for_reading, into_every_cache, as_data = number(0), number(3), number(1)
    prefetch = cgutils.get_or_insert_function(builder.module, kind, "llvm.prefetch.p0")
    builder.call(prefetch, [builder.bitcast(item, cgutils.voidptr_t), for_reading, into_every_cache, as_data])


@primitive(memory.atomic_add, fixed(_INT, _INT, _INT))
def _atomic_add(context: Any, builder: Any, call: Any, address: Any, amount: Any) -> Any:
    return builder.atomic_rmw("add", builder.inttoptr(address, _I64.as_pointer()), amount, "seq_cst")


@primitive(memory.atomic_read, fixed(_INT, _INT))
def _atomic_read(context: Any, builder: Any, call: Any, address: Any) -> Any:
    return builder.load_atomic(builder.inttoptr(address, _I64.as_pointer()), "acquire", 8)


@primitive(memory.clear, lambda record: signature(types.none, record))
def _clear(context: Any, builder: Any, call: Any, record: Any) -> None:
    cgutils.memset(builder, record, _I64(call.args[0].layout.itemsize), 0)


@primitive(memory.copy, lambda target, source: signature(types.none, target, target))
def _copy(context: Any, builder: Any, call: Any, target: Any, source: Any) -> None:
    cgutils.raw_memcpy(builder, target, source, _I64(call.args[0].layout.itemsize), 1)


@primitive(memory.swap, lambda one, other: signature(types.none, one, one))
def _swap(context: Any, builder: Any, call: Any, *records: Any) -> None:
    whole = ir.VectorType(ir.IntType(8), call.args[0].layout.itemsize).as_pointer()
    places = [builder.bitcast(each, whole) for each in records]
    contents = [builder.load(each, align=1) for each in places]
    for place, content in zip(places, reversed(contents), strict=True):
        builder.store(content, place, align=1)


def _row_and_number(row: Any, number: Any) -> Any:
    return signature(_INT, row, _INT) if len(row.layout.shape) == 1 and row.item.kind == "i" else None


def _load_lanes(builder: Any, row: Struct, pointer: Any) -> Any:
    lanes = ir.VectorType(ir.IntType(8 * row.item.itemsize), row.layout.shape[0])
    return builder.load(builder.bitcast(pointer, lanes.as_pointer()), align=row.item.itemsize)


@primitive(memory.largest, _row_and_number)
def _largest(context: Any, builder: Any, call: Any, row: Any, places: Any) -> Any:
    return _extreme(builder, _load_lanes(builder, call.args[0], row), places, "smax", 0)


@primitive(memory.smallest, _row_and_number)
def _smallest(context: Any, builder: Any, call: Any, row: Any, places: Any) -> Any:
    most = int(np.iinfo(call.args[0].item).max)
    return _extreme(builder, _load_lanes(builder, call.args[0], row), places, "umin", most)


def _extreme(builder: Any, lanes: Any, places: Any, which: str, of_none: int) -> Any:
    length, item = lanes.type.count, lanes.type.element
    chosen = builder.bitcast(builder.trunc(places, ir.IntType(length)), ir.VectorType(_YES.type, length))
    name = f"llvm.vector.reduce.{which}.v{length}i{item.width}"
    reduce = cgutils.get_or_insert_function(builder.module, ir.FunctionType(item, [lanes.type]), name)
    items = builder.select(chosen, lanes, lanes.type([of_none] * length))
    return builder.sext(builder.call(reduce, [items]), _I64)


@primitive(memory.places_of, _row_and_number)
def _places_of(context: Any, builder: Any, call: Any, row: Any, value: Any) -> Any:
    return _places_where(builder, _load_lanes(builder, call.args[0], row), "==", value)


@primitive(memory.places_below, _row_and_number)
def _places_below(context: Any, builder: Any, call: Any, row: Any, limit: Any) -> Any:
    return _places_where(builder, _load_lanes(builder, call.args[0], row), "<", limit)


def _places_where(builder: Any, lanes: Any, comparison: str, value: Any) -> Any:
    values = lanes.type(None)
    for lane in range(lanes.type.count):
        values = builder.insert_element(values, builder.trunc(value, lanes.type.element), _I64(lane))
    places = builder.icmp_signed(comparison, lanes, values)
    return builder.zext(builder.bitcast(places, ir.IntType(lanes.type.count)), _I64)
