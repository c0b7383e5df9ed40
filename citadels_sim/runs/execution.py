"""The `@verb` decorator, which plays a job on threads or a cluster, saves it as it goes, and handles Ctrl-C."""

import inspect
from collections.abc import Callable, Mapping
from contextlib import ExitStack
from dataclasses import asdict, dataclass
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.file_snapshot import FileSnapshot
from citadels_sim.inputs.files import check_ending
from citadels_sim.inputs.values import as_builtin
from citadels_sim.runner.cluster import Cluster
from citadels_sim.runner.progress import show_in_notebook, show_progress
from citadels_sim.runner.runner import Runner
from citadels_sim.runs import arguments
from citadels_sim.runs.estimates import describe_rules
from citadels_sim.runs.jobs import Job, RunSpec
from citadels_sim.runs.learned.gains import with_gains
from citadels_sim.runs.made_files import save_made_file
from citadels_sim.runs.result import Interrupted, NotSavedError, Result
from citadels_sim.runs.store.documents import file_checksum
from citadels_sim.runs.store.run_folder import RunFolder
from citadels_sim.runs.store.sources import LiveSource
from citadels_sim.runs.verb import Verb

P = ParamSpec("P")

EXECUTION_OPTIONS = ("workers", "scheduler", "out", "quiet", "save")  # these cannot change a result


@dataclass(frozen=True)
class ExecutionOptions:
    workers: object = None
    scheduler: object = None
    quiet: bool = False
    draws_plot: bool = True  # whether to save a plot in the run's folder


def verb(declared: Verb) -> Callable[[Callable[P, Job]], Callable[P, Result]]:
    """Turn a function that returns a `Job` into a public one that plays it and handles the `EXECUTION_OPTIONS`."""

    def decorate(prepare: Callable[P, Job]) -> Callable[P, Result]:
        signature = inspect.signature(prepare)

        @wraps(prepare)
        def function(*listed: P.args, **named: P.kwargs) -> Result:
            return _answer(declared, signature.bind(*listed, **named).arguments)

        vars(function)["__signature__"] = signature.replace(return_annotation=Result)
        return function

    return decorate


def _answer(declared: Verb, given: Mapping[str, Any]) -> Result:
    spec = spec_for(declared, given)
    source = LiveSource(spec, spec.job())
    folder = None if given.get("out") is None else arguments.read_out(given["out"])
    file = None if given.get("save") is None else arguments.read_new_file(given["save"], "--save")
    if file and declared.saved_ending:
        with error_context("--save"):
            check_ending(file, declared.saved_ending)
    if given.get("records") and not folder:
        raise InputError("records are saved with the run, so name a folder with --out.", "--records")
    where = ExecutionOptions(given.get("workers"), given.get("scheduler"), given.get("quiet", False))
    try:
        result = carry_out(source, where, RunFolder(folder, source.manifest) if folder else None)
    except NotSavedError as failure:
        if file and declared.saves in failure.result._files:
            save_made_file(failure.result, declared.saves, file)
        raise
    except Interrupted as stop:
        # A player is of use even if it has not finished learning.
        if file and declared.saves in stop.result.run.get("files", ()):
            save_made_file(stop.result, declared.saves, file, folder)
            stop.add_note(f"Saved the player so far in {given['save']}")
        raise
    if file:
        save_made_file(result, declared.saves, file, folder)
    result._saved_as = file or (folder / declared.saves if folder and declared.saves else None)
    return result


def spec_for(declared: Verb, given: Mapping[str, Any], folder: Path = Path()) -> RunSpec:
    """Build the spec of a run. Relative paths in the arguments start from `folder`."""
    kept = {
        key: as_builtin(value)
        for key, value in given.items()
        if key not in EXECUTION_OPTIONS and value is not None
    }
    seed = {"seed": arguments.read_seed(kept.get("seed"))} if "seed" in declared.parameters else {}
    return RunSpec(declared, kept | seed, FileSnapshot({}, folder))


def carry_out(source: LiveSource, where: ExecutionOptions, folder: RunFolder | None) -> Result:
    """Play the job and save it in any folder. After Ctrl-C, raise `Interrupted` with the partial result."""
    spec, job, workers = source.spec, source.job, arguments.read_workers(where.workers)
    with ExitStack() as stack:
        with error_context("--scheduler"):
            cluster = None if where.scheduler is None else Cluster(where.scheduler, stack)
        with show_progress(where.quiet) as progress:
            runner = Runner(workers, progress, cluster, spec.roster())
            if folder:
                stack.enter_context(folder.opened(runner))
            try:
                run, tables = with_gains(job.play(runner), runner)
            except KeyboardInterrupt:
                runner.is_interrupted = True
                run = describe_rules(spec.verb.name, job.rulesets[0]) | {"seed": spec.arguments.get("seed")}
                run, tables = run | {"games": round(runner.games), "interim": True}, runner.interim
        if unfinished := runner.unfinished.described():
            run["unfinished"] = unfinished
        if spec.snapshot.notices:
            run["notices"] = list(spec.snapshot.notices)
        if runner.files:
            run["files"] = {name: file_checksum(content) for name, content in runner.files.items()}
        run |= {"partial": runner.is_interrupted, "timing": asdict(runner.timing)}
        source.first_plan = runner.first_plan
        result = Result(run, tables, folder.source(spec.verb) if folder else source, runner.files)
        if folder:
            try:
                runner.commit()
                folder.keep(run, lambda path: result._write(path, where.draws_plot))
            except OSError as error:
                raise NotSavedError(str(error), result) from error
    if runner.is_interrupted:
        show_in_notebook(repr(result))
        raise Interrupted(result, folder.path if folder else None)
    return result
