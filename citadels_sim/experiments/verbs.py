"""What all the verbs share: where the games are played, saving as they go, and stopping."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

from citadels_sim.experiments import arguments
from citadels_sim.experiments.estimates import describe_rules
from citadels_sim.experiments.jobs import Job, Recipe
from citadels_sim.experiments.result import Interrupted, Result
from citadels_sim.experiments.saving import RunFolder
from citadels_sim.experiments.source import LiveSource
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.file_snapshot import FileSnapshot
from citadels_sim.inputs.values import as_builtin
from citadels_sim.reporting.files import write_new_file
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
        source = LiveSource(recipe, job)
        result = carry_out(source, where, RunFolder(folder, source.manifest) if folder else None)
        if script:
            write_new_file(script, result.run["script"])
        return result

    vars(function).update(prepare=prepare, __signature__=signature.replace(return_annotation=Result))
    return function


def recipe_for(name: str, given: Mapping[str, Any], folder: Path = Path()) -> Recipe:
    """The files that the arguments name are found from `folder`."""
    kept = {
        key: as_builtin(value)
        for key, value in given.items()
        if key not in SURROUNDINGS and value is not None
    }
    seed = {} if name == "solve" else {"seed": arguments.read_seed(kept.get("seed"))}
    return Recipe(name, kept | seed, FileSnapshot({}, folder))


def carry_out(source: LiveSource, where: Surroundings, folder: RunFolder | None) -> Result:
    """Raises `Interrupted`, with what there is, after Ctrl-C."""
    recipe, job, workers = source.recipe, source.job, arguments.read_workers(where.workers)
    with ExitStack() as stack:
        with blaming("--scheduler"):
            cluster = None if where.scheduler is None else Cluster(where.scheduler, stack)
        with show_progress(where.quiet) as progress:
            runner = Runner(workers, progress, cluster)
            if folder:
                stack.enter_context(folder.opened(runner))
            try:
                run, tables = job.play(runner)
            except KeyboardInterrupt:
                runner.is_interrupted = True
                run = describe_rules(recipe.verb, job.rulesets[0]) | {"seed": recipe.arguments.get("seed")}
                run, tables = run | {"games": round(runner.games), "interim": True}, runner.interim
        run |= runner.unfinished.described() | {
            "partial": runner.is_interrupted,
            "timing": asdict(runner.timing),
        }
        source.first_plan = runner.first_plan
        result = Result(run, tables, folder.source() if folder else source)
        if folder:
            runner.commit()
            folder.keep(result, where.draws_plot)
    if runner.is_interrupted:
        show_in_notebook(repr(result))
        raise Interrupted(result, folder.path if folder else None)
    return result
