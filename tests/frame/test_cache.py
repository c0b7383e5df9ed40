"""The compile cache, on a tiny program in two files."""

import os
import subprocess
import sys
from importlib import import_module, invalidate_caches

import pytest

from citadels_sim.jit import cache as disk
from citadels_sim.jit.compile_watch import watch_compiling
from citadels_sim.jit.digests import globals_read
from tests.support.command import ROOT

CALLED = """
from enum import IntEnum
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.records import Int16, Record

BONUS = 1

class Coin(IntEnum):
    GOLD = 10

class Purse(Record):
    coins: Int16
    debts: Int16

@kernel
def worth(purse: Purse) -> int:
    return purse.coins * Coin.GOLD + BONUS
"""
CALLER = """
from called import Purse, worth
from citadels_sim.jit.kernels import entry

@entry
def doubled(purse: Purse) -> int:
    return 2 * worth(purse)

def answer():
    purse = Purse.new()
    purse.coins = 2
    return doubled(purse)
"""


@pytest.fixture
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("CITADELS_SIM_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def start(tmp_path, monkeypatch, cache):
    """Import the program afresh and run it. It returns the answer, and how many functions were compiled."""
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)

    def run(called=CALLED):
        (tmp_path / "called.py").write_text(called)
        (tmp_path / "caller.py").write_text(CALLER)
        invalidate_caches()
        with watch_compiling() as watch:
            answer = import_module("caller").answer()
        del sys.modules["caller"], sys.modules["called"]
        return answer, watch.functions

    return run


def test_a_cold_kernel_is_compiled_apart_and_gives_the_same_answer(start):
    cold = CALLED.replace("import kernel", "import cold_kernel as kernel")
    assert [start(), start(cold), start(cold)] == [(42, 2), (42, 2), (42, 0)]


def test_a_second_start_compiles_nothing_even_after_a_comment_is_added(start):
    assert start() == (42, 2)
    assert start() == (42, 0)
    assert start(f"# A comment\n{CALLED}") == (42, 0)


def test_any_change_in_a_called_file_is_noticed(start):
    start()
    for old, new, answer in [
        ("+ BONUS", "- BONUS", 38),
        ("BONUS = 1", "BONUS = 2", 44),
        ("GOLD = 10", "GOLD = 20", 82),
        ("coins: Int16\n    debts", "debts: Int16\n    coins", 42),
    ]:
        assert start(CALLED.replace(old, new)) == (answer, 2), new
    assert start() == (42, 0)


def test_damaged_files_are_made_again(start, cache):
    start()
    first, second = cache.iterdir()
    for damage in [
        lambda own, other: b"",
        lambda own, other: own[: len(own) // 2],
        lambda own, other: own[:-9] + bytes([own[-9] ^ 1]) + own[-8:],
        lambda own, other: other,
    ]:
        one, two = first.read_bytes(), second.read_bytes()
        first.write_bytes(damage(one, two))
        second.write_bytes(damage(two, one))
        assert start() == (42, 2)
    assert start() == (42, 0)


def test_a_cache_that_cannot_be_written_only_costs_time(start, cache):
    cache.write_text("a file in the folder's place stops even root")
    assert start() == start() == (42, 2)


@pytest.mark.parametrize("is_damaged", [False, True])
def test_processes_that_start_together_each_get_their_own_code(start, cache, tmp_path, is_damaged):
    if is_damaged:
        start()
        for path in cache.iterdir():
            path.write_bytes(path.read_bytes()[:-100])
    versions = [CALLED, CALLED, CALLED.replace("BONUS = 1", "BONUS = 2")]
    # Each waits with Numba loaded, so that all compile at the same moment.
    script = "import caller, citadels_sim.jit.native.compiler; input('ready\\n'); print(caller.answer())"
    processes = []
    for number, called in enumerate(versions):
        folder = tmp_path / str(number)
        folder.mkdir()
        (folder / "called.py").write_text(called)
        (folder / "caller.py").write_text(CALLER)
        environment = {**os.environ, "PYTHONPATH": str(folder)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "bufsize": 0}
        processes.append(
            subprocess.Popen([sys.executable, "-uc", script], cwd=ROOT, env=environment, **pipes)
        )
    for process in processes:
        process.stdout.readline()
    for process in processes:
        process.stdin.write(b"\n")
    assert [int(process.communicate()[0]) for process in processes] == [42, 42, 44]
    assert len(list(cache.iterdir())) == 4
    assert [start(called) for called in versions] == [(42, 0), (42, 0), (44, 0)]


def test_every_global_is_found_in_a_function_with_very_many():
    names = {f"name_{number}": number for number in range(400)}
    namespace = dict(names)
    exec(f"def many(record): return record.field + {' + '.join(names)}", namespace)
    assert globals_read(namespace["many"]) == names


def test_the_cache_keeps_to_its_limit_by_removing_what_was_used_longest_ago(cache, monkeypatch):
    monkeypatch.setenv("CITADELS_SIM_CACHE_MB", "0.0035")
    names = [f"file_{number:032x}" for number in range(5)]
    for age, name in enumerate(names[:3]):
        disk.save(name, bytes(1000))
        os.utime(cache / name, (age + 1, age + 1))
    for name in ("notes.txt", f"mine_{0:032x}"):
        (cache / name).write_text("a user's")
        os.utime(cache / name, (0, 0))
    disk.load(names[0])
    disk.save(names[3], bytes(1000))
    assert {path.name for path in cache.iterdir()} == {*names[:4], "notes.txt", f"mine_{0:032x}"} - {names[1]}
    monkeypatch.setenv("CITADELS_SIM_CACHE_MB", "lots")
    with pytest.raises(ValueError, match="CITADELS_SIM_CACHE_MB"):
        disk.save(names[4], b"")
