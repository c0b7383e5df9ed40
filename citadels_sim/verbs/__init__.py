"""The list of verbs, each of which answers one question. To add a verb, add its folder and list its name here."""

from importlib import import_module

from citadels_sim.inputs.verb import Verb

_NAMES = (
    "checkup",
    "simulate",
    "compare",
    "sweep",
    "balance",
    "tournament",
    "priorities",
    "tune",
    "learn",
    "cards",
    "solve",
    "advise",
    "guide",
    "replay",
    "play",
    "new",
)
VERBS: dict[str, Verb] = {name: import_module(f"{__name__}.{name}").VERB for name in _NAMES}
