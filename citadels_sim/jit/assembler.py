"""Flows as LLVM's text, and `Program`, which compiles that text when one of its functions is first needed."""

from collections.abc import Iterable, Iterator
from functools import cached_property
from itertools import count
from typing import Any

from citadels_sim.jit.compile_watch import blaming_a_newer_numba
from citadels_sim.jit.digests import digest
from citadels_sim.jit.flows import Block, Flow, Instruction, Operand, Variable
from citadels_sim.jit.records import Address

_ARITHMETIC = {
    **{"+": "add", "-": "sub", "*": "mul", "//": "sdiv", "%": "srem"},
    **{"&": "and", "|": "or", "^": "xor", "<<": "shl", ">>": "ashr"},
}
_COMPARISONS = {"==": "eq", "!=": "ne", "<": "slt", "<=": "sle", ">": "sgt", ">=": "sge"}
_INLINING = {None: "", True: "alwaysinline", False: "noinline"}
_HEAD = """
declare i64 @llvm.ctpop.i64(i64)
declare i64 @llvm.cttz.i64(i64, i1)
declare void @llvm.memset.p0i8.i64(i8*, i8, i64, i1)
declare void @llvm.memmove.p0i8.p0i8.i64(i8*, i8*, i64, i1)
!0 = !{!"fields"}
!1 = !{!"branch_weights", i32 1, i32 100000}
"""
_UNIQUE = "PROGRAM"  # it stands for the digest in the names of exported functions, which all programs share


class Program:
    def __init__(self, flows: Iterable[Flow]) -> None:
        fields: dict[str, int] = {}
        lines = [line for flow in flows for line in _Function(flow, fields).lines()]
        for name, number in fields.items():  # fields with different names never overlap
            lines.append(f"!{number} = !{{!{number + 1}, !{number + 1}, i64 0}}")
            lines.append(f'!{number + 1} = !{{!"{name}", !0, i64 0}}')
        self._text = "\n".join([_HEAD, *lines])
        self.fingerprint = digest(self._text)

    def __getstate__(self) -> dict[str, Any]:
        return {"_text": self._text, "fingerprint": self.fingerprint}

    @cached_property
    def _library(self) -> Any:
        with blaming_a_newer_numba():
            from citadels_sim.jit.native.compiler import assembled

            return assembled(self._text.replace(_UNIQUE, self.fingerprint), self.fingerprint)

    def address(self, name: str) -> Address:
        """Return the address of an exported flow. It is a C function, whose arguments and result have 64 bits."""
        return int(self._library.get_pointer_to_function(f"{name}.{self.fingerprint}"))


class _Function:
    def __init__(self, flow: Flow, fields: dict[str, int]) -> None:
        self._flow, self._fields, self._numbers = flow, fields, count()
        self._labels = {block: f"b{number}" for number, block in enumerate(flow.blocks())}
        self._slots: dict[Variable, str] = {}
        self._known: dict[Variable, str] = {}  # what each variable holds, at this point of this block
        self._head: list[str] = []
        self._body: list[str] = []
        self._shared = {each for block in self._labels for each in _read_before_written(block)}

    def lines(self) -> Iterator[str]:
        flow = self._flow
        for number, each in enumerate(flow.parameters):
            self._write(each, f"%p{number}")
        self._body.append("br label %b0")
        for block in self._labels:
            self._block(block)
        parameters = ", ".join(f"i64 %p{number}" for number in range(len(flow.parameters)))
        name = f'i64 @"{flow.name}.{_UNIQUE}"' if flow.is_exported else f'internal i64 @"{flow.name}"'
        yield f"define {name}({parameters}) nounwind {_INLINING[flow.is_inlined]} {{"
        yield from (*self._head, *self._body, "}")

    def _emit(self, text: str) -> str:
        self._body.append(f"{(name := f'%t{next(self._numbers)}')} = {text}")
        return name

    def _slot(self, variable: Variable) -> str:
        if variable not in self._slots:
            slot = self._slots[variable] = f"%v{len(self._slots)}"
            self._head += [f"{slot} = alloca i64", f"store i64 0, i64* {slot}"]
        return self._slots[variable]

    def _read(self, operand: Operand) -> str:
        if isinstance(operand, int):
            return str((int(operand) + 2**63) % 2**64 - 2**63)
        if operand not in self._known:
            self._known[operand] = self._emit(f"load i64, i64* {self._slot(operand)}")
        return self._known[operand]

    def _write(self, variable: Variable, value: str) -> None:
        self._known[variable] = value
        if variable in self._shared:
            self._body.append(f"store i64 {value}, i64* {self._slot(variable)}")

    def _block(self, block: Block) -> None:
        self._known = {}
        self._body.append(f"{self._labels[block]}:")
        for each in block.instructions:
            result = self._instruction(each, *map(self._read, each.operands))
            if each.target:
                self._write(each.target, result)
        test = self._read(block.test)
        if not block.otherwise:
            self._body.append(f"ret i64 {test}")
            return
        cases = " ".join(f"i64 {value}, label %{self._labels[each]}" for value, each in block.cases.items())
        otherwise = f"label %{self._labels[block.otherwise]}"
        self._body.append(f"switch i64 {test}, {otherwise} [{cases}]" if cases else f"br {otherwise}")

    def _instruction(self, instruction: Instruction, *values: str) -> str:
        emit, typed = self._emit, [f"i64 {each}" for each in values]
        match operation := instruction.operation:
            case "copy":
                return values[0]
            case "select":
                return emit(f"select i1 {emit(f'icmp ne {typed[0]}, 0')}, {typed[1]}, {typed[2]}")
            case "count":
                return emit(f"call i64 @llvm.ctpop.i64({typed[0]})")
            case "lowest":
                return emit(f"call i64 @llvm.cttz.i64({typed[0]}, i1 false)")
            case "load" | "store":
                return self._access(*instruction.detail, *values)
            case "places_of":
                return self._places_of(*instruction.detail, *values)
            case "reserve":
                self._head.append(f"{(name := f'%t{next(self._numbers)}')} = alloca i8, {typed[0]}, align 8")
                return emit(f"ptrtoint i8* {name} to i64")
            case "clear" | "move":
                places = ", ".join(f"i8* {emit(f'inttoptr {each} to i8*')}" for each in typed[:-1])
                call = (
                    f"memset.p0i8.i64({places}, i8 0"
                    if operation == "clear"
                    else f"memmove.p0i8.p0i8.i64({places}"
                )
                self._body.append(f"call void @llvm.{call}, {typed[-1]}, i1 false)")
            case "call":
                return emit(f'call i64 @"{instruction.detail}"({", ".join(typed)})')
            case "call_address":
                function = emit(f"inttoptr {typed[0]} to i64 ({', '.join('i64' for _ in values[1:])})*")
                return emit(f"call i64 {function}({', '.join(typed[1:])})")
            case "check":
                failed, label = emit(f"icmp eq {typed[0]}, 0"), f"c{next(self._numbers)}"
                self._body.append(f"br i1 {failed}, label %{label}.no, label %{label}, !prof !1")
                self._body += [f"{label}.no:", f"ret {typed[1]}", f"{label}:"]
            case _ if operation in _COMPARISONS:
                return emit(
                    f"zext i1 {emit(f'icmp {_COMPARISONS[operation]} {typed[0]}, {values[1]}')} to i64"
                )
            case _:
                return emit(f"{_ARITHMETIC[operation]} {typed[0]}, {values[1]}")
        return "0"

    def _places_of(self, size: int, length: int, address: str, value: str) -> str:
        emit, item = self._emit, f"i{8 * size}"
        lanes = f"<{length} x {item}>"
        row = emit(f"load {lanes}, {lanes}* {emit(f'inttoptr i64 {address} to {lanes}*')}, align {size}")
        first = emit(f"insertelement {lanes} undef, {item} {emit(f'trunc i64 {value} to {item}')}, i32 0")
        sought = emit(f"shufflevector {lanes} {first}, {lanes} undef, <{length} x i32> zeroinitializer")
        places = emit(f"bitcast <{length} x i1> {emit(f'icmp eq {lanes} {row}, {sought}')} to i{length}")
        return emit(f"zext i{length} {places} to i64")

    def _access(self, size: int, field: str, address: str, value: str | None = None) -> str:
        item, tag = f"i{8 * size}", self._fields.setdefault(field, 2 + 2 * len(self._fields))
        place = f"{item}* {self._emit(f'inttoptr i64 {address} to {item}*')}, !tbaa !{tag}"
        if value is None:
            loaded = self._emit(f"load {item}, {place}")
            return loaded if size == 8 else self._emit(f"sext {item} {loaded} to i64")
        narrowed = value if size == 8 else self._emit(f"trunc i64 {value} to {item}")
        self._body.append(f"store {item} {narrowed}, {place}")
        return value


def _read_before_written(block: Block) -> Iterator[Variable]:
    written: set[Variable | None] = set()
    for each in (*block.instructions, Instruction(None, "", (block.test,))):
        yield from (read for read in each.operands if isinstance(read, Variable) and read not in written)
        written.add(each.target)
