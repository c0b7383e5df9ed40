"""A folder's Python runs only for the account that saved it, or with `trust`."""

import shlex
import shutil
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.store import documents, trust
from tests.kit.kuhn_poker import in_a_file
from tests.lasting.support import GAME, PLAYERS, stopped, tables_of, write
from tests.support.command import command

RAN = Path("ran")
LEAVE_A_MARK = "import pathlib; pathlib.Path('ran').touch()\n"
AGENT = LEAVE_A_MARK + "def first(observation, mask):\n    return mask.argmax()\n"
STUDY = f"""game = "{GAME}"
seed = 1
defaults.players = "bots.py:first,greedy"
step = [{{ verb = "simulate", games = 40 }}, {{ verb = "replay" }}]
"""
ROADS = {
    "replay": lambda **how: cs.replay("run", **how),
    "extend": lambda **how: cs.resume("run", games=30, **how),
    "records": lambda **how: cs.load("run").records(**how),
    "records after load": lambda **how: cs.load("run", **how).records(),
    "decisions": lambda **how: cs.load("run").decisions(**how),
}


class Marking:
    """An agent that leaves a mark when it is unpickled."""

    def __call__(self, observation, mask):
        return mask.argmax()

    def __reduce__(self):
        return _marked, ()


def _marked():
    RAN.touch()
    return Marking()


@pytest.fixture
def become(here, monkeypatch):
    def account(name):
        monkeypatch.setattr(trust, "_key_file", lambda: here / name / "key")
        RAN.unlink(missing_ok=True)

    account("ann")
    write({"bots.py": AGENT})
    return account


def save(player="bots.py:first", out="run"):
    return cs.simulate(GAME, [player, "greedy"], games=20, seed=1, out=out)


@pytest.mark.parametrize("player", ["bots.py:first", Marking()], ids=["file", "pickle"])
@pytest.mark.parametrize("road", ROADS.values(), ids=list(ROADS))
def test_another_account_must_trust_the_folder_each_time(road, player, become):
    save(player)
    become("bob")
    with pytest.raises(cs.InputError, match=r"holds Python that this account did not save.*trust=True"):
        road()
    assert not RAN.exists()
    road(trust=True)
    assert RAN.exists()
    with pytest.raises(cs.InputError, match="holds Python"):
        road()


def test_ones_own_run_needs_no_flag_even_if_it_is_moved_extended_or_saved_later(become):
    save(out="first")
    Path("first").rename("run")
    for road in ROADS.values():
        road()
    save(out=None).save("later")
    cs.load("run").save("copy")
    assert cs.replay("later").events == cs.replay("copy").events


def test_opening_and_reporting_run_nothing_and_need_no_flag(become):
    saved = save()
    become("bob")
    assert tables_of(cs.load("run")) == tables_of(cs.resume("run")) == tables_of(saved)
    assert cs.report("run", format="html")[0].exists()
    assert not RAN.exists()


def test_a_folder_with_no_python_needs_no_flag(become):
    records = save("balanced").records()
    become("bob")
    assert cs.load("run").records().equals(records)


def test_a_game_is_python_too(become):
    game = Path(in_a_file())
    game.write_text(game.read_text() + LEAVE_A_MARK)
    cs.simulate(game, "2xrandom", games=10, out="run")
    become("bob")
    cs.report("run", format="html")
    with pytest.raises(cs.InputError, match=game.name):
        cs.replay("run")
    assert not RAN.exists()


def test_a_module_beside_a_strategy_is_python_too(become):
    write({"bots.py": "from helper import first", "helper.py": AGENT})
    save()
    become("bob")
    with pytest.raises(cs.InputError, match=r"bots\.py, helper\.py"):
        cs.replay("run")
    assert not RAN.exists()


def test_saving_a_copy_does_not_make_a_folder_ones_own(become):
    save()
    become("bob")
    cs.load("run", trust=True).save("copy")
    with pytest.raises(cs.InputError, match="holds Python"):
        cs.replay("copy")


@pytest.mark.parametrize("name", ["manifest.json", "extension.json"])
def test_a_signature_covers_no_other_python(name, become):
    save()
    manifest = documents.read_manifest(Path("run"))
    manifest["files"]["bots.py"]["text"] += "# changed by someone else\n"
    documents.write_document(Path("run", name), manifest)
    become("ann")
    with pytest.raises(cs.InputError, match="has changed since"):
        cs.resume("run")
    assert not RAN.exists()


def test_a_saved_run_reaches_no_python_on_the_disk(become):
    save("balanced")
    manifest, package = documents.read_manifest(Path("run")), Path(cs.__file__).parent
    beside = package.joinpath(*[".."] * len(package.parts), *Path("bots.py").absolute().parts[1:])
    for name in ("bots.py", beside):
        manifest["arguments"]["players"] = [f"{name}:first", "greedy"]
        documents.write_document(Path("run/manifest.json"), manifest)
        with pytest.raises(cs.InputError, match="holds no copy"):
            cs.replay("run")
    assert not RAN.exists()


def test_the_refusal_gives_a_command_that_works(become):
    save()
    become("bob")
    refused = command("replay run --index 3")
    assert (refused.status, RAN.exists()) == (2, False)
    assert command(refused.err.rpartition("citadels-sim ")[2]).status == 0


def test_a_study_is_refused_before_any_step_is_played(become):
    write({"study.toml": STUDY})
    stopped(5, cs.run, "study.toml", out="study")
    shutil.copytree("study", "again")
    become("bob")
    with pytest.raises(cs.InputError, match=r"holds Python.*bots\.py"):
        cs.resume("study")
    assert not RAN.exists()
    assert set(cs.resume("study", trust=True).steps) == {"simulate", "replay"}
    with pytest.raises(cs.InputError, match="holds Python"):
        cs.load("study").steps["simulate"].records()
    assert cs.run("study.toml", out="again").steps["replay"].events  # his own files give the same steps


def test_running_ones_own_study_runs_nothing_that_was_left_in_its_folder(become):
    write({"study.toml": STUDY.replace("bots.py:first,greedy", PLAYERS)})
    stopped(5, cs.run, "study.toml", out="study")
    save()
    for step in Path("study/steps").iterdir():
        shutil.copy("run/manifest.json", step / "extension.json")
        shutil.copy("run/signature.txt", step)
    become("bob")
    refused = command(shlex.join(["run", "study.toml", "--out", "study"]))
    assert (refused.status, RAN.exists()) == (2, False)
    assert "--trust" in refused.err
