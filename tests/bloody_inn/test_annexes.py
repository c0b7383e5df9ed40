"""Every annex. In a position, an annex goes by the name of the guest who built it."""

import pytest

from tests.bloody_inn.positions import Player, last_night, peasants, position

FULL_BARN = Player(buried=1)  # a rival who leaves no choice of where to bury


def build(guest, annexes=(), **others):
    return position(Player(cash=0, hand=[guest, *peasants(3)], annexes=annexes), **others).play(
        "build", guest
    )


# Paid at once


@pytest.mark.parametrize(
    ("guest", "francs"),
    [
        pytest.param("Baron", 4, id="Large Chandelier"),
        pytest.param("Viscount", 6, id="King Size Bed"),
        pytest.param("Count", 9, id="Dining Room"),
        pytest.param("Marquis", 18, id="Detached House"),
        pytest.param("Landscaper", 4, id="Park"),
        pytest.param("Grocer", 4, id="Grocery"),
        pytest.param("Bishop", 4, id="Bishopric"),
        pytest.param("Duke", 4, id="Stables"),
        pytest.param("Prince", 0, id="Greenhouse"),
    ],
)
def test_an_annex_pays_its_francs_at_once(guest, francs):
    assert build(guest)[0].cash == francs


@pytest.mark.parametrize(
    ("guest", "francs"),
    [
        pytest.param("Cultivator", 3, id="Vegetable Garden"),
        pytest.param("Newsboy", 2, id="Kiosk"),
        pytest.param("Novice", 1, id="Altar"),
    ],
)
def test_a_small_annex_pays_for_each_of_its_colour_itself_included(guest, francs):
    assert build(guest, annexes=["Cultivator", "Distiller", "Brewer", "Baron"])[0].cash == francs


# Discounts


@pytest.mark.parametrize(
    ("annex", "cheaper"),
    [
        pytest.param("Representative", "bribe", id="Parlor"),
        pytest.param("Mechanic", "build", id="Workshop"),
        pytest.param("Abbot", "bury", id="Cellar"),
    ],
)
def test_a_discount_is_for_its_own_action_alone(annex, cheaper):
    game = position(Player(hand=["Viscount"], annexes=[annex], corpses=["Count"]), rooms=["Count"])
    assert game.options == [cheaper, "pass"]


def test_a_cellar_does_not_make_a_kill_cheaper():
    game = position(Player(hand=peasants(2), annexes=["Abbot"]), rooms=["Count", "Duke"]).play("kill")
    assert game.options == ["Count"]
    assert game.play("Count")[0].hand == []


def test_a_discount_may_be_declined():
    for choice, left in [("none", 1), ("Peasant", 0)]:
        game = position(Player(hand=peasants(2), annexes=["Representative"]), rooms=["Count"])
        assert game.play("bribe", "Count", choice)[0].hand == ["Count", *peasants(left)]


def test_a_discount_never_goes_below_nothing():
    game = position(Player(annexes=["Representative"] * 3), rooms=["Baron"], bistro=1).play("bribe", "Baron")
    assert (game[0].hand, game.decision) == (["Baron"], "action")


def test_a_workshop_does_not_help_to_build_itself():
    assert build("Mechanic").seen.bistro == 1


@pytest.mark.parametrize(
    ("stack", "guests", "wages"), [(True, ["Viscount", "Count"], 1), (False, ["Viscount"], 2)]
)
def test_discounts_and_distilleries_stack_unless_the_option_says_not(stack, guests, wages):
    annexes, rules = ["Representative", "Distiller"] * 2, f"standard:discounts_stack={stack}"
    game = position(Player(annexes=annexes), rooms=["Viscount", "Count"], rules=rules)
    assert game.options_after("bribe") == guests
    assert (
        position(Player(hand=peasants(3), annexes=annexes), rules=rules).finish_round()[0].cash == 5 - wages
    )


# Several targets


@pytest.mark.parametrize(
    ("annex", "move"),
    [
        pytest.param("Shopkeeper", "bribe", id="Store"),
        pytest.param("Butcher", "kill", id="Butcher's Shop"),
        pytest.param("Archbishop", "bury", id="Crypt"),
    ],
)
def test_one_action_takes_several_targets_for_the_sum_of_their_ranks(annex, move):
    cards = ["Baron", "Viscount", "Count", "Duke"]
    game = position(Player(hand=peasants(4), annexes=[annex], corpses=cards), FULL_BARN, rooms=cards)
    assert game.play(move, "Count").options == ["Baron", "Viscount", "none"]
    game.play("Viscount", "Baron")
    assert (len(game.happened(move)), game.seen.bistro, game.seen.actions_taken) == (3, 3, 1)


@pytest.mark.parametrize("move", ["bribe", "kill", "bury"])
def test_without_its_annex_an_action_has_one_target(move):
    others = [
        annex
        for annex, its in [("Shopkeeper", "bribe"), ("Butcher", "kill"), ("Archbishop", "bury")]
        if its != move
    ]
    cards = ["Baron", "Novice"]
    game = position(Player(annexes=others, corpses=cards), FULL_BARN, rooms=cards)
    assert game.play(move, "Baron").decision == "action"


@pytest.mark.parametrize(
    ("annexes", "move"), [(["Shopkeeper", "Representative"], "bribe"), (["Archbishop", "Abbot"], "bury")]
)
def test_a_discount_is_taken_once_and_not_for_each_target(annexes, move):
    cards = ["Viscount", "Monk", "Mechanic"]
    game = position(Player(hand=["Peasant"], annexes=annexes, corpses=cards), FULL_BARN, rooms=cards)
    game.play(move, "Viscount", "Monk")
    assert (game.decision, len(game.happened(move)), game.seen.bistro) == ("action", 2, 1)


def test_a_guest_bribed_at_the_store_cannot_help_to_pay_for_that_action():
    game = position(Player(annexes=["Shopkeeper"]), rooms=["Newsboy", "Viscount"]).play("bribe", "Newsboy")
    assert (game.decision, game[0].hand) == ("action", ["Newsboy"])


def test_a_crypt_buries_under_any_annexes_while_they_have_space():
    game = position(Player(cash=0, annexes=["Archbishop"], corpses=["Baron"] * 3, buried=3), Player(cash=0))
    game.play("bury", "Baron", "seat 1", "Baron")
    assert (game.decision, game[0].cash, game[0].corpses, game[1].cash) == ("action", 4 + 8, ["Baron"], 4)


def test_a_brewery_takes_four_peasants_and_no_more():
    game = position(Player(annexes=["Brewer"]), bistro=6).play("bribe", *peasants(4))
    assert (game[0].hand, game.seen.actions_taken) == (peasants(4), 1)


# Accomplices


def test_a_chapel_keeps_everyone_who_helps_with_a_burial_but_not_with_a_kill():
    player = Player(hand=["Baron", "Peasant"], annexes=["Priest"], corpses=["Count"])
    game = position(player, FULL_BARN, rooms=["Count"]).play("bury", "Count", "Peasant")
    assert game[0].hand == ["Baron", "Peasant"]
    assert game.play("kill", "Count", "Peasant")[0].hand == []


@pytest.mark.parametrize(("hand", "wages"), [(0, 0), (1, 0), (3, 2)])
def test_a_distillery_spares_one_wage(hand, wages):
    assert position(Player(hand=peasants(hand), annexes=["Distiller"])).finish_round()[0].cash == 5 - wages


# Rooms and mornings


def test_gardens_pay_every_morning_even_with_empty_rooms():
    game = position(Player(annexes=["Gardener"])).finish_round()
    assert (game[0].cash, game[1].cash) == (7, 5)
    assert game.fill_rooms().finish_round()[0].cash == 7 + 2 + 1


def test_a_room_takes_a_white_key_and_its_rent():
    game = build("Monk", rooms=[None, None, "Duke", "Duke"])
    assert game.options == ["room 2", "room 3"]
    assert game.play("room 3").finish_night()[0].cash == 1


def test_a_room_is_only_space_if_no_white_key_is_left():
    game = build("Monk", rules="standard:white_keys_two_players=0")
    assert (game.decision, game[0].space) == ("action", 2)


def test_room_service_pays_the_rank_of_later_guests_even_in_a_rivals_room():
    game = position(Player(hand=["Concierge", *peasants(2)]), rooms=[None, "Count"], entrance=["Duke"] * 4)
    game.play("build", "Concierge", "room 1").finish_round()
    assert (game[0].cash, game[1].cash) == (5, 6)
    assert (game.fill_rooms()[0].cash, game[1].cash) == (5 + 3, 6)


def test_a_room_has_one_room_service_at_most():
    concierge = Player(hand=["Concierge", *peasants(2)])
    game = position(concierge, concierge).play("build", "Concierge", "room 2", "pass", "build", "Concierge")
    assert game.options == ["room 0", "room 1", "room 3"]


# Paid at the end

EXIT = ["Mechanic", *["Newsboy"] * 2, *["Monk"] * 3, *["Baron"] * 4, *["Brigadier"] * 4]


@pytest.mark.parametrize(
    ("guest", "cards"),
    [
        pytest.param("Landscaper", 1, id="Park"),
        pytest.param("Grocer", 2, id="Grocery"),
        pytest.param("Bishop", 3, id="Bishopric"),
        pytest.param("Duke", 4, id="Stables"),
    ],
)
def test_an_end_bonus_counts_its_own_colour_in_the_exit_stack_and_no_other(guest, cards):
    assert last_night(Player(annexes=[guest]), exit=EXIT).finish_round().scores == [5 + 4 * cards, 5]


def test_an_end_bonus_counts_guests_turned_away_and_dismissed_but_not_those_kept():
    game = position(Player(hand=["Baron", "Count"], annexes=["Duke"]), entrance=["Viscount"]).finish_night()
    assert game.play("Baron", "none").scores == [5 - 1 + 4 * 2, 5]


def test_a_greenhouse_pays_for_each_check():
    assert last_night(Player(checks=6, annexes=["Prince"])).finish_round().scores == [5 + 60 + 18, 5]


@pytest.mark.parametrize("guest", ["Duke", "Prince"])
def test_an_end_bonus_stops_at_the_cap(guest):
    game = last_night(Player(cash=35, checks=2, annexes=[guest]), exit=EXIT).finish_round()
    assert game.scores == [40 + 20, 5]
