"""A game of one's own under each verb, named by its file or registered."""

import importlib
import json
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim import catalogue, kit
from tests.kit.kuhn_poker import SOURCE, in_a_file, in_a_notebook
from tests.support.command import command

DOUBLE_ANTE = ("state.table.staked[1] = 1", "state.table.staked[1] = 2")
FEW = {"games": 200, "seed": 1}


def code_of(folder):
    return json.loads(Path(folder, "manifest.json").read_text())["code"]


def tables(result):
    return json.loads(result.to_json())["tables"]


@pytest.mark.parametrize(
    "line",
    [
        "sweep kuhn.py --vary cards=3,13 --games 100",
        "tournament kuhn.py --strategies balanced,honest,random --games 600",
        "tune kuhn.py --strategy honest --metric score --budget 1e4 --games 100 --save tuned.toml",
        "priorities kuhn.py --decision open --options check+bet --budget 1e3 --games 100",
        "replay kuhn.py --seed 1",
        "strategies kuhn.py",
        "new rules kuhn.py house.toml",
    ],
)
def test_a_verb_takes_the_file_in_place_of_a_name(line):
    in_a_file()
    finished = command(line)
    assert finished.status == 0, finished.err


@pytest.mark.parametrize(
    ("line", "reason"),
    [
        ("solve kuhn.py", "offers no exact solution"),
        ("cards kuhn.py", "has no cards to weigh"),
        ("new cards kuhn.py deck.csv", "Kuhn poker has no cards"),
        ("simulate kuhn", "Name a game of your own by its .py file"),
        ("simulate kuhn.py --rules standard:bets=2", "See `citadels-sim rules kuhn.py`"),
        ("simulate absent.py", 'cannot read "absent.py"'),
    ],
)
def test_what_cannot_be_done_is_refused_with_the_reason(line, reason):
    in_a_file()
    finished = command(line)
    assert finished.status == 2
    assert reason in finished.err


def test_a_game_that_states_only_what_it_must_is_played_and_told():
    text = SOURCE[: SOURCE.index("    features=FEATURES")] + ")"
    Path("bare.py").write_text("\n".join(line for line in text.split("\n") if "  note(" not in line))
    kit.check_game("bare.py", games=3)
    usual, random = (cs.simulate("bare.py", f"2x{name}", **FEW) for name in ("balanced", "random"))
    assert tables(usual)["seats"] == tables(random)["seats"]
    view = cs.replay("bare.py", seed=1, views=True).events[0]["view"]
    assert view == {"scores": [0, 0], "staked": [1, 1], "card": view["card"]}


def test_registering_again_replaces_the_game_and_leaves_earlier_results_whole():
    kit.register(in_a_notebook())
    before = cs.simulate("kuhn", **FEW)
    kit.register(in_a_notebook(DOUBLE_ANTE))
    assert set(cs.simulate("Kuhn", **FEW).records().score.abs()) == {2, 3}
    assert set(before.records().score.abs()) == {1, 2}
    assert list(cs.list_games().tables["games"].game[4:]) == ["kuhn"]


def test_an_edit_to_the_file_takes_effect_at_once():
    assert set(cs.simulate(Path(in_a_file()), **FEW).records().score.abs()) == {1, 2}
    assert set(cs.simulate(in_a_file(DOUBLE_ANTE), **FEW).records().score.abs()) == {2, 3}


def test_a_run_goes_on_from_its_own_copy_of_the_file():
    whole = cs.simulate(in_a_file(), games=400, seed=1)
    told = repr(cs.replay("kuhn.py", seed=1, index=5))
    cs.simulate("kuhn.py", **FEW, out="run")
    Path("kuhn.py").unlink()
    assert tables(cs.resume("run", games=400)) == tables(whole)
    assert repr(cs.replay("run", index=5)) == told


def test_loading_runs_none_of_the_file():
    file = in_a_file(("from enum", "__import__('pathlib').Path('ran').touch()\nfrom enum"))
    saved = cs.simulate(file, **FEW, out="run")
    Path("ran").unlink()
    loaded = cs.load("run")
    assert (repr(loaded), loaded.plot().png()) == (repr(saved), saved.plot().png())
    assert not Path("ran").exists()
    loaded.records()
    assert Path("ran").exists()


@pytest.mark.parametrize("is_imported", [False, True])
def test_the_saved_digest_covers_the_whole_file(is_imported):
    for folder, edits in [("first", []), ("second", [("# what everyone sees", "# public")])]:
        name = in_a_file(*edits)
        if is_imported:
            kit.register(importlib.reload(importlib.import_module("kuhn")).GAME)
        cs.simulate("kuhn" if is_imported else name, **FEW, out=folder)
    assert code_of("first") != code_of("second")


def test_a_registered_games_run_goes_on_only_with_the_same_game():
    kit.register(in_a_notebook())
    cs.simulate("kuhn", **FEW, out="run")
    catalogue._registered.clear()
    assert cs.load("run").run["games"] == 200
    with pytest.raises(cs.InputError, match=r"`kit\.register` it first"):
        cs.resume("run", games=400)
    for edit in (DOUBLE_ANTE, ("0.333333333", "0.3")):
        kit.register(in_a_notebook(edit))
        with pytest.raises(cs.InputError, match=r"come out differently now.*register the game as it was"):
            cs.resume("run", games=400)
    kit.register(in_a_notebook())
    assert cs.resume("run", games=400).run["games"] == 400


def test_a_python_strategy_plays_it():
    @cs.strategy("kuhn", "open", compiled=False)
    def maniac(view):
        return "bet"

    events = cs.replay(in_a_file(), [maniac, maniac], seed=1).events
    assert events[1]["choice"] == "bet"


def test_a_built_in_games_name_cannot_be_taken():
    with pytest.raises(cs.InputError, match='"Citadels" is taken'):
        kit.register(in_a_notebook(('name="kuhn"', 'name="Citadels"')))


def test_a_study_of_a_file_game_runs_from_another_folder_and_reports_without_the_file(here):
    (here / "studies").mkdir()
    cs.new("study", in_a_file(), "studies/mine.toml")
    study = cs.run("studies/mine.toml", quick=True)
    assert study.steps["usual"].run["title"] == "Kuhn poker"
    (here / "kuhn.py").unlink()
    [page] = cs.report(study.folder, format="html")
    assert "Kuhn poker" in page.read_text("utf-8")
