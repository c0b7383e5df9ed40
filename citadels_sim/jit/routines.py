"""Routines: plain functions on integers and records, which this module compiles to flows.

They are written like kernels, with `if`, `while`, `for` over a `range` or `members`, and calls of one another.
Nothing in them is checked, and `//` and `%` round toward zero. A few records are *ambient*: every routine may name them
as if they were globals, and they are passed along with each call. An exported routine has them as parameters, or
assigns them.
"""

import ast
import builtins
import inspect
import sys
from collections import ChainMap
from collections.abc import Callable, Mapping
from functools import cache
from types import FunctionType
from typing import Any, NamedTuple, TypeVar, cast

import numpy as np

from citadels_sim.jit import bits, memory
from citadels_sim.jit.flows import Block, Flow, Operand, Variable
from citadels_sim.jit.records import Record

F = TypeVar("F", bound=Callable[..., Any])

OPERATORS: dict[type, str] = {
    **{ast.Add: "+", ast.Sub: "-", ast.Mult: "*", ast.FloorDiv: "//", ast.Mod: "%"},
    **{ast.BitAnd: "&", ast.BitOr: "|", ast.BitXor: "^", ast.LShift: "<<", ast.RShift: ">>"},
    **{ast.Eq: "==", ast.NotEq: "!=", ast.Lt: "<", ast.LtE: "<=", ast.Gt: ">", ast.GtE: ">="},
}


def seldom(function: F) -> F:
    """Mark a routine that is never to be inlined."""
    vars(function)["is_inlined"] = False
    return function


def inlined(function: F) -> F:
    vars(function)["is_inlined"] = True
    return function


def reserve(record: Any) -> Any:
    """Return a record on the stack, which is not cleared."""
    raise TypeError("only a routine has a stack")


def name_of(routine: Callable[..., Any]) -> str:
    return f"{routine.__module__.rpartition('.')[2]}.{routine.__name__}"


class _Place(NamedTuple):
    """A record, a row or a number in memory."""

    address: Operand
    dtype: np.dtype[Any]
    name: str = ""


@cache
def _definitions(module: str) -> dict[str, ast.FunctionDef]:
    tree = ast.parse(inspect.getsource(sys.modules[module]))
    return {each.name: each for each in tree.body if isinstance(each, ast.FunctionDef)}


class Library:
    """The flows of some routines, and of all those that they call."""

    def __init__(self, ambient: Mapping[str, type[Record]], names: dict[str, object]) -> None:
        """`names` take the place of the routines' globals."""
        self.ambient, self.names = ambient, names
        self.flows: dict[str, Flow] = {}

    def add(self, routine: Callable[..., Any], is_exported: bool = False) -> str:
        """Return the name of its flow."""
        if (name := name_of(routine)) not in self.flows:
            self.flows[name] = Flow(name, [])
            self.flows[name].is_exported = is_exported
            _Compiler(self, routine, self.flows[name]).run()
        return name


class _Compiler:
    def __init__(self, library: Library, routine: Any, flow: Flow) -> None:
        self._library, self._routine, self._flow = library, routine, flow
        self._variables = {name: Variable() for name in library.ambient}
        self._records: dict[str, np.dtype[Any]] = {name: each.dtype for name, each in library.ambient.items()}
        self._loops: list[tuple[Block, Block]] = []

    def run(self) -> None:
        flow, tree = self._flow, _definitions(self._routine.__module__)[self._routine.__name__]
        flow.is_inlined = vars(self._routine).get("is_inlined")
        flow.parameters = [] if flow.is_exported else list(self._variables.values())
        for each in tree.args.args:
            flow.parameters.append(self._variables.setdefault(each.arg, Variable()))
            declared = self._global(each.annotation.id) if isinstance(each.annotation, ast.Name) else None
            if isinstance(declared, type) and issubclass(declared, Record):
                self._records[each.arg] = declared.dtype
        self._run_all(tree.body)

    def _global(self, name: str) -> Any:
        return ChainMap(self._library.names, self._routine.__globals__, vars(builtins))[name]

    def _run_all(self, statements: list[ast.stmt]) -> None:
        for each in statements:
            if self._flow.block.is_reachable:
                self._statement(each)

    def _statement(self, node: ast.stmt) -> None:
        flow = self._flow
        match node:
            case ast.Assign(targets=[ast.Tuple(elts=targets)], value=ast.Tuple(elts=sources)):
                found = [self._kept(self._value(each)) for each in sources]
                for target, value in zip(targets, found, strict=True):
                    self._assign(target, value)
            case ast.Assign(targets=targets, value=source):
                value = self._value(source)
                for target in targets:
                    self._assign(target, value)
            case ast.AugAssign(target=target, op=operator, value=source):
                self._assign(target, self._value(ast.BinOp(target, operator, source)))
            case ast.Expr(value=ast.Call() as call):
                self._value(call)
            case ast.Return(value=source):
                flow.leave(self._number(source) if source else 0)
            case ast.If(test=test, body=body, orelse=others):
                flow.go_on_if(self._number(test), otherwise := Block())
                self._run_all(body)
                flow.jump(after := Block())
                flow.block = otherwise
                self._run_all(others)
                flow.go_on_in(after)
            case ast.While(test=test, body=body):
                flow.go_on_in(top := Block())
                flow.go_on_if(self._number(test), after := Block())
                self._loop(body, top, after)
            case ast.For(target=target, iter=ast.Call(func=ast.Name(id=over), args=arguments), body=body):
                self._for(target, over, [self._kept(self._number(each)) for each in arguments], body)
            case ast.Break() | ast.Continue():
                flow.jump(self._loops[-1][isinstance(node, ast.Break)])
            case _:
                assert isinstance(node, ast.Expr), f"a routine cannot have: {ast.unparse(node)}"

    def _for(self, target: ast.expr, over: str, bounds: list[Operand], body: list[ast.stmt]) -> None:
        flow, left, top, after = self._flow, Variable(), Block(), Block()
        flow.assign(left, bounds[0] if over == "members" or bounds[1:] else 0)
        flow.go_on_in(top)
        if over == "members":
            flow.go_on_if(left, after)
            self._assign(target, flow.compute("lowest", left))
            flow.assign(left, flow.compute("&", left, flow.compute("-", left, 1)))
        else:
            flow.go_on_if(flow.compute("<", left, bounds[-1]), after)
            self._assign(target, left)
            flow.assign(left, flow.compute("+", left, 1))
        self._loop(body, top, after)

    def _loop(self, body: list[ast.stmt], top: Block, after: Block) -> None:
        self._loops.append((top, after))
        self._run_all(body)
        self._loops.pop()
        self._flow.jump(top)
        self._flow.block = after

    def _kept(self, value: Any) -> Any:
        return self._flow.compute("copy", value) if isinstance(value, Variable) else value

    def _assign(self, target: ast.expr, value: Any) -> None:
        if not isinstance(target, ast.Name):
            place = self._expression(target)
            self._flow.do("store", place.address, value, detail=(place.dtype.itemsize, place.name))
            return
        if isinstance(value, _Place):
            self._records[target.id], value = value.dtype, value.address
        self._flow.assign(self._variables.setdefault(target.id, Variable()), value)

    def _value(self, node: ast.expr) -> Any:
        found = self._expression(node)
        if isinstance(found, _Place) and not found.dtype.names and not found.dtype.shape:
            return self._flow.compute("load", found.address, detail=(found.dtype.itemsize, found.name))
        return int(found) if isinstance(found, int) else found

    def _number(self, node: ast.expr) -> Operand:
        found: Operand | _Place = self._value(node)
        return found.address if isinstance(found, _Place) else found

    def _expression(self, node: ast.expr) -> Any:
        compute = self._flow.compute
        match node:
            case ast.Constant(value=value):
                return value
            case ast.Name(id=name) if name in self._records:
                return _Place(self._variables[name], self._records[name])
            case ast.Name(id=name):
                return self._variables.get(name) or self._global(name)
            case ast.Attribute(value=source, attr=name):
                if not isinstance(owner := self._expression(source), _Place):
                    return getattr(owner, name)
                dtype, offset, *_ = cast(Any, owner.dtype.fields)[name]
                return _Place(compute("+", owner.address, offset), dtype, name)
            case ast.Subscript(value=source, slice=index):
                row = self._expression(source)
                item = np.dtype((row.dtype.base, row.dtype.shape[1:]))
                gap = compute("*", self._number(index), item.itemsize)
                return _Place(compute("+", row.address, gap), item, row.name)
            case ast.BinOp(left=left, op=operator, right=right):
                return compute(OPERATORS[type(operator)], self._number(left), self._number(right))
            case ast.UnaryOp(op=operator, operand=source):
                sign, base = {ast.Not: ("==", 0), ast.USub: ("-", 0), ast.Invert: ("^", -1)}[type(operator)]
                return compute(sign, base, self._number(source))
            case ast.Compare(left=left, ops=operators, comparators=others):
                sides, result = [self._number(each) for each in (left, *others)], None
                for comparison, *pair in zip(operators, sides, sides[1:], strict=False):
                    holds = compute(OPERATORS[type(comparison)], *pair)
                    result = holds if result is None else compute("&", result, holds)
                return result
            case ast.BoolOp(op=connective, values=[first, *others]):
                rest = others[0] if len(others) == 1 else ast.BoolOp(connective, others)
                known = self._number(first)
                return self._either(
                    known, *((rest, known) if isinstance(connective, ast.And) else (known, rest))
                )
            case ast.IfExp(test=test, body=yes, orelse=no):
                return self._either(self._number(test), yes, no)
            case ast.Call(func=function, args=arguments):
                return self._call(self._expression(function), arguments)
        raise AssertionError(f"a routine cannot have: {ast.unparse(node)}")

    def _either(self, condition: Operand, *sides: ast.expr | Operand) -> Operand:
        def evaluated(side: ast.expr | Operand) -> Operand:
            return self._number(side) if isinstance(side, ast.expr) else side

        if isinstance(condition, int):
            return evaluated(sides[not condition])
        flow, result, blocks, after = self._flow, Variable(), (Block(), Block()), Block()
        flow.branch(condition, *blocks)
        for flow.block, side in zip(blocks, sides, strict=True):
            flow.assign(result, evaluated(side))
            flow.jump(after)
        flow.block = after
        return result

    def _call(self, function: Any, arguments: list[ast.expr]) -> Any:
        compute = self._flow.compute
        values = list(map(self._expression if function is memory.address_of else self._value, arguments))
        operands = [each.address if isinstance(each, _Place) else each for each in values]
        if function in (min, max):
            return compute("select", compute("<" if function is min else ">", *operands), *operands)
        if function in (int, memory.address_of):
            return operands[0]
        if function is memory.at:
            return _Place(operands[1], values[0].dtype)
        if function is reserve:
            return _Place(compute("reserve", values[0].dtype.itemsize), values[0].dtype)
        if function in (memory.clear, memory.copy):
            return self._flow.do("move" if values[1:] else "clear", *operands, values[0].dtype.itemsize)
        if function is memory.places_of:
            return compute(
                "places_of", *operands, detail=(values[0].dtype.base.itemsize, *values[0].dtype.shape)
            )
        if function is memory.call_plain:
            return compute("call_address", *operands)
        if function in (bits.count, bits.lowest, memory.select):
            return compute(function.__name__, *operands)
        assert isinstance(function, FunctionType), f"a routine cannot call {function}"
        ambient = (self._variables[name] for name in self._library.ambient)
        return compute("call", *ambient, *operands, detail=self._library.add(function))
