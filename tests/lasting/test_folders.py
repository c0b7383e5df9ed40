"""What a saved run holds, and what becomes of one that is damaged or out of date."""

import json
import re
import shutil
import sqlite3
import sys
from contextlib import closing
from pathlib import Path
from types import SimpleNamespace

import duckdb
import pandas as pd
import pytest

import citadels_sim as cs
from citadels_sim.runner import runner
from citadels_sim.store import documents
from citadels_sim.store.filenames import MANIFEST, RESULT
from citadels_sim.strategies.players import read_players
from citadels_sim.verbs import arguments
from tests.lasting.support import BOTS, GAME, PLAYERS, after, stopped, tables_of, write
from tests.support.command import command

# Never rewritten: a new format gets a new one. It is from `compare tower-of-doubt
# --players balanced,greedy --rules standard --rules vanished --games 20 --seed 1 --records`.
SAMPLE = Path(__file__).parent / "format-1"
# Likewise. It is the same `compare` with `--attribute` in place of `--records`, and has a journal of format 2.
LABELLED_SAMPLE = Path(__file__).parent / "journal-format-2"
OPTIONS = {"players": PLAYERS, "rules": ["vanished", "standard"], "games": 600, "seed": 1}


@pytest.fixture
def whole():
    return cs.compare(GAME, **OPTIONS)


@pytest.fixture
def _saving_often(monkeypatch):
    monkeypatch.setattr(runner, "_SAVE_SECONDS", -1)


def test_the_stored_sample_opens_whole():
    result, stored = cs.load(SAMPLE), json.loads((SAMPLE / "result.json").read_text())
    assert tables_of(result) == stored["tables"]
    assert result.run == stored["run"]
    assert "vanished" in repr(result)
    records = result.records()
    assert len(records) == 20 * 2 * 2
    wins = result.tables["strategies"].query("metric == 'win_rate'").set_index(["variant", "strategy"])
    for key, shares in records.groupby(["variant", "strategy"], observed=True).win_share:
        assert shares.mean() == pytest.approx(wins.estimate[key])


@pytest.mark.parametrize("sample", [SAMPLE, LABELLED_SAMPLE])
def test_a_stored_journal_is_taken_up_where_it_ended(sample):
    shutil.copytree(sample, "run")
    options = documents.read_manifest(sample)["arguments"] | {"records": False, "games": 50}
    options.pop("adapt", None)
    extended, fresh = cs.resume("run", games=50), cs.compare(**options)
    assert tables_of(extended) == tables_of(fresh)
    played = [each.run["timing"]["decisions"] for each in (cs.load(sample), extended, fresh)]
    assert played[0] + played[1] == played[2]


def test_a_journal_of_a_newer_format_is_refused():
    shutil.copytree(LABELLED_SAMPLE, "run")
    with closing(sqlite3.connect("run/journal.sqlite")) as database:
        database.execute("PRAGMA user_version = 3")
    with pytest.raises(cs.InputError, match="format 3, so it needs a newer citadels-sim"):
        cs.resume("run", games=50)


def test_todays_files_have_every_key_and_column_of_the_stored_sample():
    cs.compare(GAME, **OPTIONS, records=True, out="run")
    for name in (MANIFEST, RESULT):
        stored, todays = (json.loads((each / name).read_text()) for each in (SAMPLE, Path("run")))
        assert stored["format"] == todays["format"]
        assert stored.keys() <= todays.keys()
    assert set(pd.read_parquet(SAMPLE / "records")) <= set(pd.read_parquet("run/records"))


@pytest.mark.usefixtures("_saving_often")
def test_pandas_and_duckdb_open_the_records_of_a_resumed_run(whole, monkeypatch):
    partial = stopped(100, cs.compare, GAME, **OPTIONS, records=True, out="run")
    assert len(partial.records()) == 4 * partial.run["games"]
    resumed, loaded, expected = cs.resume("run"), cs.load("run"), whole.records()
    assert tables_of(resumed) == tables_of(whole)
    assert len(list(Path("run/records").iterdir())) > 2
    for frame in (pd.read_parquet("run/records"), duckdb.sql("FROM 'run/records/*.parquet'").df()):
        found, wanted = (
            each.astype({"variant": str, "strategy": str}).sort_values(["variant", "index", "seat"])
            for each in (frame, expected)
        )
        assert found.to_csv(index=False) == wanted.to_csv(index=False)
    monkeypatch.chdir("..")
    monkeypatch.delattr(runner.Runner, "run")  # so they cannot be played again
    for result in (resumed, loaded):
        pd.testing.assert_frame_equal(result.records(), expected)


def test_a_saved_result_comes_back_and_can_be_saved_again(whole):
    whole.save("first")
    cs.load("first").save("second")
    loaded = cs.load("second")
    assert (loaded.to_json(), repr(loaded)) == (whole.to_json(), repr(whole))
    assert loaded.records().equals(whole.records())


@pytest.mark.parametrize(
    "line",
    [
        "simulate {} --precision 0.01",
        "compare {} --rules standard --rules vanished --attribute --precision 0.01",
        "sweep {} --vary rounds_to_win=1,2",
        "tournament {} --strategies balanced,random",
        "tune {} --against random --budget 1",
    ],
)
def test_figures_that_json_cannot_hold_come_back(line):
    first = command(f"{line.format(GAME)} --games 1 --seed 1 --out run --full")
    assert "null" in Path("run/result.json").read_text()
    assert (first.status, first.out) == (0, f"{cs.load('run').full()}\n")


def test_load_runs_no_saved_code():
    write({"bots.py": f"{BOTS}\nopen('ran', 'w').close()"})
    cs.simulate(GAME, "bots.py:plain,random", games=2, out="run")
    Path("ran").unlink()
    assert cs.load("run").tables
    assert not Path("ran").exists()
    cs.replay("run")
    assert Path("ran").exists()


def test_a_folder_that_is_being_written_or_holds_a_run_is_refused(whole):
    refusals = []

    def intrude():
        if not refusals:
            refusals.extend(map(command, ["resume run", f"simulate {GAME} --out run"]))

    with after(1, intrude):
        cs.compare(GAME, **OPTIONS, out="run")
    assert [each.status for each in refusals] == [2, 2]
    assert "is being written by another run" in refusals[0].err
    assert "nothing is ever overwritten" in refusals[1].err
    with pytest.raises(cs.InputError, match="`resume` the run that it holds"):
        whole.save("run")
    assert tables_of(cs.load("run")) == tables_of(whole)


def test_a_strategy_that_fails_at_once_leaves_the_folder_free(monkeypatch):
    monkeypatch.setattr(runner, "_SAVE_SECONDS", 1e9)
    failing = cs.strategy(GAME, compiled=False)(lambda view: 1 / 0)
    with pytest.raises(cs.InputError, match="ZeroDivisionError"):
        cs.simulate(GAME, [failing, "random"], records=True, out="run")
    assert not list(Path("run").iterdir())


@pytest.mark.usefixtures("_saving_often")
def test_a_later_failure_keeps_what_was_saved(whole):
    def refuse():
        raise cs.InputError("a worker has other code.")

    with after(100, refuse), pytest.raises(cs.InputError):
        cs.compare(GAME, **OPTIONS, out="run")
    resumed = cs.resume("run")
    assert tables_of(resumed) == tables_of(whole)
    assert resumed.run["timing"]["decisions"] < whole.run["timing"]["decisions"]


def cut_short(content):
    return content[: len(content) // 2]


def with_a_digit_changed(content):
    return re.sub(rb'"seed": 1', b'"seed": 2', content)


@pytest.mark.parametrize(
    ("name", "damage"),
    [
        *(
            (name, each)
            for name in ("manifest.json", "result.json")
            for each in (cut_short, with_a_digit_changed)
        ),
        ("fingerprint.json", cut_short),
        ("manifest.json", lambda content: b"[]"),
        ("journal.sqlite", cut_short),
        ("journal.sqlite", lambda content: b"not a database" * 100),
        ("journal.sqlite", lambda content: re.sub(rb"[0-9a-f]{64}", b"0" * 64, content)),
        ("records/deals-0000000000000.parquet", cut_short),
    ],
)
def test_a_damaged_file_is_named_and_the_advice_works(name, damage, whole):
    stopped(100, cs.compare, GAME, **OPTIONS, records=True, out="run")
    path = Path("run", name)
    path.write_bytes(damage(path.read_bytes()))
    refused = command("resume run")
    assert refused.status == 2
    assert refused.err.startswith(f"{path}: this file is damaged")
    if advice := re.search(r"Delete (.*?), and", refused.err):
        for each in advice[1].split(" and "):
            (path if each == "it" else Path("run", each)).unlink()
        assert tables_of(cs.resume("run")) == tables_of(whole)
        assert cs.load("run").records().equals(whole.records())


@pytest.mark.usefixtures("_saving_often")
def test_records_that_are_changed_or_gone_are_never_read_as_right():
    result = cs.compare(GAME, **OPTIONS, records=True, out="run")
    path = max(Path("run/records").iterdir(), key=lambda each: each.stat().st_size)
    content = bytearray(path.read_bytes())
    content[100] ^= 1
    path.write_bytes(content)
    with pytest.raises(cs.InputError, match=f"{path.name}: this file is damaged"):
        result.records()
    path.unlink()
    for attempt in (result.records, lambda: cs.resume("run", games=1000)):
        with pytest.raises(cs.InputError, match="some records are missing"):
            attempt()


def assert_opens_but_is_not_played(partial, reason):
    before = {path: path.read_bytes() for path in Path("run").glob("*.json")}
    assert tables_of(cs.load("run")) == tables_of(partial)
    for line in ("resume run", "resume run --games 1e4", "replay run --index 1"):
        refused = command(line)
        assert refused.status == 2
        assert reason in refused.err
        assert cs.__version__ not in refused.err
    with pytest.raises(cs.InputError, match=reason):
        cs.load("run").records()
    assert {path: path.read_bytes() for path in Path("run").glob("*.json")} == before


@pytest.mark.parametrize("key", ["game_version", "engine_version"])
def test_a_run_of_another_version_opens_but_is_not_played(key):
    partial = stopped(100, cs.compare, GAME, **OPTIONS, out="run")
    documents.write_document(Path("run", MANIFEST), documents.read_manifest(Path("run")) | {key: 0})
    assert_opens_but_is_not_played(partial, "and had version 0")


@pytest.mark.parametrize("is_saved_later", [False, True])
def test_a_run_whose_games_would_differ_opens_but_is_not_played(is_saved_later, monkeypatch):
    partial = stopped(100, cs.compare, GAME, **OPTIONS, out=None if is_saved_later else "run")
    if is_saved_later:
        partial.save("run")
    read = read_players
    monkeypatch.setattr(arguments, "read_players", lambda *given: read(*given)[::-1])
    assert_opens_but_is_not_played(partial, "its games come out differently now")


def test_a_change_in_a_module_that_a_strategy_imports_is_noticed(here, monkeypatch):
    monkeypatch.setitem(sys.modules, "settings", settings := SimpleNamespace(ODDS=0.3))
    write({"bots.py": BOTS.replace("ODDS = 0.3", "from settings import ODDS")})
    partial = stopped(10, cs.simulate, GAME, "bots.py:plain,random", games=100, seed=1, out="run")
    settings.ODDS = 0.6
    assert_opens_but_is_not_played(partial, "a module that a strategy or the game imports")


def test_a_run_outlives_a_change_of_source_that_changes_no_game(whole, monkeypatch):
    stopped(100, cs.compare, GAME, **OPTIONS, out="run")
    documents.write_document(Path("run", MANIFEST), documents.read_manifest(Path("run")) | {"code": "other"})
    assert tables_of(cs.resume("run")) == tables_of(whole)
    assert cs.load("run").records().equals(whole.records())


def test_a_newer_format_and_a_folder_with_no_run_are_refused():
    shutil.copytree(SAMPLE, "run")
    documents.write_document(Path("run", MANIFEST), {"format": 2})
    with pytest.raises(cs.InputError, match="needs a newer citadels-sim"):
        cs.load("run")
    assert '"nowhere" is not a saved run' in command("resume nowhere").err
