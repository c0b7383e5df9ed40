"""The pass that keeps hidden information hidden.

Beside each variable that may hold something hidden goes its *label*: the set of seats that do not know its value.
Reading a card gives the seats that have not seen that card, and a result has the labels of all its operands.
What is assigned under a branch gets the label of its test too, where the arms meet. A change to the game that has a
label, or that lies under such a branch, is a leak. It becomes a fault when the next player is asked.

Labels are worked out in play, so they are exact about whose hand a card is in, and about who has been shown it.
"""

from collections import defaultdict
from dataclasses import dataclass, field

from citadels_sim.jit.flows import Block, Instruction, Operand, Variable
from citadels_sim.tabletop.compiler.analysis import Graph
from citadels_sim.tabletop.compiler.emitter import Emitter
from citadels_sim.tabletop.compiler.values import tags_of
from citadels_sim.tabletop.faults import Line
from citadels_sim.tabletop.pieces import EVERYONE
from citadels_sim.tabletop.runtime import cards, heap, steps
from citadels_sim.tabletop.runtime.records import UNSET, Tag

Labels = dict[Variable, Variable]

_BRANCH = (
    "what happens next depends on hidden information here, so the players could tell it. Show everyone the "
    "cards first, `announce` the test, or put it in the options of a choice."
)


@dataclass
class _Region:
    """What lies between a branch and the meeting of its arms."""

    trail: tuple[Line, ...]
    has_effect: bool = False
    label: Variable = field(default_factory=Variable)  # of the test, until the arms meet
    assigned: list[Variable] = field(default_factory=list)  # those that are live afterwards
    boxes: dict[Variable, int] = field(
        default_factory=dict
    )  # those that it changes, with the parts that it changes


def add_labels(emitter: Emitter, graph: Graph) -> Labels:
    return _Labeller(emitter, graph).run()


class _Labeller:
    def __init__(self, emitter: Emitter, graph: Graph) -> None:
        self._emitter, self._flow, self._graph = emitter, emitter.flow, graph
        self._labels: Labels = {}
        self._regions: dict[Block, _Region] = {}
        self._ending: dict[Block | None, list[_Region]] = defaultdict(list)
        self._around: dict[int, list[_Region]] = defaultdict(
            list
        )  # of each change to a box that a region itself finds
        self._live_after = {id(each): live for block in graph.blocks for each, live in graph.backwards(block)}
        self._unset = {
            each.target
            for block in graph.blocks
            for each in block.instructions
            if each.operation == "unset" and self._live_after[id(each)] & graph.bits([each.target])
        }
        shuffles = [
            each for block in graph.blocks for each in block.instructions if each.operation == "shuffled"
        ]
        self._can_lose = any(
            emitter.facts.do_fields_hold_cards or self._holding_cards(each) for each in shuffles
        )

    def run(self) -> Labels:
        design = self._emitter.design
        if design.secrets or any(each.value._seen_by is not EVERYONE for each in design.zones):
            self._find_hidden()
        for block in self._graph.blocks:
            instructions, block.instructions, self._flow.block = block.instructions, [], block
            for region in self._ending[block]:
                self._close(region)
            for each in instructions:
                self._rewrite(each)
            if block in self._regions:
                self._open(self._regions[block], block)
        return self._labels

    def _find_hidden(self) -> None:
        """Find the variables that may ever have a label."""
        readers: dict[Operand, list[Variable | Block]] = defaultdict(list)
        waiting: list[Variable | Block] = []
        for block in self._graph.blocks:
            for each in block.instructions:
                if each.target and each.operation not in ("label", "bare"):
                    for operand in each.operands:
                        readers[operand].append(each.target)
                    waiting += [each.target] if each.operation == "hide" else []
            readers[block.test] += [block] if block.cases else []
        while waiting:
            if isinstance(found := waiting.pop(), Block):
                waiting += self._region_of(found).assigned
            elif found not in self._labels:
                self._labels[found] = Variable()
                waiting += readers[found]

    def _region_of(self, branch: Block) -> _Region:
        graph, written, touches = self._graph, 0, []
        region = self._regions[branch] = _Region(self._flow.trails[branch])
        for block in graph.between(branch):
            if any(each.operation == "effect" for each in block.instructions):
                region.has_effect = True
                return region
            written |= graph.written[block]
            touches += [each for each in block.instructions if each.operation == "touch"]
        if meeting := graph.meeting[branch]:
            self._ending[meeting].append(region)
            region.assigned = graph.variables(written & graph.live_in[meeting])
            for each in touches:
                box = self._emitter.originals.get(each.operands[0], each.operands[0])  # type: ignore[arg-type]
                if isinstance(box, Variable) and graph.bits([box]) & graph.live_in[meeting] & ~written:
                    region.boxes[box] = region.boxes.get(box, 0) | each.detail
                else:
                    self._around[id(each)].append(region)
        return region

    def _label_of(self, *operands: Operand) -> Operand:
        found: Operand = 0
        for each in dict.fromkeys(operands):
            found = self._flow.compute("|", found, self._labels[each]) if each in self._labels else found
        return found

    def _open(self, region: _Region, branch: Block) -> None:
        label = self._label_of(branch.test)
        if region.has_effect:
            self._emitter.run(steps.leak, label, self._emitter.fault(_BRANCH, trail=region.trail))
        else:
            self._flow.assign(region.label, self._flow.compute("|", region.label, label))

    def _close(self, region: _Region) -> None:
        for each in region.assigned:
            self._flow.assign(self._labels[each], self._flow.compute("|", self._labels[each], region.label))
        for box, parts in region.boxes.items():
            self._emitter.run(heap.taint, box, region.label, parts)
            self._emitter.check_change(box, region.trail)
        self._flow.assign(region.label, 0)

    def _rewrite(self, instruction: Instruction) -> None:
        emitter, flow, (target, operation, operands, detail) = self._emitter, self._flow, instruction
        label = self._label_of(*operands) if target in self._labels else 0
        match operation:
            case "hide":
                flow.assign(target, operands[0])  # type: ignore[arg-type]
                label = flow.compute("|", label, operands[1])
            case "bare":
                flow.assign(target, operands[0])  # type: ignore[arg-type]
            case "held":
                if self._can_lose:
                    flow.do(
                        "check",
                        emitter.run(cards.is_held, *operands),
                        emitter.fault(detail.problem, trail=detail.trail),
                    )
            case "label":
                flow.assign(target, self._label_of(*operands))  # type: ignore[arg-type]
            case "publish":
                target = operands[0]  # type: ignore[assignment]
            case "effect":
                if self._labels and operands[0] != 0:
                    emitter.run(steps.leak, operands[0], emitter.fault(detail.problem, trail=detail.trail))
            case "touch":
                if operands[0] in self._labels:  # which box it is may be hidden
                    emitter.run(heap.taint, operands[0], self._label_of(*operands), detail)
                for region in self._around[id(instruction)]:
                    emitter.run(heap.taint, operands[0], region.label, detail)
            case "unset":
                if target in self._unset:
                    flow.assign(target, UNSET)  # type: ignore[arg-type]
            case "defined":
                if operands[0] in self._unset:
                    flow.do(
                        "check",
                        flow.compute("!=", operands[0], UNSET),
                        emitter.fault(detail.problem, trail=detail.trail),
                    )
            case "shuffled":
                for each in self._holding_cards(instruction):
                    flow.assign(each, emitter.run(cards.lose, each, *operands, 0))
            case _:
                flow.block.instructions.append(instruction)
        if target in self._labels:
            flow.assign(self._labels[target], label)

    def _holding_cards(self, shuffle: Instruction) -> list[Variable]:
        emitter = self._emitter
        live = self._graph.variables(self._live_after[id(shuffle)])
        return [each for each in live if Tag.CARD in tags_of(emitter.facts.leaves(emitter.kinds[each]))]
