"""Play millions of tabletop games in compiled kernels.

The names in `__all__` are the public interface. The packages below this one are not, and may change.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from citadels_sim.version import __version__

if TYPE_CHECKING:
    from citadels_sim.experiments.cards import cards
    from citadels_sim.experiments.compare import compare
    from citadels_sim.experiments.listings import list_features, list_games, list_rules, list_strategies
    from citadels_sim.experiments.new import new
    from citadels_sim.experiments.play import play
    from citadels_sim.experiments.priorities import priorities
    from citadels_sim.experiments.replay import Replay, replay
    from citadels_sim.experiments.report import report
    from citadels_sim.experiments.result import Interrupted, Listing, Result
    from citadels_sim.experiments.saved import load, resume
    from citadels_sim.experiments.simulate import simulate
    from citadels_sim.experiments.solve import solve
    from citadels_sim.experiments.studies.running import run
    from citadels_sim.experiments.studies.study import Study
    from citadels_sim.experiments.sweep import sweep
    from citadels_sim.experiments.tournament import tournament
    from citadels_sim.experiments.tune import tune
    from citadels_sim.inputs.errors import InputError
    from citadels_sim.strategies.python.declaring import strategy

__all__ = [
    "InputError",
    "Interrupted",
    "Listing",
    "Replay",
    "Result",
    "Study",
    "__version__",
    "cards",
    "compare",
    "list_features",
    "list_games",
    "list_rules",
    "list_strategies",
    "load",
    "new",
    "play",
    "priorities",
    "replay",
    "report",
    "resume",
    "run",
    "simulate",
    "solve",
    "strategy",
    "sweep",
    "tournament",
    "tune",
]

# Each is imported on first use, so that `--help` need not wait for NumPy.
_HOMES = {
    "inputs.errors": ["InputError"],
    "experiments.compare": ["compare"],
    "experiments.listings": ["list_features", "list_games", "list_rules", "list_strategies"],
    "experiments.new": ["new"],
    "experiments.replay": ["Replay", "replay"],
    "experiments.result": ["Interrupted", "Listing", "Result"],
    "experiments.cards": ["cards"],
    "experiments.play": ["play"],
    "experiments.priorities": ["priorities"],
    "experiments.sweep": ["sweep"],
    "experiments.tournament": ["tournament"],
    "experiments.tune": ["tune"],
    "experiments.report": ["report"],
    "experiments.studies.running": ["run"],
    "experiments.studies.study": ["Study"],
    "experiments.saved": ["load", "resume"],
    "experiments.simulate": ["simulate"],
    "experiments.solve": ["solve"],
    "strategies.python.declaring": ["strategy"],
}


def __getattr__(name: str) -> Any:
    for home, names in _HOMES.items():
        if name in names:
            return getattr(import_module(f"{__name__}.{home}"), name)
    raise AttributeError(f"module {__name__!r} has no attribute {name!r}")


def __dir__() -> list[str]:
    return list(__all__)
