"""The verb `learn`."""

import signal
from pathlib import Path
from unittest.mock import patch

import pytest

import citadels_sim as cs
from citadels_sim.runner.progress import ProgressDisplay
from citadels_sim.training.course import Hyperparameters
from citadels_sim.training.trainer import Trainer
from citadels_sim.verbs.learn import run
from tests.lasting.support import BOTS, GIVE_UP_SECONDS, started, tables_of, wait_until, write
from tests.learning.support import BARE_KUHN, GAME, SMALL, kuhn_exploitability, kuhn_strategy
from tests.support.command import ROOT, command

SAVING_AT_ONCE = """
from citadels_sim import cli
from citadels_sim.verbs.learn import run

run._SAVE_SECONDS = 0
cli.main()
"""


def figure(result, rival, metric="win_rate"):
    return result.tables["strength"].set_index(["rival", "metric"]).loc[rival, metric]


def test_it_learns_from_the_rules_alone():
    result = cs.learn(GAME, start="random", **SMALL)
    progress = result.tables["progress"]
    assert progress.estimate.iloc[0] < 0.3
    assert list(progress.trained) == sorted(set(progress.trained))
    assert progress.trained.iloc[-1] == result.run["trained"] == SMALL["budget"]
    assert figure(result, "random").low > 0.8


def test_strength_is_what_simulate_finds(learned):
    assert list(learned.tables["strength"].rival.unique()) == ["expert", "master", "random"]
    played = cs.simulate(GAME, [learned.player, "expert"], games=SMALL["games"], seed=SMALL["seed"])
    rates = played.tables["strategies"].query("metric == 'win_rate'").set_index("strategy")
    assert rates.estimate["learned"] == figure(learned, "expert").estimate
    assert f"wins {rates.estimate['learned']:.1%}" in repr(learned)


def test_the_plot_draws_the_curve(learned):
    curve, progress = learned.plot().axes[0].lines[0], learned.tables["progress"]
    assert list(curve.get_xdata()) == list(progress.trained)
    assert list(curve.get_ydata()) == pytest.approx(list(100 * progress.estimate))


@pytest.mark.parametrize("workers", [1, 3])
def test_a_seed_learns_one_player_on_any_threads(learned, workers):
    again = cs.learn(GAME, **SMALL, workers=workers)
    assert again.player == learned.player
    assert tables_of(again) == tables_of(learned)


def test_another_seed_learns_another_player(learned):
    assert cs.learn(GAME, **SMALL | {"seed": 2}).player != learned.player


def test_a_best_response_does_better_against_its_rival_than_self_play(learned):
    response = cs.learn(GAME, against="greedy", **SMALL)
    usual = cs.simulate(GAME, [learned.player, "greedy"], games=4000, seed=1).tables["strategies"].iloc[0]
    assert figure(response, "greedy").low > usual.high
    assert "against greedy" in repr(response).splitlines()[0]


def test_it_goes_on_from_a_learned_player(learned):
    learned.player.save("first.npz")
    result = cs.learn(GAME, start="first.npz", **SMALL | {"budget": 32})
    assert 0.42 < figure(result, "first").estimate < 0.58
    assert figure(result, "random").low > 0.8


def test_it_imitates_the_script_that_it_starts_from(monkeypatch):
    monkeypatch.setattr(run, "usual_settings", lambda *_: Hyperparameters(imitation=1))
    fool, greedy = (
        figure(cs.learn(GAME, start=each, **SMALL | {"budget": 3000}), "random")
        for each in ({"place": {"best": "-expected"}}, "greedy")
    )
    assert fool.high < 0.3
    assert greedy.low > 0.7


def test_a_lone_player_plays_for_score():
    result = cs.learn("bloody-inn", seats=1, budget=3000, games=300, seed=1)
    assert result.run["aim"] == "score"
    assert figure(result, "random", "score").low > figure(result, "random", "rival_score").high


def test_kuhn_poker_with_no_features_and_no_script():
    write({"kuhn.py": BARE_KUHN})
    result = cs.learn("kuhn.py", budget=2e6, games=1000, seed=1)
    assert (result.run["aim"], result.run["start"]) == ("score", "random")
    odds = kuhn_strategy("kuhn.py", result.player)
    assert kuhn_exploitability(odds) < 0.02
    assert kuhn_exploitability(dict.fromkeys(odds, 0.5)) == pytest.approx(11 / 24)


def test_a_game_with_seats_as_actions_and_a_variant_that_reverses_it():
    write({"tribute.py": (ROOT / "tests" / "kit" / "tribute.py").read_text()})
    result = cs.learn("tribute.py", rules="thrift:winner=richest", seats=3, budget=20_000, games=3000, seed=1)
    assert figure(result, "random").low > 0.45  # it pays itself
    result = cs.learn("tribute.py", rules="thrift", seats=3, budget=20_000, games=3000, seed=1)
    assert figure(result, "random").low > 0.38


@pytest.mark.parametrize("name", ["compiled", "plain"])
def test_a_rival_may_be_python(name):
    write({"bots.py": BOTS})
    small = {"budget": 300, "games": 50, "seed": 1}
    assert cs.learn(GAME, against=f"bots.py:{name}", **small).player.weights.any()
    write({"bots.py": BOTS.replace("view.options[0]", "view.options[99]")})
    with pytest.raises(cs.InputError, match=r"bots\.py:7: first failed"):
        cs.learn(GAME, against=f"bots.py:{name}", **small)


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ("--save mine.toml", "--save: the name must end in .npz"),
        ("--save taken.npz", "nothing is ever overwritten"),
        ("--save nowhere/mine.npz", "its folder is missing"),
        ("--seats 3", "is for 2 players, not 3"),
        ("--seats 2 --against random", "--seats: this is for self-play"),
        ("--against ismcts", "--budget: a strategy that searches"),
        ("--budget 0", "--budget"),
        ("--start nobody", "--start"),
        ("--metric rounds", "--metric"),
    ],
)
def test_bad_input_is_refused_before_any_work(flags, message):
    Path("taken.npz").touch()
    with patch.object(Trainer, "__init__", side_effect=AssertionError):
        finished = command(f"learn {GAME} {flags}")
    assert finished.status == 2
    assert message in finished.err


def stopped_at(share, **options):
    def press(_, text, done=None):
        if text.startswith("Learning") and done > share:
            assert "against expert" in text
            raise KeyboardInterrupt

    with patch.object(ProgressDisplay, "report", press), pytest.raises(cs.Interrupted) as stop:
        cs.learn(GAME, **SMALL, **options)
    return stop.value.result


def test_ctrl_c_keeps_the_player_and_resume_ends_with_the_same_one(learned):
    partial = stopped_at(0.5, out="run", save="mine.npz")
    assert repr(partial).startswith("PARTIAL")
    assert partial.player == cs.load("run").player != learned.player
    assert Path("mine.npz").read_bytes() == Path("run/player.npz").read_bytes()
    with patch.object(Trainer, "advance", autospec=True, side_effect=Trainer.advance) as advance:
        resumed = cs.resume("run", workers=1)
    assert advance.call_args_list[1].args[1] > 300  # of 625 updates
    assert resumed.player == cs.load("run").player == learned.player
    assert tables_of(resumed) == tables_of(learned)
    assert cs.resume("run", games=2000).player == learned.player


def test_a_damaged_checkpoint_is_named():
    stopped_at(0.1, out="run")
    Path("run/training.npz").write_bytes(Path("run/training.npz").read_bytes()[:500])
    with pytest.raises(cs.InputError, match=r"training\.npz: this file is damaged"):
        cs.resume("run")


def test_a_real_ctrl_c_saves_the_player():
    line = f"learn {GAME} --budget 1e10 --save mine.npz --out run"
    with started("-c", SAVING_AT_ONCE, *line.split()) as process:
        wait_until(Path("run/training.npz").exists, process)
        process.send_signal(signal.SIGINT)
        assert process.wait(GIVE_UP_SECONDS) == 130
    forecast, *ending = process.log.read_text().splitlines()
    assert forecast.startswith("This will take about")
    assert ending == ["Saved the player so far in mine.npz", "To go on: citadels-sim resume run"]
    assert command(f"simulate {GAME} --players mine.npz,random --games 10").status == 0


def test_a_run_whose_player_was_moved_still_opens(learned):
    learned.save("run")
    Path("run/player.npz").rename("mine.npz")
    opened = cs.load("run")
    assert tables_of(opened) == tables_of(learned)
    with pytest.raises(cs.InputError, match=r"player\.npz is gone"):
        _ = opened.player
