"""A real scheduler and real workers, on loopback."""

import json
import shutil
import socket
import sys
from contextlib import ExitStack, chdir, contextmanager
from importlib import import_module
from pathlib import Path
from unittest.mock import patch

import pytest

import citadels_sim as cs
from citadels_sim import catalogue, kit
from citadels_sim.jit import cache
from citadels_sim.runner import cluster
from citadels_sim.runner.progress import ProgressDisplay
from citadels_sim.training import learners, tuning
from tests.kit.kuhn_poker import in_a_file, in_a_notebook
from tests.lasting.support import BOTS, GAME, PLAYERS, after, started, stopped, tables_of, wait_until, write
from tests.support.command import ROOT, command

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.xdist_group("cluster")

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]


class Dask:
    """Its processes work in a folder of their own, so they can read none of a test's files."""

    def __init__(self, folder, stack):
        self._folder, self._stack, file = folder, stack, folder / "scheduler.json"
        self.scheduler = self._start("scheduler", "--port", "0", "--scheduler-file", str(file))
        wait_until(lambda: file.exists() and file.read_text().endswith("}"), self.scheduler)
        self.address = json.loads(file.read_text())["address"]
        self.client = stack.enter_context(distributed.Client(self.address, timeout=240, set_as_default=False))

    def _start(self, kind, *arguments, package=ROOT):
        with chdir(self._folder):
            process = started("-m", f"distributed.cli.dask_{kind}", *LOOPBACK, *arguments, package=package)
            return self._stack.enter_context(process)

    @contextmanager
    def worker(self, package=ROOT):
        before = self.client.nthreads().keys()
        process = self._start("worker", self.address, "--no-nanny", "--nthreads", "1", package=package)
        wait_until(lambda: self.client.nthreads().keys() - before, process)
        yield process
        process.kill()
        wait_until(lambda: self.client.nthreads().keys() == before)


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    with ExitStack() as stack:
        dask = Dask(tmp_path_factory.mktemp("dask"), stack)
        stack.enter_context(dask.worker())
        yield dask


def assert_same_on(scheduler, verb, *arguments, **options):
    there, local = (
        verb(*arguments, **options, seed=1, **each) for each in ({"scheduler": scheduler}, {"workers": 1})
    )
    assert tables_of(there) == tables_of(local)


def test_the_command_sends_scripts_and_rules_and_gets_records_back(dask):
    write({"mine.toml": "[params]\ntrust = -2", "house.toml": "rounds_to_win = 2"})
    line = (
        f"compare {GAME} --players mine.toml,greedy --rules standard --rules house.toml --games 5000 --seed 1"
    )
    assert command(f"{line} --scheduler {dask.address} --out there --records").status == 0
    command(f"{line} --workers 1 --out local")
    there, local = cs.load("there"), cs.load("local")
    assert tables_of(there) == tables_of(local)
    assert there.records().equals(local.records())


def test_card_files_and_saves_travel(dask):
    write({"deck.csv": "name,colour,cost,copies\nhut,red,1,30\nhall,blue,3,30"})
    assert_same_on(dask.client, cs.simulate, "citadels", "2xrandom", cards="deck.csv", games=100)
    shutil.copy(ROOT / "tests" / "gold_fortress" / "version_1.save", "mine.save")
    assert_same_on(dask.client, cs.simulate, "gold-fortress", "random", from_="mine.save", games=100)


@pytest.mark.parametrize("player", ["bots.py:compiled", "bots.py:plain", "ismcts:iterations=20", "master"])
def test_strategies_that_are_code_travel(dask, player):
    write({"bots.py": BOTS})
    assert_same_on(dask.client, cs.simulate, GAME, [player, "greedy"], games=100)


@pytest.mark.parametrize("kind", ["file", "notebook", "module"])
def test_a_users_game_travels(dask, kind, monkeypatch):
    monkeypatch.setattr(catalogue, "_registered", {})
    name = in_a_file()
    if kind != "file":
        monkeypatch.syspath_prepend(Path.cwd())
        kit.register(in_a_notebook() if kind == "notebook" else import_module("kuhn").GAME)
    try:
        assert_same_on(
            dask.client, cs.simulate, name if kind == "file" else "kuhn", "honest,random", games=1000
        )
    finally:
        sys.modules.pop("kuhn", None)


def test_a_worker_with_another_python_is_told_so_before_any_strategy_is_loaded(dask, monkeypatch):
    monkeypatch.setattr(cluster, "PYTHON", "3.0")
    write({"bots.py": BOTS})
    refused = command(f"simulate {GAME} --players bots.py:plain,random --scheduler {dask.address}")
    assert refused.status == 2
    assert f"has Python 3.{sys.version_info.minor}, and this machine has 3.0" in refused.err


def test_a_search_for_parameters_travels(dask, monkeypatch):
    monkeypatch.setattr(tuning, "GENERATIONS", 2)
    assert_same_on(dask.client, cs.tune, GAME, budget=1000, games=100)


def test_a_failing_strategy_is_told_as_it_is_here(dask):
    write({"bots.py": BOTS.replace("view.options[0]", "view.options[99]")})
    line = f"simulate {GAME} --players bots.py:plain,random --seed 1"
    there = command(f"{line} --scheduler {dask.address}")
    assert there == command(line)
    assert there.err.startswith("bots.py:7: first failed")


def test_a_run_stopped_on_a_cluster_is_resumed_here_and_the_client_stays_open(dask):
    stopped(10, cs.simulate, GAME, PLAYERS, games=1e12, scheduler=dask.client)
    stopped(10, cs.simulate, GAME, PLAYERS, games=5000, seed=1, scheduler=dask.client, out="run")
    assert tables_of(cs.resume("run")) == tables_of(cs.simulate(GAME, PLAYERS, games=5000, seed=1))
    wait_until(lambda: not any(dask.client.processing().values()) and not dask.client.who_has())


def test_a_worker_is_killed_in_mid_run(dask, monkeypatch):
    monkeypatch.setattr(cluster, "_BATCH_SECONDS", 0.005)
    older, killed = dask.client.nthreads().keys(), []
    with dask.worker() as process:
        (address,) = dask.client.nthreads().keys() - older

        def kill_it_once_it_has_work():
            if not killed and (dask.client.processing()[address] or dask.client.has_what()[address]):
                killed.append(process.kill())

        with after(0, kill_it_once_it_has_work):
            there = cs.simulate(GAME, PLAYERS, games=50_000, seed=1, scheduler=dask.client)
    assert killed
    assert tables_of(there) == tables_of(cs.simulate(GAME, PLAYERS, games=50_000, seed=1, workers=1))


def test_a_large_work_is_scattered_and_outlives_the_only_worker_that_holds_it(here, monkeypatch):
    """Dask warns of a large graph, and a warning fails a test."""
    monkeypatch.setattr(cluster, "_BATCH_SECONDS", 0.005)
    monkeypatch.setattr(cluster, "pack", lambda work, pack=cluster.pack: pack(work) + bytes(20_000_000))
    with ExitStack() as stack, ExitStack() as first:
        dask, replaced = Dask(here, stack), []
        first.enter_context(dask.worker())

        def replace_the_worker():
            if not replaced:
                first.close()
                replaced.append(stack.enter_context(dask.worker()))

        with after(10, replace_the_worker):
            there = cs.simulate(GAME, PLAYERS, games=50_000, seed=1, scheduler=dask.client)
    assert replaced
    assert tables_of(there) == tables_of(cs.simulate(GAME, PLAYERS, games=50_000, seed=1, workers=1))


def test_a_worker_with_other_code_is_refused_and_a_lost_scheduler_is_told(here):
    shutil.copytree(ROOT / "citadels_sim", "other/citadels_sim")
    rules = Path("other/citadels_sim/games/tower_of_doubt/rules.py")
    rules.write_text(f"{rules.read_text('utf-8')}\nHOUSE_RULE = 1\n", "utf-8")
    line = f"simulate {GAME} --games 100 --seed 1 --out run --scheduler "
    with ExitStack() as stack:
        dask = Dask(here, stack)
        with dask.worker(here / "other"):
            refused = command(line + dask.address)
        assert refused.status == 2
        assert refused.err.startswith("--scheduler: the worker at tcp://127.0.0.1:")
        assert "has other code" in refused.err
        dask.client.close()
        with patch.object(
            ProgressDisplay, "report", lambda _, text: "Waiting" in text and dask.scheduler.kill()
        ):
            lost = command(line + dask.address)
    assert lost.status == 1
    assert "the connection to the Dask scheduler was lost" in lost.err
    assert tables_of(cs.resume("run")) == tables_of(cs.simulate(GAME, games=100, seed=1))


def test_a_scheduler_that_is_not_there_is_bad_input(monkeypatch):
    monkeypatch.setattr(cluster, "_CONNECT_SECONDS", 0.2)
    with socket.socket() as silent:  # bound, so that nothing else can be listening
        silent.bind(("127.0.0.1", 0))
        refused = command(f"simulate {GAME} --out run --scheduler 127.0.0.1:{silent.getsockname()[1]}")
    assert (refused.status, refused.err[:25]) == (2, "--scheduler: cannot reach")
    assert not Path("run").exists()
    with pytest.raises(cs.InputError, match="expected the address"):
        cs.simulate(GAME, scheduler=8786)


def test_learners_are_trained_on_the_workers(dask):
    def compared(**where):
        with patch.object(cache, "load", load_all_but_learners):
            rules = ["standard", "vanished"]
            return cs.compare(GAME, "learned:budget=300:runs=2", rules=rules, games=200, seed=1, **where)

    def load_all_but_learners(name, load=cache.load):
        return None if name.startswith("learner") else load(name)

    with patch.object(learners, "_learn", side_effect=AssertionError):
        there = compared(scheduler=dask.address)
    assert tables_of(there) == tables_of(compared())


def test_effects_travel(dask):
    assert_same_on(
        dask.client, cs.simulate, "citadels", "2xrandom", rules={"king.effect": "turn: gain 1"}, games=100
    )
