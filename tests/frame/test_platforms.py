"""What other platforms do, brought about here. `make test-platforms` runs on the platforms themselves."""

import contextlib
import io
import json
import os
import shlex
import sqlite3
import subprocess
import tomllib
from contextlib import suppress
from pathlib import Path

import numba
import numpy as np
import psutil
import pytest

import citadels_sim as cs
from citadels_sim.inputs import shell
from citadels_sim.jit import cache, compile_watch
from citadels_sim.jit.compile_watch import CompileError, watch_compiling
from citadels_sim.jit.kernels import entry, generated_entry
from citadels_sim.jit.native import calls
from citadels_sim.runner import second_compiler
from citadels_sim.store import documents, journal, parquet
from citadels_sim.training import tuning
from citadels_sim.training.evolution import CMA
from citadels_sim.verbs import arguments
from tests.kit.kuhn_poker import in_a_file
from tests.lasting.support import GIVE_UP_SECONDS, started, wait_until
from tests.support.command import ROOT, command

TOWER = "tower-of-doubt"
pytestmark = pytest.mark.usefixtures("here")


def test_a_result_prints_its_minus_signs_in_an_old_code_page():
    result = cs.compare(TOWER, rules=["standard", "standard:rounds_to_win=1"], games=400, seed=1)
    with contextlib.redirect_stdout(output := io.TextIOWrapper(io.BytesIO(), "cp1252")):
        print(result, result.full(), cs.replay(TOWER, seed=1), flush=True)
    assert "−" in repr(result)
    assert repr(result).replace("−", "-").replace("─", "-") in output.buffer.getvalue().decode("cp1252")


@pytest.mark.parametrize(
    ("word", "on_windows"),
    [
        ("run-1", "run-1"),
        ("my run", '"my run"'),
        ("rush,3xbalanced", '"rush,3xbalanced"'),
        ("C:\\runs\\a", "C:\\runs\\a"),
        ("C:\\Ann's runs\\", '"C:\\Ann\'s runs"'),
        ("$5's", "'$5''s'"),
    ],
)
def test_a_word_is_quoted_for_the_shell_at_hand(word, on_windows, monkeypatch):
    assert shlex.split(shell.quoted(word)) == [word]
    monkeypatch.setattr(shell, "_IS_WINDOWS", True)
    assert shell.quoted(word) == on_windows


def as_if_open(monkeypatch, name):
    """Windows neither replaces nor deletes a file that is open."""
    replace = Path.replace

    def refusing(path, target):
        if Path(target).name == name:
            raise PermissionError(13, "Access is denied")
        return replace(path, target)

    monkeypatch.setattr(Path, "replace", refusing)


def test_resume_names_a_table_that_is_open_before_it_plays(monkeypatch):
    cs.simulate(TOWER, games=100, seed=1, out="run")
    as_if_open(monkeypatch, "seats.csv")
    refused = command("resume run --games 1e11")
    assert refused.status == 2
    assert 'seats.csv": it is read-only, or open in another program' in refused.err


def test_a_table_that_is_opened_during_the_run_loses_no_games(monkeypatch):
    with monkeypatch.context() as patches:
        as_if_open(patches, "seats.csv")
        failed = command(f"simulate {TOWER} --games 100 --seed 1 --out 'my run'")
    assert failed.err.endswith('Close it first.\nTo go on: citadels-sim resume "my run"\n')
    resumed = cs.resume("my run").run
    assert (resumed["games"], resumed["timing"]["decisions"]) == (100, 0)


def test_a_failure_to_write_records_closes_the_file_before_deleting_it(monkeypatch):
    files, start = [], parquet.parquet.ParquetWriter.__init__

    def unlink(path, missing_ok=False):
        files.append(files[0].closed)

    def fill_the_disk(writer, table):
        raise OSError(28, "full")

    monkeypatch.setattr(
        parquet.parquet.ParquetWriter,
        "__init__",
        lambda writer, file, *more, **settings: (files.append(file), start(writer, file, *more, **settings))[
            1
        ],
    )
    monkeypatch.setattr(parquet.parquet.ParquetWriter, "write_table", fill_the_disk)
    real = Path.unlink
    monkeypatch.setattr(
        Path,
        "unlink",
        lambda path, **how: (unlink if files and path.suffix == ".part" else real)(path, **how),
    )
    with pytest.raises(OSError, match="No space left"):
        cs.simulate(TOWER, games=100, out="run", records=True)
    assert files[1:] == [True]


def test_a_new_study_names_a_game_on_another_drive_in_full(monkeypatch):
    def on_another_drive(*paths):
        raise ValueError("path is on mount 'D:', start on mount 'C:'")

    cs.list_rules(file := in_a_file())
    monkeypatch.setattr(os.path, "relpath", on_another_drive)
    assert f'game = "{Path(file).absolute()}"' in cs.new("study", file, "mine.toml")[0].read_text("utf-8")


@pytest.mark.parametrize("code", ["SQLITE_BUSY", "SQLITE_PERM"])
def test_a_drive_without_locks_is_used_with_a_notice(code, monkeypatch):
    locked = journal._locked

    def without_a_lock_service(path, options=""):
        if not options:
            (error := sqlite3.OperationalError()).sqlite_errorname = code
            raise error
        return locked(path, options)

    monkeypatch.setattr(journal, "_locked", without_a_lock_service)
    finished = command(f"simulate {TOWER} --games 100 --out 'a #1? 100%'")
    assert (finished.status, "cannot lock files" in finished.err) == (0, True)
    assert cs.resume("a #1? 100%", games=200).run["games"] == 200
    assert not [path for path in Path("a #1? 100%").iterdir() if path.is_dir()]


@pytest.fixture
def another_processor(monkeypatch):
    """Return a function after which `eigh` gives other eigenvectors, which are just as right."""
    monkeypatch.setattr(tuning, "GENERATIONS", 4)
    eigh = np.linalg.eigh

    def reversing(matrix):
        values, vectors = eigh(matrix)
        return (
            (values, vectors)
            if np.array_equal(matrix, np.eye(len(matrix)))
            else (values[::-1], -vectors[:, ::-1])
        )

    return lambda: monkeypatch.setattr(np.linalg, "eigh", reversing)


def test_tune_finds_the_same_script_on_another_processor(another_processor):
    first = cs.tune(TOWER, budget=20_000, games=200, seed=1)
    another_processor()
    assert cs.tune(TOWER, budget=20_000, games=200, seed=1).run["script"] == first.run["script"]


def test_a_tune_of_the_first_release_is_measured_afresh_if_it_takes_another_turn(
    another_processor, monkeypatch
):
    monkeypatch.setattr("citadels_sim.training.evolution.RepeatableCMA", CMA)
    first = cs.tune(TOWER, budget=20_000, games=200, seed=1, out="run")
    documents.write_document(
        Path("run/manifest.json"), documents.read_manifest(Path("run")) | {"version": "0.1.0"}
    )
    another_processor()
    resumed, fresh = cs.resume("run", games=400), cs.tune(TOWER, budget=20_000, games=400, seed=1)
    assert resumed.run["script"] == fresh.run["script"] != first.run["script"]
    assert json.loads(resumed.to_json())["tables"] == json.loads(fresh.to_json())["tables"]


def test_a_newer_numba_that_breaks_the_compiler_is_named_in_one_line(monkeypatch):
    monkeypatch.setattr(compile_watch, "NEWEST_TESTED", (0, 1))
    monkeypatch.setenv("CITADELS_SIM_CACHE", "empty")

    @entry
    def mine() -> int:
        return nonsense  # noqa: F821

    with pytest.raises(CompileError, match="nonsense"):
        mine()
    monkeypatch.delattr(calls, "add_trampoline")
    with pytest.raises(
        cs.InputError, match=rf'with Numba {numba.__version__}\. .* pip install "numba<0\.2"$'
    ):
        generated_entry("def ours() -> int:\n    return 61", "ours", {})()


def test_the_second_compiler_ends_when_the_first_process_is_killed():
    """Its task is one that never ends."""
    script = f"""
import contextlib, time
from citadels_sim.runner import second_compiler
class Endless:
    def __reduce__(self):
        return time.sleep, ({2 * GIVE_UP_SECONDS},)
second_compiler._start([Endless()], contextlib.ExitStack())
time.sleep({GIVE_UP_SECONDS})
"""
    with started("-c", script) as first:
        wait_until(psutil.Process(first.pid).children, first)
        [second] = psutil.Process(first.pid).children()
        first.terminate()
    with suppress(psutil.NoSuchProcess):
        wait_until(lambda: second.status() == psutil.STATUS_ZOMBIE)


def test_threads_follow_the_cores_that_the_process_may_use(monkeypatch):
    monkeypatch.setattr("loky.backend.context._cpu_count_cgroup", lambda *_: 1)
    assert arguments.read_workers(None) == 1


def test_only_the_numbas_that_were_tested_can_be_installed():
    declared = tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]
    assert f"numba>=0.61,<0.{compile_watch.NEWEST_TESTED[1] + 1}" in declared


def test_a_second_process_compiles_what_the_first_then_finds_in_the_cache(monkeypatch):
    monkeypatch.setenv("CITADELS_SIM_CACHE", str(Path("empty").absolute()))
    monkeypatch.setattr(second_compiler, "available_cores", lambda: 2)
    monkeypatch.setattr(second_compiler, "_PATIENCE", 1)
    monkeypatch.setattr(subprocess.Popen, "kill", lambda process: None)  # so that it is waited for
    first, second = (generated_entry(f"def f() -> int:\n    return {each}", "f", {}) for each in (101, 102))
    with watch_compiling() as watch:
        with second_compiler.second_compiler(lambda: [first, second]):
            assert first.address
        assert second.address
    assert (watch.functions, len(list(cache.folder().iterdir()))) == (1, 2)
