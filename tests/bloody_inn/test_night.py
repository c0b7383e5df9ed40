"""The five actions, and the accomplices who pay for them."""

import pytest

from tests.bloody_inn.positions import Player, peasants, position

RANKS = ["Baron", "Viscount", "Count", "Duke"]  # green guests of rank 0 to 3


@pytest.mark.parametrize(("rules", "order"), [("standard", "001122"), ("rulebook", "012012")])
def test_each_player_has_two_actions(rules, order):
    game = position(rules=rules, seats=3).finish_night()
    assert "".join(str(event["seat"]) for event in game.happened("pass")) == order


@pytest.mark.parametrize("move", ["bribe", "kill", "bury"])
@pytest.mark.parametrize("accomplices", range(4))
def test_an_action_takes_as_many_accomplices_as_its_targets_rank(move, accomplices):
    game = position(Player(hand=peasants(accomplices), corpses=RANKS), Player(buried=1), rooms=RANKS)
    assert game.play(move).options == RANKS[: accomplices + 1]
    assert game.play(RANKS[accomplices]).seen.bistro == accomplices


def test_spent_peasants_go_to_the_bistro_and_spent_guests_to_the_exit_stack():
    game = position(Player(hand=["Peasant", "Monk"]), rooms=["Count"]).play("kill", "Count", "Monk")
    assert (game[0].hand, game.seen.bistro, game.seen.exit) == ([], 1, ["Monk"])


def test_the_player_chooses_which_accomplices_pay():
    game = position(Player(hand=["Peasant", "Monk", "Duke"]), rooms=["Viscount"]).play("kill", "Viscount")
    assert game.options == ["Peasant", "Monk", "Duke"]
    assert game.play("Monk")[0].hand == ["Duke", "Peasant"]


@pytest.mark.parametrize(
    ("move", "apt"),
    [("bribe", "Newsboy"), ("build", "Cultivator"), ("kill", "Peacekeeper"), ("bury", "Novice")],
)
@pytest.mark.parametrize("helper", ["Newsboy", "Cultivator", "Peacekeeper", "Novice", "Baron"])
def test_only_accomplices_with_the_aptitude_return_to_the_hand(move, apt, helper):
    player = Player(hand=[helper, *["Viscount"] * (move == "build")], corpses=["Viscount"])
    game = position(player, Player(buried=1), rooms=["Viscount"]).play(move, "Viscount")
    assert (helper in game[0].hand, helper in game.seen.exit) == (helper == apt, helper != apt)


def test_an_accomplice_who_returns_counts_once_in_an_action_and_again_in_the_next():
    game = position(Player(hand=["Major"]), rooms=["Viscount", "Monk", "Count"])
    assert "Count" not in game.options_after("kill")
    assert game.play("kill", "Viscount", "kill", "Monk")[0].corpses == ["Monk", "Viscount"]


# Bribing


def test_a_guest_from_any_room_can_be_bribed():
    game = position(rooms=["Baron", "Baron", "Monk", "Baron"]).play("bribe", "Baron")
    assert game.options == ["room 0", "room 1", "room 3"]
    assert game.play("room 1").guests == ["Baron", None, "Monk", "Baron"]
    assert game[0].hand == ["Baron"]


def test_the_bistro_gives_two_peasants_for_one_action():
    game = position(bistro=4).play("bribe", "Peasant", "Peasant")
    assert (game[0].hand, game.seen.bistro, game.seen.actions_taken) == (peasants(2), 2, 1)


def test_a_player_may_stop_at_one_peasant_but_not_go_on_to_a_guest():
    game = position(Player(annexes=["Shopkeeper"]), rooms=["Baron"], bistro=2).play("bribe", "Peasant")
    assert game.options == ["Peasant", "none"]
    assert game.play("none")[0].hand == ["Peasant"]


def test_an_empty_bistro_gives_nothing():
    assert position().options == ["pass"]
    assert position(bistro=1).play("bribe", "Peasant").decision == "action"


# Building


def test_a_guest_cannot_pay_for_its_own_annex():
    assert "build" not in position(Player(hand=["Mechanic"])).options
    game = position(Player(hand=["Mechanic", "Mechanic"])).play("build", "Mechanic")
    assert (game[0].annexes, game[0].hand) == (["Mechanic"], ["Mechanic"])


def test_police_and_peasants_build_nothing():
    assert "build" not in position(Player(hand=["Peasant", "Peacekeeper"])).options


@pytest.mark.parametrize("rank", range(4))
def test_an_annex_holds_as_many_corpses_as_its_rank(rank):
    game = position(Player(hand=[RANKS[rank], *peasants(3)])).play("build", RANKS[rank])
    assert game[0].space == 1 + rank


# Killing


def test_a_kill_pays_nothing_yet():
    game = position(rooms=[None, "Baron"]).play("kill", "Baron")
    assert (game[0].corpses, game[0].cash, game.guests) == (["Baron"], 5, [None] * 4)


def test_nobody_in_a_hand_or_an_annex_can_be_killed():
    both = Player(hand=["Baron"], annexes=["Novice"])
    assert "kill" not in position(both, both).options


def test_only_the_rulebook_lets_a_peasant_be_killed_and_it_is_gone_for_good():
    assert "kill" not in position(bistro=2).options
    game = position(bistro=2, rules="standard:kill_peasants=true").play("kill", "Peasant")
    game.play("bury", "Peasant", "seat 0")
    assert (game[0].cash, game.seen.bistro, game.seen.exit) == (5 + 4, 1, [])


# Burying


@pytest.mark.parametrize(("corpse", "money"), [*zip(RANKS, [8, 12, 18, 26], strict=True)])
def test_a_burial_pays_the_pocket_money_and_nothing_else(corpse, money):
    game = position(Player(cash=0, hand=peasants(3), annexes=["Count", "Bishop"], corpses=[corpse]))
    game.play("bury", corpse, "seat 0")
    assert (game[0].cash, game[0].corpses, game[0].buried, game[1].cash) == (money, [], 1, 5)


def test_under_a_rivals_annex_each_takes_half_up_to_their_own_cap():
    game = position(Player(hand=peasants(3), corpses=["Duke"]), Player(cash=35))
    game.play("bury", "Duke", "seat 1")
    assert (game[0].cash, game[0].space, game[1].cash, game[1].buried) == (5 + 13, 1, 40, 1)


def test_a_corpse_needs_an_annex_with_space():
    full = Player(annexes=["Baron"], corpses=["Baron"], buried=1)
    assert "bury" not in position(full, full).options
    assert position(full, Player(), Player()).options_after("bury", "Baron") == ["seat 1", "seat 2"]


# Money


def test_one_action_buys_any_number_of_checks():
    game = position(Player(cash=39)).play("launder", "buy", "buy")
    assert game.options == ["buy", "stop"]
    assert (game.play("buy")[0].cash, game[0].checks, game.seen.actions_taken) == (9, 3, 1)


def test_checks_can_be_sold_up_to_the_cap():
    game = position(Player(cash=20, checks=5)).play("launder", "sell", "sell")
    assert (game[0].cash, game[0].checks, game.options_after("launder")) == (40, 3, ["buy"])


@pytest.mark.parametrize(
    ("rules", "cash", "checks", "lost"),
    [("standard", 40, 0, 3), ("standard:cash_cap=50", 43, 0, 0), ("standard:overflow=checks", 3, 4, 0)],
)
def test_cash_never_passes_the_cap(rules, cash, checks, lost):
    game = position(Player(cash=35, corpses=["Baron"]), rules=rules).play("bury", "Baron", "seat 0")
    assert (game[0].cash, game[0].checks) == (cash, checks)
    assert game.outcome()["seat_metrics"]["lost_to_cap"] == [lost, 0]


def test_exactly_a_full_purse_does_not_turn_into_checks():
    game = position(Player(cash=32, corpses=["Baron"]), rules="standard:overflow=checks")
    assert game.play("bury", "Baron", "seat 0")[0].cash == 40
