"""What each release saved still loads, replays the same games, resumes and reports. See `make_archive.py`."""

import json
import shutil
import sys
import tarfile
import tomllib
from pathlib import Path
from unittest.mock import patch

import pytest
from matplotlib.figure import Figure

import citadels_sim as cs
from citadels_sim import catalogue, kit
from citadels_sim.store import documents, migrations
from citadels_sim.strategies.players import read_players
from citadels_sim.verbs import arguments
from tests.lasting.support import more_metrics, tables_of
from tests.stored.make_archive import cell

ARCHIVES = {
    path.name.removesuffix(".tar.xz"): path for path in sorted(Path(__file__).parent.glob("*.tar.xz"))
}


def paths_in(version):
    with tarfile.open(ARCHIVES[version]) as archive:
        return [Path(version, name) for name in archive.getnames()]


PATHS = [path for version in ARCHIVES for path in paths_in(version)]
WHOLE, HALF, REPLAYED = (
    [(path.parts[0], path.stem) for path in PATHS if path.parts[1:-1] == (folder,)]
    for folder in ("whole", "half", "games")
)


@pytest.fixture(scope="module")
def unpacked(tmp_path_factory):
    folder = tmp_path_factory.mktemp("released")
    for version, path in ARCHIVES.items():
        with tarfile.open(path) as archive:
            archive.extractall(folder / version, filter="data")
    return folder


@pytest.fixture
def stored(unpacked, here, monkeypatch):
    """Gives a copy of one folder. The home and working folders have other files by the names that it uses."""
    monkeypatch.setattr(catalogue, "_registered", {})
    monkeypatch.setenv("HOME", str(here))
    for name in ("mine.toml", "house.toml", "bots.py", "deck.csv", "kuhn.py", "turn.save", "round.toml"):
        (here / name).write_text("not the file that the run read")

    def copy(name):
        if name.endswith("python-cell") and sys.version_info[:2] != (3, 11):
            pytest.skip("a function from a cell needs the Python that saved it")
        if name.endswith("registered-game"):
            kit.register(cell((unpacked / name.partition("/")[0] / "kuhn.py").read_text())["GAME"])
        return shutil.copytree(unpacked / name, here / name)

    return copy


def assert_holds(now, then):
    """Today's document may have more keys."""
    if isinstance(then, dict):
        for key, value in then.items():
            assert_holds(now[key], value)
    elif isinstance(then, list):
        for pair in zip(now, then, strict=True):
            assert_holds(*pair)
    else:
        assert now == (pytest.approx(then, rel=1e-9) if isinstance(then, float) else then)


def estimates(result):
    """Those that later versions have had no reason to correct."""
    return {
        name: [row.get("estimate") for row in rows if row.get("metric") != "rating"]
        for name, rows in tables_of(result).items()
        if name != "finalists"
    }


@pytest.mark.parametrize(("version", "verbs"), [("0.1.0", 8), ("0.2.0", 12)])
def test_each_archive_has_every_verb_and_game(version, verbs, unpacked):
    manifests = [json.loads(path.read_text()) for path in unpacked.glob(f"{version}/whole/*/manifest.json")]
    assert {each["version"] for each in manifests} == {version}
    assert len({each["verb"] for each in manifests}) == verbs
    assert {each["game"] for each in manifests} > {game.name for game in catalogue.built_in_games()}


@pytest.mark.parametrize(("version", "name"), WHOLE)
def test_a_finished_run_opens_and_is_written_up(version, name, stored):
    folder = stored(f"{version}/whole/{name}")
    loaded = cs.load(folder)
    assert repr(cs.resume(folder)) == repr(loaded)
    [readme, *_] = cs.report(folder, format="markdown")
    assert f"citadels-sim {version}" in readme.read_text("utf-8")
    if name != "study":
        assert tables_of(loaded) == json.loads((folder / "result.json").read_text())["tables"]


@pytest.mark.parametrize(
    "name", ["script", "attribute", "sweep", "tournament", "tune", "priorities", "cards-citadels", "solve"]
)
def test_each_verb_draws_its_main_panel_on_axes_of_the_users(name, unpacked):
    figure, result = Figure(), cs.load(unpacked / "0.1.0/whole" / name)
    mine, given = figure.subplots(2)
    assert result.plot(ax=given) is figure
    assert (figure.axes, mine.has_data(), given.has_data()) == ([mine, given], False, True)
    assert given.get_title().split() == result.plot().get_suptitle().split()
    assert given.get_xlabel()


@pytest.mark.parametrize(("version", "name"), REPLAYED)
def test_a_run_replays_the_same_games(version, name, stored, unpacked):
    folder, then = (
        stored(f"{version}/whole/{name}"),
        json.loads((unpacked / f"{version}/games/{name}.json").read_text()),
    )
    played = json.loads(cs.replay(folder, index=7, trust=True).to_json())
    for event in then["replay"]["events"]:
        event.pop("rule", None)  # it may name the home folder
    del then["replay"]["run"]["version"]
    if name == "recoloured":  # its purple Taverns were left out, which now takes `optional`
        next(card for card in then["replay"]["run"]["rules"]["cards"] if card["name"] == "Tavern")[
            "optional"
        ] = True
    assert_holds(played, then["replay"])
    assert cs.load(folder).records(trust=True).score.tolist() == then["scores"]


@pytest.mark.parametrize(("version", "name"), HALF)
def test_a_half_done_run_ends_as_it_would_have(version, name, stored, unpacked):
    resumed = cs.resume(stored(f"{version}/half/{name}"), trust=True)
    whole = cs.load(unpacked / version / "whole" / name)
    if name == "guide":  # its search tried other rules, so it starts again
        script = tomllib.loads(resumed.run["script"])
        played = cs.simulate("tower-of-doubt", [script, "expert"], games=300, seed=1)
        assert script["place"]
        assert estimates(resumed)["strength"][0] == pytest.approx(estimates(played)["strategies"][0])
        return
    if name == "study":
        assert resumed.findings == whole.findings
        assert resumed.steps["replay"].events == whole.steps["replay"].events
        resumed, whole = resumed.steps["compare"], whole.steps["compare"]
    expected = {
        key: each for key, each in estimates(whole).items() if key != "adapted"
    }  # it is no longer made
    if (version, name) == ("0.1.0", "tune"):  # its search took other steps, so it goes on as today's would
        assert resumed.run["searched"] == whole.run["searched"]
        assert estimates(resumed)["gain"][0] == expected["gain"][0]
        return
    assert_holds(estimates(resumed), expected)
    if (
        "characters" in resumed.tables.keys() - whole.tables.keys()
    ):  # they were not rated then, so a fresh run is the measure
        spec = documents.read_manifest(unpacked / version / "whole" / name)["arguments"]
        whole = cs.cards(resumed.run["game"], **{key: spec[key] for key in spec if key != "game"})
    assert resumed.run["timing"]["decisions"] < whole.run["timing"]["decisions"]


@pytest.mark.parametrize("version", ARCHIVES)
def test_a_finished_run_can_be_extended(version, stored):
    extended = cs.resume(stored(f"{version}/whole/simulate-tower-of-doubt"), games=500)
    fresh = cs.simulate("tower-of-doubt", "balanced,greedy", games=500, seed=1)
    assert tables_of(extended) == tables_of(fresh)
    assert extended.records().equals(fresh.records())


def test_reading_a_folder_changes_none_of_its_files(stored):
    """With no result and no fingerprint, the replay has to read the journal too."""
    folder = stored("0.1.0/half/home")
    repr(cs.load(folder))
    (folder / "result.json").unlink()
    before = {path: path.read_bytes() for path in folder.iterdir()}
    assert set(cs.replay(folder).run["players"]) == {"mine", "greedy"}
    assert {path: path.read_bytes() for path in folder.iterdir()} == before


@pytest.mark.parametrize(("version", "name"), [("0.1.0", "attribute"), ("0.2.0", "learned")])
def test_a_half_done_run_goes_on_after_its_game_gains_metrics(version, name, stored, unpacked):
    whole = cs.load(unpacked / version / "whole" / name)
    with more_metrics():
        resumed = cs.resume(stored(f"{version}/half/{name}"))
    assert_holds(estimates(resumed), estimates(whole))
    assert resumed.run["timing"]["decisions"] < whole.run["timing"]["decisions"]


def test_a_saved_tournament_that_names_no_zero_is_centred_on_its_mean(unpacked):
    result = cs.load(unpacked / "0.1.0/whole/tournament")
    assert result.plot().axes[0].get_xlabel() == "Rating (Elo points; the mean is 0)"


def test_an_adapted_table_still_shows_and_is_not_lost_to_more_games(stored):
    folder = stored("0.2.0/whole/adapt")
    assert "Once the players adapt" in repr(cs.load(folder))
    with pytest.raises(cs.InputError, match="would lose this run's table `adapted`"):
        cs.resume(folder, games=1e6)


def test_a_run_saved_on_windows_replays_here(stored, unpacked):
    folder = stored("0.1.0/whole/script")
    manifest = documents.read_manifest(folder)
    manifest["arguments"]["players"] = "sub\\mine.toml,greedy"
    documents.write_document(folder / "manifest.json", manifest)
    assert (
        cs.load(folder).records().score.tolist()
        == json.loads((unpacked / "0.1.0/games/script.json").read_text())["scores"]
    )
    assert set(cs.replay(folder).run["players"]) == {"mine", "greedy"}


@pytest.mark.parametrize(
    ("name", "lost"),
    [
        ("whole/registered-game", None),
        ("copied/registered-game", None),
        ("half/registered-game", "result.json"),
    ],
)
def test_a_registered_game_is_refused_only_if_it_plays_differently(name, lost, stored, unpacked):
    folder, source = stored(f"0.1.0/{name}"), (unpacked / "0.1.0/kuhn.py").read_text()
    if lost:  # as after a kill
        (folder / lost).unlink()
    assert cs.replay(folder).outcome["scores"]
    kit.register(cell(source.replace("table.staked[1] = 1", "table.staked[1] = 2"))["GAME"])
    with pytest.raises(cs.InputError, match=r"come out differently .* register the game as it was then"):
        cs.replay(folder)


@pytest.mark.parametrize("is_large", [False, True])
@pytest.mark.parametrize("name", ["script", "sweep"])
def test_code_that_seats_other_players_is_noticed(name, is_large, stored, monkeypatch):
    read = read_players
    monkeypatch.setattr(arguments, "read_players", lambda *given: read(*given)[::-1])
    monkeypatch.setattr(migrations, "_MOST_TO_PLAY_AGAIN", 0 if is_large else 10**6)
    with pytest.raises(
        cs.InputError, match=r"come out differently .* the citadels-sim that saved it, 0\.1\.0"
    ):
        cs.resume(stored(f"0.1.0/half/{name}"))


def test_a_sweep_of_a_colour_is_not_continued_under_todays_meaning(stored):
    folder = stored("0.2.0/whole/recoloured")
    manifest = documents.read_manifest(folder)
    manifest |= {
        "verb": "sweep",
        "arguments": {"game": "citadels", "vary": "castle.colour=red,purple", "seed": 1},
    }
    documents.write_document(folder / "manifest.json", manifest)
    with pytest.raises(cs.InputError, match="would mix two sets of rules"):
        cs.resume(folder)


@pytest.mark.parametrize("game", migrations.EARLIER_MASTERS)
def test_a_run_that_lacks_its_learners_trains_the_same_ones_from_the_master_that_it_had(game, here):
    """0.2.0 saved these, and all but two files were then deleted. The fingerprint vouches for the games."""
    folder = shutil.copytree(Path(__file__).with_name("without_learners") / game, here / game)
    assert cs.resume(folder).run["games"] == 40
    with patch.dict(migrations.EARLIER_MASTERS, clear=True):
        for learner in folder.glob("learned-*"):
            learner.unlink()
        with pytest.raises(cs.InputError, match="come out differently"):
            cs.replay(folder)
