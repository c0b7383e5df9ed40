"""Each verb answers one question, and has one folder here. To add one, add its folder and list its name."""

from importlib import import_module

from citadels_sim.runs.verb import Verb

_NAMES = (
    "simulate",
    "compare",
    "sweep",
    "tournament",
    "priorities",
    "tune",
    "cards",
    "solve",
    "replay",
    "play",
    "new",
)
VERBS: dict[str, Verb] = {name: import_module(f"{__name__}.{name}").VERB for name in _NAMES}
