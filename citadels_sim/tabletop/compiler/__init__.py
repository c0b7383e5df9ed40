"""The compiler, which turns a game's `play` into one flow that can stop at each decision and go on from there.

| pass | module | |
|---|---|---|
| 1 | `translator` | walks the syntax trees and inlines every call, again and again until the kinds settle |
| 2 | `secrecy` | adds a label to each value that may be hidden, and checks it wherever the game is changed |
| 3 | `pauses` | makes each decision save the live variables and return, and adds the way back in |

The translator works with `values`, keeps what it learns in `facts`, and has `emitter` write the instructions.
`members` resolves attributes. Python's own functions, and the methods of lists, zones and players, are Python too:
they are in `prelude`, on top of a few `intrinsics`. Those that depend on kinds, such as `getattr`, are in `built_ins`.
"""

import sys
from dataclasses import dataclass

from citadels_sim.jit.flows import Flow
from citadels_sim.tabletop.compiler import pauses, prelude, secrecy
from citadels_sim.tabletop.compiler.analysis import Graph
from citadels_sim.tabletop.compiler.emitter import Emitter
from citadels_sim.tabletop.compiler.facts import Facts
from citadels_sim.tabletop.compiler.translator import Translator
from citadels_sim.tabletop.compiler.values import GAME, Constant
from citadels_sim.tabletop.design import Design
from citadels_sim.tabletop.faults import refusal

_STACK = 20_000  # Python's frames. Each inlined call or loop takes a few dozen


@dataclass(frozen=True)
class Translation:
    flow: Flow
    emitter: Emitter
    sites: list[pauses.Site]
    endings: list[str]


def translate(design: Design) -> Translation:
    """Raises one error that lists every line that cannot be compiled."""
    facts, limit = Facts(design), sys.getrecursionlimit()
    sys.setrecursionlimit(max(limit, _STACK))
    try:
        while facts.have_grown:
            facts.have_grown, translator = False, Translator(facts)
            translator.attempt(lambda: translator.call(Constant(prelude.whole_game), GAME))  # noqa: B023
    finally:
        sys.setrecursionlimit(limit)
    if translator.refusals:
        raise refusal(translator.refusals)
    graph = Graph(translator.flow, translator.escapes)
    labels = secrecy.add_labels(translator, graph)
    sites = pauses.add_pauses(translator, graph, labels)
    return Translation(translator.flow, translator, sites, list(translator.endings.values()))
