"""Rent, the police, wages, and the end of the game."""

import pytest

from tests.bloody_inn.positions import Player, last_night, peasants, position

POLICE_IN_A_WHITE_ROOM = [None, None, "Peacekeeper"]


def test_guests_and_police_pay_the_rooms_owner_and_leave():
    game = position(rooms=["Major", None, "Duke", "Monk"]).finish_round()
    assert (game[0].cash, game[1].cash, game.seen.exit) == (6, 5, ["Duke", "Major", "Monk"])


# The police


def test_a_corpse_keeps_while_no_police_stay_the_night():
    game = position(Player(corpses=["Duke"]), Player(hand=["Major"]), rooms=["Baron"]).finish_round()
    assert (game[0].corpses, game[0].cash) == (["Duke"], 6)


@pytest.mark.parametrize("move", ["bribe", "kill"])
def test_police_who_are_bribed_or_killed_find_nothing(move):
    game = position(Player(corpses=["Duke"]), rooms=["Peacekeeper"]).play(move, "Peacekeeper").finish_round()
    assert "Duke" in game[0].corpses
    assert not game.happened("police")


@pytest.mark.parametrize(("payment", "cash", "checks"), [("cash", 2, 1), ("check", 12, 0)])
def test_the_gravedigger_takes_the_corpse_and_10f_by_cash_or_check(payment, cash, checks):
    game = position(Player(), Player(cash=12, checks=1, corpses=["Duke"]), rooms=POLICE_IN_A_WHITE_ROOM)
    assert (game.finish_night().seat, game.options) == (1, ["cash", "check"])
    game.play(payment)
    assert (game[1].cash, game[1].checks, game[1].corpses, game[0].cash) == (cash, checks, [], 5)
    assert game.seen.exit == ["Peacekeeper"]


def test_a_player_with_under_10f_pays_all_they_have():
    poor, with_a_check = Player(cash=7, corpses=["Duke"]), Player(cash=7, checks=1, corpses=["Monk"])
    game = position(poor, with_a_check, rooms=POLICE_IN_A_WHITE_ROOM).finish_night()
    assert (game[0].cash, game.seat, game.options) == (0, 1, ["check"])


@pytest.mark.parametrize(("fine", "payments"), [("flat", 1), ("per-corpse", 3)])
def test_the_fine_is_flat_or_for_each_corpse(fine, payments):
    game = position(
        Player(cash=40, corpses=["Baron"] * 3), rooms=POLICE_IN_A_WHITE_ROOM, rules=f"standard:fine={fine}"
    )
    game.finish_night().play(*["cash"] * payments)
    assert (game.decision, game[0].cash) == ("lodge", 40 - 10 * payments)


@pytest.mark.parametrize(("order", "cash"), [("departures-first", 0), ("police-first", 1)])
def test_the_rent_escapes_the_fine_only_if_the_police_come_first(order, cash):
    game = position(Player(corpses=["Duke"]), rooms=["Major"], rules=f"standard:morning_order={order}")
    assert game.finish_round()[0].cash == cash


# Wages


def test_each_accomplice_takes_1f():
    assert position(Player(hand=["Peasant", "Duke", "Major"])).finish_round()[0].cash == 2


def test_optional_wages_let_a_player_dismiss_anyone():
    game = position(Player(hand=["Peasant", "Monk", "Duke"])).finish_night().play("Peasant", "Duke", "none")
    assert (game[0].hand, game[0].cash, game.seen.bistro, game.seen.exit) == (["Monk"], 4, 1, ["Duke"])


def test_forced_wages_are_paid_as_far_as_the_cash_goes_and_checks_are_no_use():
    game = position(Player(cash=2, checks=3, hand=["Monk", *peasants(2)]), rules="rulebook").finish_night()
    assert game.options == ["Peasant", "Monk"]
    game.play("Monk")
    assert (game.decision, game[0].hand, game[0].cash, game[0].checks) == ("lodge", peasants(2), 0, 3)


def test_the_mornings_rent_can_pay_its_wages():
    game = position(Player(cash=0, hand=["Monk"]), rooms=["Baron"], rules="rulebook").finish_night()
    assert (game.decision, game[0].hand) == ("lodge", ["Monk"])


# The end


def shares(*players, **others):
    return last_night(*players, **others).finish_round().outcome()["win_shares"]


def test_cash_and_checks_win():
    assert shares(Player(cash=29, buried=1), Player(cash=0, checks=3)) == [0, 1]


def test_a_tie_goes_to_the_most_corpses_under_ones_own_annexes_and_then_is_shared():
    assert shares(Player(), Player(buried=1)) == [0, 1]
    assert shares(Player(buried=1), Player(), Player(buried=1)) == [0.5, 0, 0.5]


def test_only_a_final_fine_makes_unburied_corpses_cost_anything():
    culprit = Player(cash=25, corpses=["Duke", "Monk"])
    assert last_night(culprit).finish_round().scores == [25, 5]
    assert last_night(culprit, rules="rulebook").finish_round().play("cash", "cash").scores == [5, 5]


def test_the_final_fine_comes_before_the_end_bonus():
    game = last_night(Player(cash=3, annexes=["Duke"], corpses=["Monk"]), exit=["Baron"], rules="rulebook")
    assert game.finish_round().scores == [4, 5]


def test_a_solo_game_is_lost_when_the_police_find_a_corpse():
    game = position(Player(cash=40, corpses=["Baron"]), rooms=["Major"], seats=1).finish_night()
    assert (game.is_over, game.outcome()["win_shares"], game.scores) == (True, [0], [0])


@pytest.mark.parametrize("rules", ["standard", "rulebook"])
def test_a_solo_game_is_lost_with_a_corpse_unburied_at_the_end(rules):
    assert shares(Player(corpses=["Baron"]), seats=1, rules=rules) == [0]
    assert shares(Player(), seats=1, rules=rules) == [1]


@pytest.mark.parametrize(
    ("score", "grade"), [(109, None), (110, 110), (129, 110), (130, 130), (169, 150), (170, 170), (250, 170)]
)
def test_the_long_solo_game_has_four_grades(score, grade):
    game = last_night(Player(cash=score % 10, checks=score // 10), seats=1, rules="rulebook:length=long")
    metrics = game.finish_round().outcome()["metrics"]
    assert metrics["graded"] == (grade is not None)
    assert [least for least in (110, 130, 150, 170) if metrics[f"grade_{least}"]] == [grade] * bool(grade)


def test_the_short_solo_game_has_no_grades():
    assert last_night(Player(checks=12), seats=1).finish_round().outcome()["metrics"]["graded"] is None


def test_a_solo_game_has_no_win_to_share():
    assert last_night(Player(checks=12), seats=1).finish_round().outcome()["metrics"]["shared_win"] is None
