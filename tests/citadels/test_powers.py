import pytest

from tests.citadels.positions import DECK, Player, position


def test_the_laboratory_puts_a_card_under_the_deck_for_a_gold_once_a_turn():
    game = position(king=Player(hand=["Temple", "Temple"], city=["Laboratory"])).play("laboratory", "Temple")
    assert (game[0].gold, game[0].hand, game.deck) == (1, ["Temple"], [*DECK, "Temple"])
    assert "laboratory" not in game.options


def test_the_laboratory_needs_a_card_and_the_smithy_its_price():
    assert position(king=Player(gold=1, city=["Laboratory", "Smithy"])).options == ["gold", "cards"]


@pytest.mark.parametrize(("rules", "price", "cards"), [("standard", 2, 3), ("german-2000", 3, 2)])
def test_the_smithy_sells_cards_once_a_turn(rules, price, cards):
    game = position(rules, king=Player(gold=9, city=["Smithy"])).play("smithy")
    assert (game[0].gold, game[0].hand) == (9 - price, DECK[:cards])
    assert "smithy" not in game.options


def test_a_smithy_works_when_just_built_and_in_both_of_a_players_turns():
    game = position(thief=Player(gold=7, hand=["Smithy"], also="king"))
    game.play("gold", "build", "Smithy", "smithy", "end", "smithy")
    assert len(game[0].hand) == 6


@pytest.mark.parametrize(
    ("city", "choices", "kept", "under"),
    [
        (["Observatory"], ["Palace"], ["Palace"], ["Manor", "Castle"]),
        (["Library"], [], ["Manor", "Castle"], []),
        (["Library", "Observatory"], ["Palace", "Manor"], ["Manor", "Palace"], ["Castle"]),
    ],
)
def test_the_observatory_draws_three_and_the_library_keeps_two(city, choices, kept, under):
    game = position(thief=Player(city=city), deck=DECK[: len(kept) + len(under)]).play("cards", *choices)
    assert (game[0].hand, game.deck, game.decision) == (kept, under, "turn")


@pytest.mark.parametrize("character", ["king", "bishop", "merchant", "warlord"])
def test_the_school_of_magic_is_any_colour_for_income(character):
    assert position(**{character: Player(city=["School of Magic"])}).play("income")[0].gold == 1


def test_two_copies_of_a_power_do_not_stack():
    game = position("standard:duplicates=allowed", king=Player(city=["School of Magic"] * 2))
    assert game.play("income")[0].gold == 1


@pytest.mark.parametrize(("district", "price"), [("Temple", 1), ("Great Wall", 5)])
def test_the_great_wall_makes_the_other_districts_dearer(district, price):
    city = ["Temple", "Great Wall"]
    assert (1, district) not in position(warlord=Player(gold=price - 1), king=Player(city=city)).targets()
    game = position(warlord=Player(gold=price), king=Player(city=city))
    assert game.play("destroy", "seat 1", district)[0].gold == 0


def raid(owner, **more):
    game = position(warlord=Player(), thief=Player(city=["Temple"]), king=owner, **more)
    return game.play("destroy", "seat 1", "Temple")


def test_a_graveyards_rescue_goes_to_the_hand_and_not_also_to_the_deck():
    game = raid(Player(gold=1, city=["Graveyard"]))
    assert (game.seat, game.options) == (2, ["Temple", "none"])
    game.play("Temple")
    assert (game[2].gold, game[2].hand, game.deck, game.seat) == (0, ["Temple"], DECK, 0)


def test_a_district_that_is_not_rescued_goes_under_the_deck():
    game = raid(Player(gold=1, city=["Graveyard"])).play("none")
    assert (game[2].gold, game.deck) == (1, [*DECK, "Temple"])


def test_a_killed_player_may_use_the_graveyard_but_not_a_penniless_one():
    assert raid(Player(gold=1, city=["Graveyard"]), killed="king").decision == "rescue"
    assert raid(Player(city=["Graveyard"])).decision == "turn"


def test_the_warlord_cannot_use_his_own_graveyard():
    game = position(warlord=Player(gold=5, city=["Graveyard"], also="king"), thief=Player(city=["Temple"]))
    assert game.play("destroy", "seat 1", "Temple").decision == "turn"


def test_a_graveyard_cannot_rescue_itself():
    game = position(warlord=Player(gold=4), king=Player(gold=3, city=["Graveyard"]))
    assert game.play("destroy", "seat 1", "Graveyard").deck == [*DECK, "Graveyard"]
