"""Results and arguments behave as other Python objects do."""

import os
import pickle
import subprocess
from concurrent.futures import ProcessPoolExecutor
from multiprocessing import get_context
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

import citadels_sim as cs
from tests.lasting.support import GAME, PLAYERS, stopped, tables_of, write
from tests.support.command import ROOT, as_process, command

pytestmark = pytest.mark.usefixtures("here")
FEW = {"games": 20, "seed": 1}


def test_a_result_comes_back_from_a_process_pool(monkeypatch):
    monkeypatch.setenv("PYTHONPATH", str(ROOT))
    with ProcessPoolExecutor(1, get_context("spawn")) as pool:
        theirs = pool.submit(cs.simulate, GAME, PLAYERS, **FEW).result()
    mine = cs.simulate(GAME, PLAYERS, **FEW)
    assert repr(theirs) == repr(mine)
    assert theirs.records().equals(mine.records())
    theirs.save("run")
    assert cs.replay("run", index=3).events == cs.replay(GAME, PLAYERS, seed=1, index=3).events


def test_whatever_a_verb_returns_or_raises_can_be_pickled():
    cs.new("study", GAME, "study.toml")
    things = [
        cs.tournament(GAME, PLAYERS, **FEW, out="run"),
        cs.load("run"),
        cs.replay("citadels", seed=1),
        cs.list_rules(GAME),
        cs.run("study.toml", quick=True),
        cs.InputError("wrong", "here"),
    ]
    assert [repr(pickle.loads(pickle.dumps(each))) for each in things] == list(map(repr, things))
    stop = cs.Interrupted(stopped(1, cs.simulate, GAME, games=1e9), None)
    assert repr(pickle.loads(pickle.dumps(stop)).result) == repr(stop.result)


@pytest.mark.parametrize("kind", [np.array, pd.Series, pd.Index, tuple, iter])
def test_any_sequence_serves_as_a_list(kind):
    def answers(listed):
        players, rules = ["balanced", "greedy"], ["standard", "vanished"]
        results = [
            cs.compare(GAME, listed(players), rules=listed(rules), **FEW),
            cs.compare(GAME, strategies=listed(players), against=listed(["random"]), **FEW),
            cs.sweep(GAME, vary={"rounds_to_win": listed([1, 2])}, **FEW),
        ]
        return [*map(tables_of, results), cs.replay(GAME, listed(players), seed=1).events]

    assert answers(kind) == answers(list)


def test_a_listings_column_names_a_tournaments_strategies():
    table = cs.list_strategies(GAME).tables["strategies"].head(3)
    assert cs.tournament(GAME, table.strategy, **FEW).run["players"] == list(table.strategy)
    for wrong in ({"players": table}, {"rules": table.strategy}):
        with pytest.raises(cs.InputError):
            cs.simulate(GAME, **wrong)


@pytest.mark.parametrize("folder", ["Smith, Ann", "10:30", "a=b:c,d"])
def test_a_path_may_hold_a_comma_or_a_colon(folder):
    def line(folder):
        deck = "name,colour,cost,copies\n" + "".join(f"Hut {number},red,1,5\n" for number in range(9))
        write(
            {
                f"{folder}/mine.toml": 'pick = "king"',
                f"{folder}/house.toml": "starting_gold = 3",
                f"{folder}/deck.csv": deck,
            }
        )
        players, rules = (
            f"random,2x{folder}/mine.toml:rich=3,rush",
            f"{folder}/house.toml:cards={folder}/deck.csv",
        )
        return f"simulate citadels --players '{players}' --rules '{rules}' --games 8 --seed 1"

    assert command(f"{line(folder)} --out odd").status == command(f"{line('plain')} --out usual").status == 0
    assert tables_of(cs.load("odd")) == tables_of(cs.load("usual"))
    Path(folder, "mine.toml").unlink()
    assert "mine:rich=3" in cs.replay("odd").run["players"]


def test_a_disabled_compiler_gets_one_line():
    environment = {**os.environ, "NUMBA_DISABLE_JIT": "1"}
    finished = subprocess.run(
        as_process(f"simulate {GAME}"), cwd=ROOT, env=environment, capture_output=True, text=True
    )
    assert (finished.returncode, finished.stderr.count("\n")) == (2, 1)
    assert finished.stderr.startswith("NUMBA_DISABLE_JIT: games run only as compiled code")
