"""However often a run is stopped, it ends with the tables of one that never was."""

import shutil
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pandas as pd
import pytest

import citadels_sim as cs
from citadels_sim.runner.plan import Plan
from citadels_sim.strategies.players import read_players
from citadels_sim.training import tuning
from citadels_sim.verbs import arguments
from tests.lasting.support import BOTS, GAME, PLAYERS, more_metrics, stopped, tables_of, write
from tests.support.command import command

RULES = ["standard", "standard:twos_win=false:rounds_to_win=2"]
SEVEN_CHANGES = (
    "vanished:peek_vanished=true:rounds_to_win=2:twos_win=false"
    ":equal_sums=draw:starter=trailer:level_starter=keep"
)
RUNS = {
    "simulate": (cs.simulate, {"players": PLAYERS, "games": 30_000}),
    "precision": (cs.simulate, {"players": PLAYERS, "precision": 0.004}),
    "compare": (cs.compare, {"players": PLAYERS, "rules": RULES, "games": 4000}),
    "attribute": (cs.compare, {"players": PLAYERS, "rules": RULES, "games": 2000, "attribute": True}),
    "sampled attribute": (
        cs.compare,
        {"players": PLAYERS, "rules": ["standard", SEVEN_CHANGES], "games": 400, "attribute": True},
    ),
    "sweep": (cs.sweep, {"players": PLAYERS, "vary": {"rounds_to_win": range(1, 4)}, "games": 2000}),
    "tournament": (cs.tournament, {"strategies": "balanced,greedy,random", "games": 6000}),
    "tune": (cs.tune, {"against": "greedy", "budget": 6000, "games": 3000}),
    "priorities": (
        cs.priorities,
        {
            "game": "citadels",
            "decision": "pick",
            "options": "king+thief+merchant+warlord",
            "against": "random",
        }
        | {"budget": 4000, "games": 200},
    ),
    "cards": (cs.cards, {"game": "citadels", "players": 2, "games": 100}),
}


def decisions(result):
    return result.run["timing"]["decisions"]


@pytest.mark.parametrize("name", RUNS)
def test_a_run_that_is_stopped_again_and_again_plays_each_game_once(name, monkeypatch):
    monkeypatch.setattr(tuning, "GENERATIONS", 4)
    verb, own = RUNS[name]
    options, reports = {"game": GAME, "seed": 1, **own}, []
    with monkeypatch.context() as patch:
        patch.setattr(
            "citadels_sim.runner.progress.ProgressDisplay.playing", lambda _, done, of: reports.append(done)
        )
        whole = verb(**options, workers=1)
    sittings = [stopped(1, verb, **options, workers=4, out="run")]
    for share in (0.3, 0.75):
        assert cs.load("run").to_json() == sittings[-1].to_json()
        sittings.append(stopped(share * reports[-1], cs.resume, "run", workers=8))
    sittings.append(cs.resume("run"))
    assert tables_of(sittings[-1]) == tables_of(whole) == tables_of(cs.load("run"))
    assert {**cs.load("run").run, "timing": None} == {**whole.run, "timing": None}
    assert repr(cs.load("run").full()) == repr(whole.full())
    assert all(map(decisions, sittings))
    assert sum(map(decisions, sittings)) == decisions(whole)


@pytest.mark.parametrize("name", ["simulate", "attribute", "tournament", "tune"])
def test_an_extended_run_is_the_longer_one(name):
    verb, own = RUNS[name]
    options = {"game": GAME, "seed": 2, **own}
    short, long = verb(**options, out="run"), verb(**options | {"games": own["games"] + 1001})
    extended = cs.resume("run", games=own["games"] + 1001)
    assert tables_of(short) != tables_of(extended) == tables_of(long) == tables_of(cs.load("run"))
    assert decisions(short) + decisions(extended) == decisions(long)


@pytest.mark.parametrize("name", ["simulate", "attribute", "sampled attribute"])
def test_a_half_done_run_goes_on_with_the_metrics_that_it_began_with(name):
    verb, own = RUNS[name]
    options = {"game": GAME, "seed": 1, "records": True, **own}
    whole = verb(**options | {"records": False})
    first = stopped(whole.run["games"] * (0.5 if name == "simulate" else 3), verb, **options, out="run")
    with more_metrics():
        assert {"new_of_game", "new_of_seats"} <= cs.simulate(GAME, games=2).run["metrics"].keys()
        resumed = cs.resume("run")
    assert tables_of(resumed) == tables_of(whole)
    assert resumed.run["metrics"] == whole.run["metrics"]
    assert resumed.records().equals(whole.records())
    assert decisions(first) + decisions(resumed) == decisions(whole)


def test_a_half_done_run_goes_on_after_its_metrics_change_places(monkeypatch):
    verb, own = RUNS["attribute"]
    whole, first = verb(GAME, **own, seed=1), stopped(5000, verb, GAME, **own, seed=1, out="run")
    monkeypatch.setattr(
        Plan, "metrics", property(lambda plan: [*(usual := plan.game.metrics.of_game)[-2::-1], usual[-1]])
    )
    resumed = cs.resume("run")
    for name in ("metrics", "attribution"):
        now, then = (sorted(map(repr, tables_of(each)[name])) for each in (resumed, whole))
        assert now == then
    assert decisions(first) + decisions(resumed) == decisions(whole)


def results_in(folder):
    paths = (
        path for path in Path(folder).iterdir() if path.suffix in (".csv", ".png") or path.stem == "result"
    )
    return {path.name: path.read_bytes() for path in paths}


@pytest.mark.parametrize("name", ["sweep", "attribute", "tune"])
def test_a_finished_result_stays_until_its_extension_is_whole(name):
    verb, own = RUNS[name]
    finished = verb(GAME, **own, seed=2, out="run")
    before = results_in("run")
    assert "plot.png" in before
    stopped(1, cs.resume, "run", games=4000)
    assert results_in("run") == before
    assert tables_of(cs.load("run")) == tables_of(finished)
    assert tables_of(cs.resume("run")) == tables_of(verb(GAME, **own | {"games": 4000}, seed=2))
    assert decisions(cs.load("run")) > 0
    assert results_in("run").keys() == before.keys()


@pytest.mark.parametrize("games", [1000, 1500])
def test_an_extension_that_asks_too_much_can_be_given_up(games):
    options = {"game": GAME, "players": PLAYERS, "seed": 2}
    finished = cs.simulate(**options, games=1000, records=True, out="run")
    stopped(5000, cs.resume, "run", games=2e9)
    assert cs.load("run").records().equals(finished.records())
    shorter, fresh = cs.resume("run", games=games), cs.simulate(**options, games=games)
    assert tables_of(shorter) == tables_of(cs.resume("run")) == tables_of(fresh)
    assert decisions(finished) + decisions(shorter) == decisions(fresh)
    assert len(pd.read_parquet("run/records")) == 2 * games


def test_a_run_cannot_be_made_shorter_and_a_finished_one_is_left_alone():
    cs.simulate(GAME, games=100, out="run")
    before = {path: path.read_bytes() for path in Path("run").iterdir()}
    refused = command("resume run --games 99")
    assert (refused.status, refused.err[:33]) == (2, "--games: this run is of 100 games")
    assert command("resume run --full").out == f"{cs.load('run').full()}\n"
    assert {path: path.read_bytes() for path in Path("run").iterdir()} == before


def test_a_partial_result_is_that_of_a_shorter_run_even_without_a_folder():
    partial = stopped(500, cs.simulate, GAME, PLAYERS, games=1e12, seed=3)
    assert tables_of(partial) == tables_of(cs.simulate(GAME, PLAYERS, games=partial.run["games"], seed=3))


def test_a_partial_result_can_be_saved_later_and_resumed_with_its_drawn_seed():
    partial = stopped(1, cs.simulate, GAME, PLAYERS, games=1000)
    partial.save("run")
    whole = cs.simulate(GAME, PLAYERS, games=1000, seed=partial.run["seed"])
    assert tables_of(cs.resume("run")) == tables_of(whole)


@pytest.mark.parametrize(
    "player", ["own/mine.toml", "2xshy.toml", "own/bots.py:compiled", "own/bots.py:plain"]
)
def test_resume_and_replay_need_neither_the_users_files_nor_their_folder(player, here, monkeypatch):
    (here / "work").mkdir()
    monkeypatch.chdir("work")
    write(
        {
            "own/mine.toml": 'extends = "base.toml"\n[params]\ntrust = -2',
            "own/base.toml": "[params]\ncuriosity = 0",
            "2xshy.toml": "[params]\ncuriosity = -3",
            "own/bots.py": BOTS,
            "house.toml": "rounds_to_win = 2",
        }
    )
    options = {"players": [player, "greedy"], "seed": 4}
    whole = cs.compare(GAME, **options, rules=["standard", "house.toml"], games=300)
    game = cs.replay(GAME, **options, rules="house.toml", index=7)
    stopped(1, cs.compare, GAME, **options, rules=["standard", Path("house.toml")], games=300, out="../run")
    monkeypatch.chdir(here)
    shutil.rmtree("work")
    write({"house.toml": "rounds_to_win = 9"})
    assert tables_of(cs.resume("run")) == tables_of(whole)
    assert command("replay run --index 7 --variant house --json").out == f"{game.to_json()}\n"
    assert cs.replay("run", index=7).events != game.events


CELL = """
def wary(odds, compiled):
    @cs.strategy("tower-of-doubt", "place", compiled=compiled)
    def mine(view):
        return view.options[PLACE] if view.chance(odds) else None
    return mine
"""


@pytest.mark.parametrize("compiled", [True, False])
def test_a_function_from_a_cell_is_saved_as_it_stood_when_the_run_began(compiled):
    cell = {"cs": cs, "__name__": "__main__", "PLACE": 0}
    exec(CELL, cell)
    players = [cell["wary"](0.5, compiled)] * 2
    whole = cs.simulate(GAME, players, games=200, seed=5)
    partial = stopped(1, cs.simulate, GAME, players, games=200, seed=5)
    cell["PLACE"], players[0] = -1, "random"
    partial.save("run")
    assert tables_of(cs.resume("run")) == tables_of(whole)


def test_a_strategy_that_cannot_be_saved_is_refused_only_when_it_is_to_be():
    lock = threading.Lock()
    holding = cs.strategy(GAME, compiled=False)(lambda view: None if lock else 1)
    assert cs.simulate(GAME, [holding, "random"], games=2).run["games"] == 2
    with pytest.raises(cs.InputError, match="cannot be saved"):
        cs.simulate(GAME, [holding, "random"], games=2, out="run")
    assert not Path("run").exists()


def test_a_run_is_replayed_from_its_own_copies_under_another_home_folder(here, monkeypatch):
    write({"ann/mine.toml": 'extends = "greedy"', "bob/mine.toml": 'extends = "random"'})
    monkeypatch.setenv("HOME", str(here / "ann"))
    records = cs.simulate(GAME, "~/mine.toml,balanced", games=200, seed=1, out="run").records()
    assert str(here) not in Path("run/manifest.json").read_text()
    monkeypatch.setenv("HOME", str(here / "bob"))
    assert cs.load("run").records().equals(records)


def test_two_threads_each_run_their_own_study(monkeypatch):
    study = f'game = "{GAME}"\n[[step]]\nverb = "simulate"\nrules = "house.toml"\ngames = 10'
    for rounds in (1, 2):
        write({f"{rounds}/study.toml": study, f"{rounds}/house.toml": f"rounds_to_win = {rounds}"})
    together, read = threading.Barrier(2, timeout=60), read_players

    def read_together(*given):
        together.wait()
        return read(*given)

    monkeypatch.setattr(arguments, "read_players", read_together)
    with ThreadPoolExecutor(2) as pool:
        studies = list(pool.map(cs.run, ["1/study.toml", "2/study.toml"]))
    assert [each.steps["simulate"].run["rules"]["rounds_to_win"] for each in studies] == [1, 2]
