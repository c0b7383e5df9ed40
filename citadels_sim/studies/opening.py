"""`load` and `resume`, which open or finish a saved run or study."""

from citadels_sim.inputs.errors import InputError
from citadels_sim.runs import arguments
from citadels_sim.runs.arguments import PathLike
from citadels_sim.runs.execution import ExecutionOptions
from citadels_sim.runs.result import Result
from citadels_sim.runs.resuming import finish, load_run
from citadels_sim.runs.store.trust import trusting
from citadels_sim.studies.folder import is_study
from citadels_sim.studies.running import finish_study
from citadels_sim.studies.study import Study
from citadels_sim.verbs import VERBS


def load(folder: PathLike, *, trust: bool = False) -> Result | Study:
    """Open what `out`, `Result.save` or `run` wrote. No game is played, and no saved code is run.

    Args:
        trust: Let `records` and `decisions` run the folder's Python later, although you did not save it.
    """
    path = arguments.read_folder(folder)
    with trusting(trust):
        return Study(path) if is_study(path) else load_run(path, VERBS)


def resume(
    folder: PathLike,
    *,
    games: float | str | None = None,
    workers: int | str | None = None,
    scheduler: object = None,
    trust: bool = False,
    quiet: bool = False,
) -> Result | Study:
    """Finish a saved run or study, with the tables that it would have had if nothing had stopped it.

    Args:
        games: A larger number in all, to extend a run to.
        trust: Run the folder's Python, although you did not save it.
    """
    path, where = arguments.read_folder(folder), ExecutionOptions(workers, scheduler, quiet)
    with trusting(trust):
        if not is_study(path):
            return finish(path, games, where, VERBS)
        if games is not None:
            raise InputError(
                "a study's games are set in its file. Change them there, and `run` it.", "--games"
            )
        return finish_study(path, where)
