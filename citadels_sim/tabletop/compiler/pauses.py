"""The pass that turns the rules inside out. At each decision they save their live variables and return.

The variables go to the decider's secret, which `resample` keeps as it is. So the decider must know all of them.
The flow then gets a new entry, which goes back to the pause whose number it is given.
"""

from typing import NamedTuple

from citadels_sim.jit.flows import Block, Variable
from citadels_sim.tabletop.compiler.analysis import Graph
from citadels_sim.tabletop.compiler.emitter import Emitter
from citadels_sim.tabletop.compiler.facts import Facts
from citadels_sim.tabletop.compiler.secrecy import Labels
from citadels_sim.tabletop.compiler.values import BOXES, Kind, tags_of
from citadels_sim.tabletop.faults import Fault
from citadels_sim.tabletop.runtime import steps

_BREACHES = (
    "these options depend on a card or a secret that this player does not know. For an unseen card, use "
    '`self.pick(zone)`, or `zone[player.choose("place", range(len(zone)))]`. To let them look, use `show_to`.',
    "everyone sees `{}`, and it holds hidden information when this player is asked. `announce` what goes into it.",
    "{} holds something that this player does not know, and is used after their choice. Work it out afterwards.",
    "the fields or the variables hold too many lists, or too long a one, when this player is asked.",
)


class Local(NamedTuple):
    name: str  # as "function.variable", or empty
    kind: Kind


class Site(NamedTuple):
    """A pause, and what is in each slot of its frame."""

    decision: str
    locals: list[Local]
    has_boxes: bool


def add_pauses(emitter: Emitter, graph: Graph, labels: Labels) -> list[Site]:
    flow, sites, ways_in = emitter.flow, list[Site](), dict[int, Block]()
    for block in graph.blocks:
        if block.instructions and (pause := block.instructions[-1]).operation == "pause":
            block.instructions.pop()
            trail, decision, offers_boxes = pause.detail
            [following], number = block.successors, len(sites) + 1
            live = [each for each in graph.variables(graph.live_in[following]) if each not in emitter.ambient]
            locals_ = [Local(each.name, emitter.kinds[each]) for each in live]
            sites.append(
                Site(decision, locals_, offers_boxes or any(tags_of(each.kind) & BOXES for each in locals_))
            )
            names = [f"`{each.name.partition('.')[2]}`" if each.name else "an earlier value" for each in live]
            faults = len(emitter.faults) - 1
            emitter.faults += map(Fault, _BREACHES, [trail] * 4, [(), field_names(emitter.facts), names, ()])

            flow.block = block
            breach = emitter.run(steps.begin_pause, faults)
            flow.do("check", flow.compute("==", breach, 0), breach)
            if offers_boxes:
                emitter.run(steps.keep_options)
            for slot, each in enumerate(live):
                emitter.run(
                    steps.save_box if tags_of(emitter.kinds[each]) & BOXES else steps.save, slot, each
                )
                if each in labels:
                    emitter.run(steps.save_label, slot, labels[each])
            flow.leave(emitter.run(steps.end_pause, number, faults))

            flow.block = ways_in[number] = Block()
            for slot, each in enumerate(live):
                flow.assign(each, emitter.run(steps.saved, slot))
                if each in labels:
                    flow.assign(labels[each], emitter.run(steps.saved_label, slot))
            flow.jump(following)
    flow.parameters, first = [*emitter.ambient, site := Variable()], flow.entry
    flow.entry = Block(test=site, cases=ways_in, otherwise=first)
    return sites


def field_names(facts: Facts) -> list[str]:
    """Name each place in the table's rows of fields."""
    fields = facts.fields
    rows = [[*names, *[""] * (max(map(len, fields)) - len(names))] for names in fields]
    return rows[0] + rows[1] * facts.design.counts[-1]
