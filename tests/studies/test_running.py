"""A study plays what has changed, and loses nothing."""

import json
import re
import shutil
from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.games import GAMES
from citadels_sim.studies import folder
from tests.studies.support import DUEL, HEAD, REPLAY, VANISHED, finding, markdown_of, run
from tests.support.command import command


def test_a_step_gives_what_its_verb_gives():
    study = run(HEAD + DUEL + VANISHED + REPLAY)
    alone = cs.simulate("tower-of-doubt", "balanced,random", games=2000, seed=1, workers=1)
    assert list(study.steps) == ["duel", "vanished/weak", "vanished/bold", "replay"]
    assert study.steps["duel"]._rows == alone._rows
    assert repr(study.steps["replay"]) == repr(cs.replay("tower-of-doubt", seed=1, index=3))
    assert cs.load("study-results").to_json() == study.to_json()


def test_prose_names_and_order_play_nothing_again(played):
    run(HEAD + DUEL + VANISHED + REPLAY)
    played.clear()
    renamed = DUEL.replace('"duel"', '"match"') + 'text = "New words."\ngames = 2e3\n'
    assert "match" in run(HEAD + REPLAY + VANISHED + renamed).steps
    assert played == []


def test_a_changed_file_or_argument_plays_only_its_own_run_and_keeps_the_old(played):
    run(HEAD + DUEL + VANISHED)
    played.clear()
    Path("bold.toml").write_text('extends = "greedy"')
    run(HEAD + DUEL + "games = 100\n" + VANISHED)
    run(HEAD + DUEL + VANISHED)
    assert played == ["duel", "vanished/bold"]
    assert len(list(Path("study-results/earlier").iterdir())) == 2


def test_a_drawn_seed_is_kept(played):
    first, second = (run(HEAD.replace("seed = 1\n", "") + DUEL + "plot = false") for _ in range(2))
    assert played == ["duel"]
    assert f"add `seed = {first.steps['duel'].run['seed']}`" in markdown_of(second.folder)


def test_an_interrupted_study_resumes_without_its_files(monkeypatch):
    whole = run(HEAD + DUEL + VANISHED + REPLAY, out="whole")
    with monkeypatch.context() as patch:
        patch.setattr("citadels_sim.verbs.compare.run.figures_of", _press_ctrl_c)
        stopped = command("run study.toml --workers 1")
    assert (stopped.status, "same command again" in stopped.err) == (130, True)
    with pytest.raises(cs.InputError, match=r'the step "vanished" .* has no result yet'):
        cs.load("study-results")
    Path("study.toml").unlink()
    Path("bold.toml").unlink()
    resumed = cs.resume("study-results", workers=1)
    assert resumed.findings == whole.findings
    assert resumed.steps["vanished/weak"]._rows == whole.steps["vanished/weak"]._rows


def _press_ctrl_c(*_):
    raise KeyboardInterrupt


def test_files_are_found_beside_the_study_and_no_path_is_shown(here):
    Path("deep").mkdir()
    Path("bold.toml").rename("deep/bold.toml")
    study = run(HEAD + VANISHED + "plot = false", here / "deep" / "study.toml")
    assert study.folder == here / "deep" / "study-results"
    assert '--players "bold.toml,balanced"' in (text := markdown_of(study.folder))
    assert "deep" not in text


def test_a_draft_is_small_says_so_and_never_displaces_full_results():
    cut = VANISHED + 'quick = { each = ["weak"], games = 6 }\nplot = false\n'
    said = finding("It moves by {x}.", x='step = "vanished", each = "bold", metric = "rounds"')
    full = run(HEAD + DUEL + "plot = false\n" + cut + said)
    draft = cs.run("study.toml", quick=True, workers=1)
    assert {name: each.run["games"] for name, each in draft.steps.items()} == {"duel": 20, "vanished/weak": 6}
    assert [each["holds"] for each in json.loads(draft.to_json())["findings"]] == [None]
    assert "DRAFT" in markdown_of("study-draft")
    with pytest.raises(cs.InputError, match="a draft never displaces"):
        cs.run("study.toml", quick=True, out=full.folder)


def test_a_folder_of_other_things_is_refused():
    with pytest.raises(cs.InputError, match="is not empty"):
        run(HEAD + DUEL, out=".")


@pytest.mark.parametrize(
    ("more", "message"),
    [
        ("gmaes = 5", 'study.toml:9: unknown key "gmaes". Did you mean "games"?'),
        ("games = 0", "study.toml:9: the number of games must be"),
        ('game = "towers-of-doubt"', 'study.toml:9: unknown game "towers-of-doubt". Did you mean'),
        ('rules = "vanishd"', 'study.toml:9: unknown preset "vanishd". Did you mean "vanished"?'),
        ("rules = { twos_wn = false }", 'study.toml:9: unknown option "twos_wn". Did you mean'),
        ('show = []\neach.a = { players = "gredy,random" }', 'study.toml:10: unknown strategy "gredy".'),
        ("each.a = {}", "study.toml:5: a step with `each` lists its figures"),
        ('show = ["ronds"]', 'study.toml:9: unknown metric "ronds". Did you mean "rounds"?'),
        ('show = [{ table = "seets" }]', 'study.toml:9: unknown table "seets". Did you mean "seats"?'),
        ('text = "{x}"', 'study.toml:9: unknown figure "x".'),
        (
            'text = "{x.sise}"\nfigures.x.seat = 0',
            'study.toml:10: unknown column "sise". Did you mean "size"?',
        ),
        ('figures.x.step = "dual"', 'study.toml:9: unknown step "dual". Did you mean "duel"?'),
        ('[[step]]\nverb = "play"', "study.toml:10: `play` waits for a person's moves"),
        ('[[step]]\nverb = "sweep"', "study.toml:9: this `sweep` needs a `vary`."),
        ('[[step]]\nverb = "tune"\nname = "Duel"', 'study.toml:9: two steps are named "Duel".'),
        ('[[step]]\nverb = "compare"\nagainst = "random"', "study.toml:11: this goes with `strategies`."),
    ],
)
def test_a_mistake_is_told_at_its_line_before_anything_is_played(more, message):
    Path("study.toml").write_text(HEAD + DUEL + more)
    finished = command("run study.toml")
    assert (finished.status, finished.err[: len(message)]) == (2, message)
    assert not Path("study-results").exists()


def test_a_study_of_a_later_format_is_refused():
    with pytest.raises(cs.InputError, match=r"study\.toml:1: .* needs a newer"):
        run("format = 2\nnovelty = 1\n" + HEAD + DUEL)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_new_study_is_valid_with_every_setting_switched_on(game, monkeypatch):
    [path] = cs.new("study", game.name, "my study.toml")
    monkeypatch.setattr(folder, "play", _press_ctrl_c)
    with pytest.raises(KeyboardInterrupt):
        run(re.sub(r"(?m)^#(?=\S)", "", path.read_text("utf-8")), path, quick=True)
    assert len(list(Path("my study-draft/steps").iterdir())) == 3


def test_a_new_study_bears_out_its_finding():
    cs.new("study", "tower-of-doubt", "new.toml")
    finished = command("run new.toml --workers 1 --json")
    assert [each["holds"] for each in json.loads(finished.out)["findings"]] == [True]


def test_a_folder_of_format_1_still_opens():
    shutil.copytree(Path(__file__).with_name("format-1"), "old")
    study = cs.resume("old")
    assert list(study.steps) == ["duel/random", "replay"]
    assert study.findings[0].startswith("balanced wins 9")
    assert "move by move" in markdown_of("old")
