"""The built-in scripts, and the features that they plan with."""

import pytest

import citadels_sim as cs
from tests.bloody_inn.positions import Player, last_night, peasants, position

SCRIPTS = ["balanced", "killer", "builder", "briber", "cautious"]


def figure(result, metric, strategy):
    return result.tables["strategies"].set_index(["strategy", "metric"]).loc[strategy, metric]


def test_balanced_beats_three_random_players():
    result = cs.simulate("bloody-inn", "balanced,3xrandom", games=4000, seed=1)
    assert figure(result, "win_rate", "balanced").low > 0.95


def test_balanced_usually_reaches_a_grade_in_the_long_solo_game():
    games = cs.simulate("bloody-inn", 1, rules="rulebook:length=long", games=2000, seed=1).records()
    assert games.score.median() >= 110
    assert games.win_share.mean() > 0.99


@pytest.mark.parametrize(
    ("strategy", "metric", "direction"),
    [
        ("killer", "kills", 1),
        ("builder", "annexes", 1),
        ("briber", "wages_paid", 1),
        ("cautious", "fines_paid", -1),
    ],
)
def test_each_style_leaves_its_mark_on_the_games(strategy, metric, direction):
    result = cs.simulate("bloody-inn", f"{strategy},3xbalanced", games=4000, seed=2)
    higher, lower = [figure(result, metric, each) for each in (strategy, "balanced")][::direction]
    assert higher.low > lower.high


@pytest.mark.parametrize("strategy", SCRIPTS)
def test_no_script_breaks_a_tie_by_seat_number(strategy):
    game = position(Player(corpses=["Baron"], buried=1), seats=3).play("bury", "Baron")
    assert game.odds(strategy) == {"seat 1": 0.5, "seat 2": 0.5}


def test_features_describe_the_deciding_seat():
    me = Player(12, 2, ["Peasant", "Newsboy", "Major"], ["Distiller", "Prince"], ["Count", "Baron"])
    game = position(me, Player(cash=3, checks=4), rooms=["Mechanic", "Priest", "Brigadier"], bistro=2)
    expected = {
        **{"cash": 12, "checks": 2, "headroom": 28, "wage_bill": 2, "end_bonus": 6, "lead": -11},
        **{"hand_size": 3, "peasants": 1, "blue_crew": 1, "red_crew": 0, "police_crew": 1},
        **{"corpses": 2, "corpse_money": 18, "space": 6, "police": 1, "bistro": 2, "empty_rooms": 1},
        **{"cheapest_red": 1, "cheapest_purple": 3, "cheapest_blue": 99, "rounds_left": 10},
    }
    assert {name: game.feature(name) for name in expected} == expected


# Planning a kill with its burial


@pytest.mark.parametrize(
    ("hand", "quick", "slow"),
    [
        (peasants(2), 12, 18),
        (peasants(4), 18, 26),
        (["Brigadier", "Brigadier"], 18, 18),
        (["Brigadier"] * 3, 26, 26),
    ],
)
def test_a_prize_counts_the_hands_for_both_the_kill_and_the_burial(hand, quick, slow):
    game = position(Player(hand=hand), rooms=["Viscount", "Count", "Duke"])
    assert (game.feature("quick_prize"), game.feature("slow_prize")) == (quick, slow)


def test_only_the_death_of_the_last_policeman_lets_a_corpse_wait():
    game = position(Player(hand=peasants(2)), rooms=["Count", "Brigadier Chief"])
    assert (game.feature("slow", "Count"), game.feature("slow", "Brigadier Chief")) == (0, 1)


@pytest.mark.parametrize(("other_guest", "move"), [("Baron", "kill"), ("Major", "pass")])
def test_balanced_leaves_a_corpse_overnight_only_with_no_police_about(other_guest, move):
    game = position(Player(hand=peasants(2)), rooms=["Count", other_guest]).play("pass")
    assert game.odds("balanced:fair_builder=30") == {move: 1}
    assert "kill" not in game.odds("cautious")


def test_balanced_kills_the_richest_guest_that_it_can_bury():
    game = position(
        Player(hand=peasants(4)),
        rooms=[
            "Baron",
            "Count",
            "Duke",
            "Major",
        ],
    ).play("kill")
    assert game.odds("balanced") == {"Major": 1}
    game = position(Player(hand=peasants(4)), rooms=["Peacekeeper", "Count", "Duke"]).play("kill")
    assert game.odds("balanced") == {"Count": 1}


def test_balanced_hires_help_for_a_corpse_and_then_buries_it():
    game = position(Player(corpses=["Count"]), bistro=2)
    assert game.odds("balanced") == {"bribe": 1}
    assert game.play("bribe", "Peasant", "Peasant").odds("balanced") == {"bury": 1}


def test_the_killer_takes_a_free_second_victim_at_the_butchers_shop():
    player = Player(hand=peasants(2), annexes=["Butcher"])
    game = position(player, rooms=["Count", "Baron"]).play("kill", "Count")
    assert (game.odds("killer"), game.odds("balanced")) == ({"Baron": 1}, {"none": 1})


# Money and the end


@pytest.mark.parametrize(("cash", "move"), [(10, "kill"), (35, "launder")])
def test_balanced_launders_before_a_burial_would_pass_the_cap(cash, move):
    game = position(Player(cash=cash, hand=peasants(4), annexes=["Duke"] * 2), rooms=["Brigadier Chief"])
    assert game.odds("balanced") == {move: 1}


def test_balanced_winds_down_in_the_last_round():
    game = last_night(
        Player(cash=35, hand=peasants(2), annexes=["Duke"]), rooms=["Count"], exit=["Baron"] * 5
    )
    assert game.play("pass").odds("balanced") == {"launder": 1}
    assert game.finish_night().odds("balanced") == {"Peasant": 1}


def test_an_annex_is_worth_less_late_in_the_game_and_with_graves_to_spare():
    def profit(make, annexes=()):
        return make(Player(annexes=annexes)).feature("profit", "Concierge")

    assert profit(position) > profit(position, ["Duke"]) > profit(last_night, ["Duke"]) == 0


def test_a_rule_about_a_set_of_options_agrees_with_one_that_asks_of_each():
    game = position(rooms=["Baron"] * 4).play("kill", "Baron")
    for whole, each, rooms in [("mine", "mine > 0", [0]), ("not mine and white", "white > mine", [2, 3])]:
        expected = {f"room {room}": 1 / len(rooms) for room in rooms}
        assert game.odds({"room": {"when": whole}}) == game.odds({"room": {"when": each}}) == expected
