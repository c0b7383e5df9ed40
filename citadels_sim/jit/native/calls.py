"""Calls from one entry to another, by address.

Numba's functions give their result and their exception through memory, which the caller has to wait
for. So each entry also gets a trampoline: the same function, which answers in registers.
"""

from typing import Any

from llvmlite import binding, ir
from numba import types
from numba.core import cgutils
from numba.core.typing.templates import signature

from citadels_sim.jit import memory
from citadels_sim.jit.native.primitives import primitive
from citadels_sim.jit.native.structs import Struct

_I64 = ir.IntType(64)
_RESULT, _STATUS, _EXCEPTION = range(3)
# The caller saves its few live registers, so that a script need save none. LLVM has had that convention since 19.
_HAS_CONVENTION = binding.get_process_triple().startswith(("x86_64", "aarch64", "arm64"))
_CONVENTION = "preserve_nonecc" if _HAS_CONVENTION and binding.llvm_version_info >= (19,) else ""


def trampoline_name(function_name: str) -> str:
    return f"trampoline{function_name}"


def _trampoline_type(exception: Any, arguments: Any) -> Any:
    answer = ir.LiteralStructType([_I64, ir.IntType(32), exception.type.pointee])
    return ir.FunctionType(answer, [each.type for each in arguments])


def add_trampoline(function: Any) -> None:
    """Write the trampoline of one of Numba's functions into that function's module."""
    result, exception, *arguments = function.args
    trampoline = ir.Function(
        function.module, _trampoline_type(exception, arguments), trampoline_name(function.name)
    )
    trampoline.calling_convention = _CONVENTION
    builder = ir.IRBuilder(trampoline.append_basic_block())
    result, exception = builder.alloca(result.type.pointee), builder.alloca(exception.type.pointee)
    is_number = isinstance(result.type.pointee, ir.IntType)
    # The others, such as a play loop, are large and run long.
    inlining = ["alwaysinline"] if is_number else []
    status = builder.call(function, [result, exception, *trampoline.args], attrs=inlining)
    number = builder.zext(builder.load(result), _I64) if is_number else _I64(0)
    builder.ret(cgutils.make_anonymous_struct(builder, [number, status, builder.load(exception)]))


def _call_signature(*arguments: Any) -> Any:
    return signature(types.int64, *(each if isinstance(each, Struct) else types.int64 for each in arguments))


@primitive(memory.call, _call_signature)
def _call(context: Any, builder: Any, call: Any, address: Any, *arguments: Any) -> Any:
    exception = context.call_conv._get_excinfo_argument(builder.function)
    trampoline = builder.inttoptr(address, _trampoline_type(exception, arguments).as_pointer())
    answer = builder.call(trampoline, arguments, cconv=_CONVENTION)
    status = builder.extract_value(answer, _STATUS)
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", status, status.type(0))):
        builder.store(builder.extract_value(answer, _EXCEPTION), exception)
        builder.ret(status)
    return builder.extract_value(answer, _RESULT)


@primitive(memory.call_foreign, _call_signature)
def _call_foreign(context: Any, builder: Any, call: Any, address: Any, *arguments: Any) -> Any:
    convention, parameters = context.call_conv, call.args[1:]
    function = builder.inttoptr(address, convention.get_function_type(types.int64, parameters).as_pointer())
    result, exception = cgutils.alloca_once(builder, _I64), convention._get_excinfo_argument(builder.function)
    # A `try` in the callee would take whatever lies in the slot for an exception.
    builder.store(exception.type.pointee(None), exception)
    status = builder.call(function, [result, exception, *arguments])
    with cgutils.if_unlikely(builder, builder.icmp_signed("!=", status, status.type(0))):
        builder.ret(status)  # the callee has written its exception where our own caller looks for one
    return builder.load(result)


@primitive(memory.call_plain, _call_signature)
def _call_plain(context: Any, builder: Any, call: Any, address: Any, *arguments: Any) -> Any:
    function = ir.FunctionType(_I64, [each.type for each in arguments])
    return builder.call(builder.inttoptr(address, function.as_pointer()), arguments)
