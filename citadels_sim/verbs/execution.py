"""The `@verb` decorator, which plays a job and saves it as it goes, and the loading or finishing of a saved one."""

import inspect
import os
import tempfile
from collections.abc import Callable, Iterator, Mapping
from contextlib import ExitStack, suppress
from dataclasses import asdict, dataclass
from functools import wraps
from pathlib import Path
from typing import Any, ParamSpec

from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.files import check_ending, free_name, write_new_file
from citadels_sim.inputs.snapshot import FileSnapshot, using_snapshot
from citadels_sim.inputs.values import as_builtin
from citadels_sim.inputs.verb import Verb, Verbs
from citadels_sim.runner.cluster import Cluster
from citadels_sim.runner.progress import show_in_notebook, show_progress
from citadels_sim.runner.runner import Amount, Runner
from citadels_sim.store import documents, migrations
from citadels_sim.store.documents import file_checksum
from citadels_sim.store.filenames import EXTENSION
from citadels_sim.store.folder import RunFolder
from citadels_sim.store.saved_run import LiveSource, SavedRun, SavedSource
from citadels_sim.store.specs import Findings, Job, RunSpec, snapshot_in
from citadels_sim.verbs import arguments
from citadels_sim.verbs.findings import describe_rules, with_gains
from citadels_sim.verbs.result import Interrupted, NotSavedError, Result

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
            runner = Runner(workers, progress, cluster, folder)
            if folder:
                stack.enter_context(folder.opened())
            ledger, roster = runner.ledger, spec.roster(runner)
            try:
                findings = with_gains(job.play(runner, roster), roster)
            except KeyboardInterrupt:
                runner.is_interrupted = True
                run = describe_rules(spec.verb.name, job.rulesets[0]) | {"seed": spec.arguments.get("seed")}
                findings = Findings(run | {"games": round(runner.games), "interim": True}, ledger.interim)
        run = findings.run
        for name, content in findings.files.items():
            ledger.files[name] = content
        if unfinished := runner.unfinished.described():
            run["unfinished"] = unfinished
        if spec.snapshot.notices:
            run["notices"] = list(spec.snapshot.notices)
        if ledger.files:
            run["files"] = {name: file_checksum(content) for name, content in ledger.files.items()}
        run |= {"partial": runner.is_interrupted, "timing": asdict(runner.timing)}
        source.first_plan = ledger.first_plan
        result = Result(run, findings.tables, folder.source(spec.verb) if folder else source, ledger.files)
        if folder:
            try:
                folder.commit()
                folder.keep(run, lambda path: result._write(path, where.draws_plot))
            except OSError as error:
                raise NotSavedError(str(error), result) from error
    if runner.is_interrupted:
        show_in_notebook(repr(result))
        raise Interrupted(result, folder.path if folder else None)
    return result


# The file that `--save` names is written after the work, which a failure must not lose.


def save_made_file(result: Result, name: str, path: Path, folder: Path | None = None) -> None:
    """Write the run's file `name` to `path`, or else keep it elsewhere and say where. `folder` is the run's."""
    content = result._files[name]
    try:
        write_new_file(path, content)
    except InputError as error:
        problem = f'"{path}" appeared during the run, and is left as it is.'
        if not os.path.lexists(path):
            problem = error.problem
        kept = folder / name if folder else _kept_elsewhere(path, content)
        outcome = f'The file is kept as "{kept}".' if kept else "No other place could take the file either."
        raise NotSavedError(f"--save: {problem} {outcome}", result) from None


def _kept_elsewhere(path: Path, content: bytes) -> Path | None:
    for folder in _other_folders(path):
        free = free_name(folder / path.name, first=2)
        with suppress(InputError):
            write_new_file(free, content)
            return free
    return None


def _other_folders(path: Path) -> Iterator[Path]:
    yield from (path.parent, Path())
    with suppress(OSError):  # every temporary folder may be full too
        yield Path(tempfile.gettempdir())


# Saved runs: loading, finishing and extending one.


def load_run(path: Path, verbs: Verbs) -> Result:
    saved = SavedRun.read(path, verbs)
    if not saved.result:
        raise InputError(f'the run in "{path}" has no result yet. Unless it is still going, `resume` it.')
    source = SavedSource(saved, saved.folder if (path / "records").is_dir() else None)
    run, tables = saved.result["run"], saved.result["tables"]
    return _found_in(path, Result(run, tables, source, documents.read_made_files(path, run.get("files", {}))))


def _found_in(folder: Path, result: Result) -> Result:
    name = result._source.verb.saves
    result._saved_as = folder / name if name in result._files else None
    return result


def finish(path: Path, games: object, where: ExecutionOptions, verbs: Verbs) -> Result:
    saved, stopped = SavedRun.read(path, verbs), documents.read_if_there(path / EXTENSION)
    with error_context("--games"):
        extension = stopped if games is None else _extended(saved, games)
    if not extension and _is_whole(saved):
        return load_run(path, verbs)
    is_shorter = bool(
        stopped and extension and _amount(extension, saved.verb).games < _amount(stopped, saved.verb).games
    )
    folder = RunFolder(path, extension or saved.manifest, saved, bool(extension), is_shorter)
    spec = saved.under(folder.manifest).spec()
    return _found_in(path, carry_out(LiveSource(spec, spec.job()), where, folder))


def barred_python(path: Path, verbs: Verbs) -> list[str]:
    """Name the Python that stands in the way of finishing a run."""
    saved, stopped = SavedRun.read(path, verbs), documents.read_if_there(path / EXTENSION)
    return [*saved.barred_python, *(saved.under(stopped).barred_python if stopped else ())]


def _is_whole(saved: SavedRun) -> bool:
    if not saved.result or saved.result["run"]["partial"]:
        return False
    return bool(saved.result["manifest"] == documents.checksum(saved.manifest))


def _amount(manifest: Mapping[str, Any], verb: Verb) -> Amount:
    given = {"games": verb.parameters["games"].default, **manifest["arguments"]}
    with using_snapshot(snapshot_in(manifest)):
        return arguments.read_amount(given["games"], given.get("precision"))


def _extended(saved: SavedRun, games: object) -> dict[str, Any]:
    manifest = saved.manifest
    if "games" not in saved.verb.parameters:
        raise InputError(f"`{saved.verb.name}` plays no games.")
    if saved.result:
        migrations.check_extensible(saved.result)
    before = _amount(manifest, saved.verb)
    if (wanted := arguments.read_amount(games, None).games) < before.games:
        length = f"plays to ±{before.precision:g}, with a cap of" if before.precision else "is of"
        raise InputError(f"this run {length} {before.games:,} games, and that number can only be raised.")
    return {**manifest, "arguments": {**manifest["arguments"], "games": wanted}}
