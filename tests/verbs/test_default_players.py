"""Who plays when the user names nobody."""

import gc
import io
import re
from dataclasses import replace
from types import SimpleNamespace
from unittest.mock import patch

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.runner import plan, progress
from citadels_sim.store import documents
from citadels_sim.strategies import defaults
from citadels_sim.strategies.lookup import read_script
from citadels_sim.strategies.network.player import LearnedPlayer
from citadels_sim.training import learners, roster
from citadels_sim.verbs.compare import attribution
from tests.kit.kuhn_poker import in_a_file
from tests.lasting.support import tables_of
from tests.learning.support import GAME
from tests.learning.test_learned import own_cache
from tests.support.command import command
from tests.tabletop.support import EXAMPLES

pytestmark = pytest.mark.usefixtures("here", "default_players")
FEW = {"games": 100, "seed": 1}
HOUSE = "standard:twos_win=false"


@pytest.fixture
def unchecked(monkeypatch):
    monkeypatch.setattr(defaults, "USUAL", replace(defaults.USUAL, checks_strength=False))


@pytest.mark.parametrize(
    ("verb", "arguments", "player"),
    [
        (cs.simulate, {}, "master"),
        (cs.simulate, {"players": 2, "rules": "standard:vanished_tower=true"}, "master"),
        (cs.simulate, {"rules": HOUSE}, "learned"),
        (cs.compare, {"rules": ["standard", "vanished"]}, "master"),
        (cs.compare, {"rules": ["standard", "vanished", HOUSE]}, "learned"),
        (cs.compare, {"strategies": "greedy,thief"}, "master"),
        (cs.compare, {"strategies": "greedy,thief", "rules": HOUSE}, "learned"),
        (cs.sweep, {"vary": "vanished_tower=false,true"}, "master"),
        (cs.sweep, {"vary": "rounds_to_win=1,2"}, "learned"),
        (cs.balance, {"goal": "seat_gap=0..0.5", "vary": "rounds_to_win=1", "budget": 200}, "learned"),
        (cs.learn, {"against": 1, "budget": 100}, "master"),
        (cs.learn, {"against": 1, "budget": 100, "rules": HOUSE}, "learned"),
    ],
)
def test_master_plays_the_presets_and_learned_plays_other_rules(verb, arguments, player, unchecked):
    result = verb(GAME, **arguments, **FEW)
    assert result.run["players"][-1] == player
    assert "do not adapt" not in repr(result)


def test_a_game_of_ones_own_is_learned(unchecked):
    assert cs.simulate(in_a_file(), **FEW).run["players"] == ["learned", "learned"]


def test_to_sweep_a_parameter_is_to_name_the_script():
    name = next(iter(read_script(find_game(GAME), "balanced").parameters))
    assert set(cs.sweep(GAME, vary={name: [0, 1]}, **FEW).run["players"]) == {"balanced"}


def test_a_tournament_enters_the_strong_players(unchecked):
    assert {"master", "learned"} & set(cs.tournament(GAME, **FEW).run["players"]) == {"master"}
    assert {"master", "learned"} < set(cs.tournament(GAME, rules=HOUSE, **FEW).run["players"])


def test_a_replay_trains_only_the_learner_of_its_game_and_is_that_game_of_the_run(unchecked):
    with own_cache() as trainings:
        played = cs.replay(GAME, rules=HOUSE, seed=1, index=3)
        assert [call.args[1] for call in trainings.call_args_list] == [1]
    games = cs.simulate(GAME, rules=HOUSE, **FEW).records()
    assert played.outcome["scores"] == games.query("index == 3").score.tolist()


def test_a_hint_in_play_comes_from_a_player_who_knows_the_rules(unchecked, monkeypatch):
    monkeypatch.setattr("sys.stdin", io.StringIO("hint\nquit\n"))
    said = command(f"play {GAME} --players you,greedy --rules {HOUSE} --seed 1").out
    assert "learned" in said
    assert "master" not in said


def test_advice_under_an_effect_is_learned(unchecked):
    rules = "standard:merchant.effect=action: pay 3 then draw 1"
    cs.replay("citadels", "4xbalanced", seed=1, at=1, save="pick.toml")
    assert set(cs.advise("citadels", "pick.toml", rules=rules, **FEW).run["players"]) == {"learned"}
    events = cs.replay("citadels", rules="standard:merchant.effect=turn: gain 1", seed=1).events
    assert any(each["event"] == "effect" for each in events)


def test_the_solo_inn_is_played_by_master_who_beats_its_best_script():
    results = [
        cs.simulate("bloody-inn", each, rules="rulebook", games=400, seed=1) for each in (1, "1xexpert")
    ]
    by_default, by_script = (each.tables["seats"].query("metric == 'score'").iloc[0] for each in results)
    assert results[0].run["players"] == ["master"]
    assert by_default.low > by_script.high


def test_a_script_that_the_learners_cannot_match_plays_for_them():
    with patch.object(roster, "stronger_script", lambda *_: read_script(find_game(GAME), "greedy")):
        result = cs.simulate(GAME, rules=HOUSE, **FEW)
    assert result.records().score.equals(cs.simulate(GAME, "2xgreedy", rules=HOUSE, **FEW).records().score)
    assert "weaker than the script greedy, so that script plays" in repr(result)


@pytest.mark.parametrize(("rises", "efforts"), [(0, [1, 1]), (1, [1, 4, 4]), (3, [1, 4, 16, 16])])
def test_learners_with_no_master_train_on_while_they_improve_fast(rises, efforts):
    verdicts = iter([True] * rises + [False])
    with (
        own_cache() as trainings,
        patch.object(learners, "_is_rising", lambda *_: next(verdicts)),
        patch.object(roster, "stronger_script", lambda *_: None),
    ):
        result = cs.simulate(EXAMPLES["goofspiel"], **FEW)
    budgets = [call.args[0].budget for call in trainings.call_args_list]
    assert [each / budgets[0] for each in budgets] == pytest.approx(efforts, rel=0.1)
    assert ("still changing fast" in repr(result)) == (rises == 3)


def test_learners_that_a_script_beats_train_for_longer():
    verdicts = iter([read_script(find_game(GAME), "expert"), None])
    with own_cache() as trainings, patch.object(roster, "stronger_script", lambda *_: next(verdicts)):
        result = cs.simulate(GAME, rules=HOUSE, **FEW)
    first, *others = (call.args[0].budget for call in trainings.call_args_list)
    assert others == pytest.approx([4 * first] * 2, rel=0.1)
    assert (result.run["learning"]["budget"], "stand_in" in result.run) == (others[0], False)


def test_a_saved_run_keeps_its_defaults_when_they_change(unchecked, monkeypatch):
    first = cs.simulate(GAME, rules=HOUSE, **FEW, out="run")
    longer = cs.simulate(GAME, rules=HOUSE, games=200, seed=1)
    assert documents.read_manifest(first._source.records_folder)["defaults"]["player"] == "learned"
    monkeypatch.setattr(defaults, "USUAL", replace(defaults.USUAL, player="greedy", learners=3))
    assert tables_of(cs.resume("run", games=200)) == tables_of(longer)


@pytest.mark.parametrize(
    ("line", "said"),
    [
        ("tune --strategy thief --against greedy --budget 2e4", "the tuned script"),
        (
            "priorities --decision place --against greedy --options 'tower 1+tower 2' --budget 1000",
            "the leader",
        ),
    ],
)
def test_a_searchs_winner_is_also_measured_against_master(line, said):
    verb, flags = line.split(" ", 1)
    finished = command(f"{verb} {GAME} {flags} --games 2000 --seed 1 --out run")
    start, found, gain = cs.load("run").tables["second_opinion"].itertuples()
    assert (gain.rival, gain.estimate) == ("master", pytest.approx(found.estimate - start.estimate))
    assert f"Against master, {said} {'is better' if gain.low > 0 else 'fails'}" in " ".join(
        finished.out.split()
    )


def test_many_options_are_attributed_with_a_learner_for_each_sampled_mixture(unchecked, monkeypatch):
    monkeypatch.setattr(attribution, "_MOST_IN_FULL", 1)
    monkeypatch.setattr(attribution, "_REPLICATES", 3)
    with own_cache() as trainings:
        result = cs.compare(
            GAME, rules=["standard", f"{HOUSE}:rounds_to_win=1"], attribute=True, games=600, seed=1
        )
    assert trainings.call_count == 2 * 2 + 3 * 4
    shares = result.tables["attribution"].query("metric == 'rounds'").set_index("option")
    assert shares.high["rounds_to_win"] < min(shares.low["twos_win"], 0)


def test_networks_that_are_too_many_are_loaded_in_turn_and_give_the_same_tables(monkeypatch):
    def compared():
        rules = [f"standard:rounds_to_win={each}" for each in range(1, 6)]
        return cs.compare(GAME, "learned:budget=50:runs=6", rules=rules, workers=1, **FEW)

    def players_in_memory():
        gc.collect()
        return sum(type(each) is LearnedPlayer for each in gc.get_objects())

    monkeypatch.setattr(plan, "_MOST_NETWORKS", 6)
    before, in_turn = players_in_memory(), compared()
    assert players_in_memory() - before <= 16  # two small caches keep the latest
    monkeypatch.undo()
    assert tables_of(in_turn) == tables_of(compared())


@pytest.mark.parametrize(("flag", "is_said"), [("", True), ("--quiet", False)])
def test_a_long_training_says_so_before_it_starts_even_in_a_pipe(flag, is_said):
    with own_cache(), patch.object(learners, "_learn", side_effect=KeyboardInterrupt):
        finished = command(
            f"sweep {GAME} --players learned:budget=1e8:runs=32 --vary rounds_to_win=1..3 {flag}"
        )
    assert (
        bool(re.match(r"This will take about \d+ (hours|days) to train 96 learners", finished.err)) == is_said
    )


def test_learners_that_the_disk_cannot_hold_are_refused_before_any_is_trained():
    with own_cache() as trainings, patch("shutil.disk_usage", return_value=SimpleNamespace(free=1000)):
        finished = command(f"simulate {GAME} --players learned")
    assert (finished.status, trainings.call_count) == (2, 0)
    assert "fewer `runs`" in finished.err


def test_long_play_says_so_once_its_pace_is_known(capsys):
    with patch.object(progress.time, "perf_counter") as clock:
        clock.return_value = 0
        display = progress.ProgressDisplay()
        for clock.return_value in range(20):
            display.playing(clock.return_value, 605)
    assert capsys.readouterr().err == "This will take about 10 minutes.\n"
