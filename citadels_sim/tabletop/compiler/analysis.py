"""The two analyses that the later passes need: which variables are live, and where the arms of a branch meet again.

Sets of variables and of blocks are the bits of Python's integers.
"""

from collections.abc import Collection, Iterable, Iterator

from citadels_sim.jit.bits import members
from citadels_sim.jit.flows import Block, Flow, Instruction, Operand, Variable

_MARKS = ("defined", "publish")  # these name a variable, but have no use for its value


class Graph:
    def __init__(self, flow: Flow, escapes: Collection[Block] = ()) -> None:
        """`escapes` are the blocks by which a fault is passed over. As with faults, no arms meet by way of them."""
        self._escapes = escapes
        self.blocks, self._numbers = flow.blocks(), dict[Variable, int]()
        self.live_in = self._liveness()
        self._variables = list(self._numbers)
        self.meeting = self._meetings()

    def bits(self, operands: Iterable[Operand | None]) -> int:
        numbers = self._numbers
        return sum(
            {1 << numbers.setdefault(each, len(numbers)) for each in operands if isinstance(each, Variable)}
        )

    def variables(self, bits: int) -> list[Variable]:
        return [self._variables[each] for each in members(bits)]

    def backwards(self, block: Block) -> Iterator[tuple[Instruction, int]]:
        """Yield each instruction, from the last, with the variables that are live after it."""
        live = self.bits([block.test])
        for each in block.successors:
            live |= self.live_in[each]
        for instruction in reversed(block.instructions):
            yield instruction, live
            live = live & ~self.bits([instruction.target]) | self._read_by(instruction)

    def _read_by(self, instruction: Instruction) -> int:
        return 0 if instruction.operation in _MARKS else self.bits(instruction.operands)

    def _liveness(self) -> dict[Block, int]:
        live, self.written = {}, dict[Block, int]()
        for block in self.blocks:
            read, written = self.bits([block.test]), 0
            for each in reversed(block.instructions):
                target = self.bits([each.target])
                read, written = read & ~target | self._read_by(each), written | target
            live[block], self.written[block] = read, written
        has_changed = True
        while has_changed:
            has_changed = False
            for block in reversed(self.blocks):
                found = live[block]
                for each in block.successors:
                    found |= live[each] & ~self.written[block]
                has_changed |= found != live[block]
                live[block] = found
        return live

    def _meetings(self) -> dict[Block, Block | None]:
        """Return each block's immediate post-dominator. A block that ends in a certain fault leads nowhere."""
        numbers = {block: number for number, block in enumerate(self.blocks)}
        everything = (1 << len(numbers)) - 1
        after, has_changed = dict.fromkeys(self.blocks, everything), True
        while has_changed:
            has_changed = False
            for block in reversed(self.blocks):
                found = everything if block.successors or _fails(block) else 0
                for each in self._onward(block):
                    found &= after[each]
                found |= 1 << numbers[block]
                has_changed |= found != after[block]
                after[block] = found
        by_set = {found: block for block, found in after.items() if found != everything}
        return {block: by_set.get(after[block] & ~(1 << numbers[block])) for block in self.blocks}

    def between(self, branch: Block) -> Iterator[Block]:
        """Yield the blocks that run or not, according to a branch."""
        seen, waiting = {self.meeting[branch]}, branch.successors
        while waiting:
            if (block := waiting.pop()) not in seen:
                seen.add(block)
                yield block
                waiting += self._onward(block)

    def _onward(self, block: Block) -> list[Block]:
        return [] if block in self._escapes else block.successors


def _fails(block: Block) -> bool:
    return any(each.operation == "check" and each.operands[0] == 0 for each in block.instructions)
