"""What all the verbs share: where the games are played, saving as they go, and stopping."""

import inspect
import shutil
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from dataclasses import asdict, dataclass
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

from citadels_sim.experiments import arguments, folders
from citadels_sim.experiments.estimates import describe_rules
from citadels_sim.experiments.filenames import MANIFEST
from citadels_sim.experiments.jobs import Job, Recipe
from citadels_sim.experiments.result import Interrupted, Result, Source
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.reporting.files import write_new_file
from citadels_sim.runner import journal
from citadels_sim.runner.cluster import Cluster
from citadels_sim.runner.progress import show_in_notebook, show_progress
from citadels_sim.runner.runner import Runner

P = ParamSpec("P")

SURROUNDINGS = ("workers", "scheduler", "out", "quiet", "save")  # the arguments that cannot change a result


@dataclass(frozen=True)
class Surroundings:
    workers: object = None
    scheduler: object = None
    quiet: bool = False
    draws_plot: bool = True  # in the run's folder


def verb(prepare: Callable[P, Job]) -> Callable[P, Result]:
    """Make a public function of one that checks the arguments. It need not read those in `SURROUNDINGS`."""
    signature = inspect.signature(prepare)

    @wraps(prepare)
    def function(*listed: P.args, **named: P.kwargs) -> Result:
        given = signature.bind(*listed, **named).arguments
        recipe = recipe_for(prepare.__name__, given)
        job = recipe.job()
        folder = None if given.get("out") is None else arguments.read_out(given["out"])
        script = None if given.get("save") is None else arguments.read_new_file(given["save"], "--save")
        if given.get("records") and not folder:
            raise InputError("records are saved with the run, so name a folder with --out.", "--records")
        where = Surroundings(given.get("workers"), given.get("scheduler"), given.get("quiet", False))
        result = carry_out(recipe, job, where, folder)
        if script:
            write_new_file(script, result.run["script"])
        return result

    vars(function).update(prepare=prepare, __signature__=signature.replace(return_annotation=Result))
    return function


def recipe_for(name: str, given: Mapping[str, Any]) -> Recipe:
    kept = {key: value for key, value in given.items() if key not in SURROUNDINGS and value is not None}
    seed = {} if name == "solve" else {"seed": arguments.read_seed(kept.get("seed"))}
    return Recipe(name, kept | seed, {})


def carry_out(
    recipe: Recipe, job: Job, where: Surroundings, folder: Path | None, is_new: bool = True
) -> Result:
    """Raises `Interrupted`, with what there is, after Ctrl-C."""
    source, workers = Source(recipe=recipe, job=job), arguments.read_workers(where.workers)
    with suppress(InputError):  # only a run that is saved needs it
        _ = source.manifest  # now, before the caller can change what the arguments hold
    with ExitStack() as stack:
        with blaming("--scheduler"):
            cluster = None if where.scheduler is None else Cluster(where.scheduler, stack)
        with show_progress(where.quiet) as progress:
            runner = Runner(workers, progress, cluster)
            if folder:
                stack.enter_context(_saving(folder, source.manifest, runner, is_new))
            try:
                run, tables = job.play(runner)
            except KeyboardInterrupt:
                runner.is_interrupted = True
                run = describe_rules(recipe.verb, job.rulesets[0]) | {"seed": recipe.arguments.get("seed")}
                run, tables = run | {"games": round(runner.games), "interim": True}, runner.interim
        result = Result(
            run | {"partial": runner.is_interrupted, "timing": asdict(runner.timing)}, tables, source
        )
        if folder:
            runner.commit()
            source.folder = folder.absolute()
            result._write(folder, where.draws_plot)
    if runner.is_interrupted:
        show_in_notebook(repr(result))
        raise Interrupted(result, folder)
    return result


@contextmanager
def _saving(folder: Path, manifest: Mapping[str, Any], runner: Runner, is_new: bool) -> Iterator[None]:
    """A new folder is left free for another try, unless it holds something worth resuming."""
    folder.mkdir(parents=True, exist_ok=True)
    try:
        with closing(journal.Journal(folder)) as opened:  # it holds the lock
            if is_new and (folder / MANIFEST).exists():
                raise InputError(f'"{folder}" holds another run, and nothing is ever overwritten.', "--out")
            folders.write_document(folder / MANIFEST, manifest)
            runner.save_in(folder, opened)
            try:
                yield
            except InputError:  # a Python strategy has failed, or a worker was refused
                if is_new and not runner.has_saved:
                    shutil.rmtree(folder / "records", ignore_errors=True)
                    (folder / MANIFEST).unlink()
                raise
    except journal.BusyError:
        raise
    except BaseException:
        if not (folder / MANIFEST).exists():
            (folder / journal.NAME).unlink(missing_ok=True)
        raise
