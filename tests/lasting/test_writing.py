"""No file is left half written, none of a user's is destroyed, and a failed save loses no result."""

import errno
import os
from pathlib import Path

import pytest

import citadels_sim as cs
from tests.lasting.support import GAME, PLAYERS, after, tables_of
from tests.support.command import command

TUNE = {"against": "greedy", "budget": 500, "games": 20, "seed": 1}
WRITERS = {
    "new": lambda result: cs.new("rules", GAME, "mine.toml"),
    "position": lambda result: cs.replay(GAME, PLAYERS, seed=1, save="mine.toml", at=1),
    "decisions": lambda result: result.decisions(save="mine.parquet"),
    "folder": lambda result: result.save("copy"),
    "report": lambda result: cs.report("run", out="report"),
}


def files_here():
    return {path: path.read_bytes() for path in Path().rglob("*") if path.is_file()}


def fill_the_disk(patch, after_files=0):
    written = iter(range(after_files))

    def sync(file):
        if next(written, None) is None:
            raise OSError(errno.ENOSPC, os.strerror(errno.ENOSPC))

    patch.setattr(os, "fsync", sync)


@pytest.fixture
def result():
    return cs.simulate(GAME, PLAYERS, games=20, seed=1, out="run")


@pytest.mark.parametrize("name", WRITERS)
def test_a_full_disk_leaves_nothing_that_blocks_the_next_try(name, result, monkeypatch):
    before = files_here()
    with monkeypatch.context() as patch:
        fill_the_disk(patch, after_files=2 if name == "folder" else 0)
        with pytest.raises((OSError, cs.InputError), match="No space left"):
            WRITERS[name](result)
    assert files_here() == before
    WRITERS[name](result)
    assert files_here().keys() > before.keys()


def test_a_users_file_is_never_taken_for_a_temporary_one(result):
    Path("report").mkdir()
    names = ("report/README.md.part", "mine.parquet.part", "run/records.part", "run/result.json.part")
    for name in names:
        Path(name).write_text("mine")
    WRITERS["report"](result)
    WRITERS["decisions"](result)
    cs.resume("run", games=40)
    assert {Path(name).read_text() for name in names} == {"mine"}


def test_a_file_that_appears_during_the_run_stays_and_so_does_the_runs():
    expected = cs.tune(GAME, **TUNE, save="expected.toml")
    with (
        after(1, lambda: Path("best.toml").write_text("mine")),
        pytest.raises(OSError, match="kept") as failure,
    ):
        cs.tune(GAME, **TUNE, save="best.toml")
    assert 'The file is kept as "best-2.toml"' in str(failure.value)
    assert Path("best.toml").read_text() == "mine"
    assert Path("best-2.toml").read_text() == Path("expected.toml").read_text()
    assert tables_of(failure.value.result) == tables_of(expected)


def test_the_command_prints_a_result_that_it_could_not_save(monkeypatch):
    line = f"tune {GAME} --against greedy --budget 500 --games 20 --seed 1"
    fill_the_disk(monkeypatch)
    failed = command(f"{line} --save best.toml --json")
    assert (failed.status, files_here()) == (1, {})
    assert '"tables"' in failed.out
    assert 'cannot write "best.toml": No space left' in failed.err


def test_a_player_outlives_a_folder_that_has_no_room_for_it(monkeypatch):
    def replace(path, target, real=Path.replace):
        if target.suffix == ".npz":
            raise OSError(errno.EFBIG, os.strerror(errno.EFBIG))
        return real(path, target)

    monkeypatch.setattr(Path, "replace", replace)
    with pytest.raises(OSError, match="too large") as failure:
        cs.learn(GAME, budget=500, games=20, seed=1, out="run")
    assert failure.value.result.player.game == GAME


def test_a_folder_that_fills_up_at_the_end_loses_no_result(monkeypatch):
    fill_the_disk(monkeypatch, after_files=2)  # the manifest and the fingerprint
    with pytest.raises(OSError, match="No space left") as failure:
        cs.simulate(GAME, PLAYERS, games=20, seed=1, out="run")
    assert tables_of(failure.value.result) == tables_of(cs.simulate(GAME, PLAYERS, games=20, seed=1))
