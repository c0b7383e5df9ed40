"""The lowering of a user's kernel, which adds checks and gives each failure the line that it comes from.

Indexes, narrow fields and divisions are checked where they are lowered. This file adds the checks of arithmetic and
of loops, and calls the guards.
"""

import operator
from collections import defaultdict
from typing import Any

from llvmlite import ir as llvm
from numba import types
from numba.core import callconv, cgutils, ir, lowering
from numba.core.analysis import compute_cfg_from_blocks
from numba.core.compiler_machinery import register_pass
from numba.core.cpu import CPUContext
from numba.core.typed_passes import NativeLowering

from citadels_sim.jit import bits
from citadels_sim.jit.checks import MOST_TURNS, FailedCheckError, Guard
from citadels_sim.jit.native.structs import fail

_I64, _DOUBLE = llvm.IntType(64), llvm.DoubleType()
_WITH_OVERFLOW = {
    operator.add: "sadd_with_overflow",
    operator.sub: "ssub_with_overflow",
    operator.mul: "smul_with_overflow",
}
_TOO_LARGE = "a whole number here is too large for 64 bits."
_WORDING = {
    ZeroDivisionError: "this divides by zero.",
    IndexError: "an index is outside its tuple or array.",
}


class _CallConvention(callconv.CPUCallConv):
    """Numba raises every error through this object, so it can turn each into a failed check."""

    @property
    def lower(self) -> Any:
        return self.context.lower

    def _is_ours(self, builder: Any) -> bool:
        """Numba compiles its own helpers, and the wrapper for Python, in the same context."""
        return builder is self.lower.builder

    def set_static_user_exc(
        self, builder: Any, exc: Any, exc_args: Any = None, loc: Any = None, func_name: Any = None
    ) -> None:
        if self._is_ours(builder):
            exc_args = self._problem(exc, exc_args or ()), self.lower.fingerprint, self.lower.line
            exc, loc = FailedCheckError, None
        super().set_static_user_exc(builder, exc, exc_args, loc, func_name)

    def _problem(self, kind: Any, arguments: Any) -> str:
        text = " ".join(map(str, arguments))
        if kind is FailedCheckError:
            return text
        if kind in _WORDING and not isinstance(self.lower.statement, ir.StaticRaise):
            return _WORDING[kind]
        return f"{kind.__name__}: {text}".rstrip(": .") + "."

    def return_status_propagate(self, builder: Any, status: Any) -> None:
        if self._is_ours(builder) and not self.lower.is_calling_a_kernel:
            fail(self.context, builder, "a function cannot take the values that it is given here.")
        else:
            super().return_status_propagate(builder, status)


class _Context(CPUContext):
    enable_boundscheck = property(
        lambda self: True, lambda self, wanted: None
    )  # whatever NUMBA_BOUNDSCHECK says
    call_conv = property(_CallConvention)


class _Lower(lowering.Lower):
    def init(self) -> None:
        super().init()
        function = self.func_ir.func_id.func
        self.fingerprint, self._guard_of_exits = function.fingerprint, function.guard_of_exits
        self._first_line, self.line = function.__code__.co_firstlineno, 0
        self.statement, self.is_calling_a_kernel = None, False
        self.context.__class__, self.context.lower = _Context, self  # the context is this function's own copy
        self.context.error_model = callconv.create_error_model("python", self.context)
        self._loops = compute_cfg_from_blocks(self.func_ir.blocks).loops()
        self._labels = {id(block): label for label, block in self.blocks.items()}
        self._turns: dict[int, Any] = defaultdict(lambda: cgutils.alloca_once(self.builder, _I64))

    def _fail_if(self, condition: Any, problem: str) -> None:
        with cgutils.if_unlikely(self.builder, condition):
            fail(self.context, self.builder, problem)

    def _value(self, variable: Any, kind: Any) -> Any:
        return self.context.cast(self.builder, self.loadvar(variable.name), self.typeof(variable.name), kind)

    def pre_block(self, block: Any) -> None:
        super().pre_block(block)
        self._label = label = self._labels[id(block)]
        if loop := self._loops.get(label):
            lines = (statement.loc.line for each in loop.body for statement in self.blocks[each].body)
            self.line = min((line - self._first_line for line in lines if line > self._first_line), default=0)
            turns = self.builder.add(self.builder.load(self._turns[label]), _I64(1))
            self.builder.store(turns, self._turns[label])
            self._fail_if(
                self.builder.icmp_unsigned(">", turns, _I64(MOST_TURNS)),
                f"this loop does not end: it is still going after {MOST_TURNS:,} turns.",
            )

    def lower_inst(self, statement: Any) -> None:
        self.statement, self.line = statement, statement.loc.line - self._first_line
        if statement.is_terminator:
            for header, loop in self._loops.items():
                if self._label in loop.entries:
                    self.builder.store(_I64(0), self._turns[header])
        if isinstance(statement, ir.Return) and self._guard_of_exits:
            self._ask(self._guard_of_exits, self.fndesc.argtypes, self.fnargs)
        if isinstance(statement, ir.SetAttr | ir.SetItem | ir.StaticSetItem):
            self._check_conversion(statement.value, self.fndesc.calltypes[statement].args[-1])
        super().lower_inst(statement)

    def _check_conversion(self, variable: Any, wanted: Any) -> None:
        if wanted == types.int64 and isinstance(self.typeof(variable.name), types.Float):
            self._check_size(self._value(variable, types.float64))

    def _check_size(self, real: Any) -> None:
        size = self.builder.call(self.module.declare_intrinsic("llvm.fabs", [_DOUBLE]), [real])
        self._fail_if(self.builder.fcmp_unordered(">=", size, _DOUBLE(2.0**63)), _TOO_LARGE)

    def lower_binop(self, result_type: Any, expression: Any, operation: Any) -> Any:
        call, builder = self.fndesc.calltypes[expression], self.builder
        if call.return_type != types.int64 or not all(isinstance(each, types.Integer) for each in call.args):
            return super().lower_binop(result_type, expression, operation)
        left, right = (self._value(each, types.int64) for each in (expression.lhs, expression.rhs))
        if operation in _WITH_OVERFLOW:
            outcome = getattr(builder, _WITH_OVERFLOW[operation])(left, right)
            self._fail_if(builder.extract_value(outcome, 1), _TOO_LARGE)
            return self.context.cast(builder, builder.extract_value(outcome, 0), types.int64, result_type)
        if operation in (operator.lshift, operator.rshift):
            self._fail_if(builder.icmp_unsigned(">", right, _I64(63)), "a shift must be by 0 to 63 places.")
        if operation is operator.pow:
            self._fail_if(builder.icmp_signed("<", right, _I64(0)), "for a negative power, use a float.")
            power = self.module.declare_intrinsic("llvm.pow", [_DOUBLE])
            self._check_size(builder.call(power, [builder.sitofp(each, _DOUBLE) for each in (left, right)]))
        return super().lower_binop(result_type, expression, operation)

    def lower_call(self, result_type: Any, expression: Any) -> Any:
        callee, call = self.typeof(expression.func.name), self.fndesc.calltypes[expression]
        function = getattr(callee, "typing_key", None)
        kernel = getattr(getattr(callee, "templates", [None])[0], "kernel", None)
        if function in (int, round) and expression.args:
            self._check_conversion(expression.args[0], call.return_type)
        if function is bits.lowest:
            is_empty = self.builder.icmp_signed("==", self._value(expression.args[0], types.int64), _I64(0))
            self._fail_if(is_empty, "`lowest` needs a set that is not empty.")
        if kernel and kernel.guard_of_calls:
            values = self.fold_call_args(callee, call, expression.args, expression.vararg, expression.kws)
            self._ask(kernel.guard_of_calls, call.args, values)
        self.is_calling_a_kernel = kernel is not None
        result = super().lower_call(result_type, expression)
        self.is_calling_a_kernel = False
        return result

    def _ask(self, guard: Guard, kinds: Any, values: Any) -> None:
        callee = guard.kernel._numba_type_
        call = callee.get_call_type(self.context.typing_context, tuple(kinds), {})
        answer = self.context.get_function(callee, call)(self.builder, values)
        found = self.context.cast(self.builder, answer, call.return_type, types.int64)
        for number, problem in enumerate(guard.problems, 1):
            self._fail_if(self.builder.icmp_signed("==", found, _I64(number)), problem)


@register_pass(mutates_CFG=True, analysis_only=False)
class CheckedLowering(NativeLowering):
    _name = "citadels_sim_checked_lowering"
    lowering_class = _Lower
