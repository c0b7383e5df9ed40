import pytest

from tests.citadels.positions import DECK, Player, position


def test_a_player_must_gather_before_building_or_ending():
    game = position(king=Player(gold=5, hand=["Temple"]))
    assert game.options == ["gold", "cards"]
    assert game.play("gold").options == ["build", "end"]
    assert game[0].gold == 7


def test_gathering_cards_keeps_one_of_two_and_puts_the_other_under_the_deck():
    game = position(king=Player()).play("cards")
    assert game.options == ["Manor", "Castle"]
    game.play("Castle")
    assert (game[0].hand, game.deck) == (["Castle"], [*DECK[2:], "Manor"])


def test_gathering_from_a_short_deck_takes_what_is_left():
    game = position(king=Player(), deck=["Manor"]).play("cards")
    assert (game[0].hand, game.deck) == (["Manor"], [])


def test_a_draw_from_an_empty_deck_does_not_fail():
    game = position(architect=Player(gold=2, city=["Smithy"]), deck=[]).play("bonus", "smithy", "cards")
    assert (game[0].hand, game.options) == ([], ["end"])


def test_one_district_is_built_for_its_cost():
    game = position(thief=Player(gold=2, hand=["Temple", "Manor", "Palace"])).play("gold", "build")
    assert game.options == ["Temple", "Manor"]
    game.play("Manor")
    assert game[0] == Player(gold=1, hand=["Temple", "Palace"], city=["Manor"])
    assert "build" not in game.options


@pytest.mark.parametrize(("duplicates", "can_build"), [("forbidden", False), ("allowed", True)])
def test_a_second_district_of_one_name(duplicates, can_build):
    game = position(f"standard:duplicates={duplicates}", thief=Player(hand=["Temple"], city=["Temple"]))
    assert ("build" in game.play("gold").options) is can_build


@pytest.mark.parametrize(("character", "gold"), [("king", 1), ("bishop", 2), ("merchant", 3), ("warlord", 1)])
def test_income_is_one_gold_for_each_district_of_the_colour_and_comes_once(character, gold):
    city = ["Manor", "Temple", "Church", "Tavern", "Market", "Docks", "Prison"]
    game = position(**{character: Player(city=city)}).play("income")
    assert game[0].gold == gold
    assert "income" not in game.options


@pytest.mark.parametrize(
    ("rules", "character", "old", "new", "income"),
    [
        ("standard", "merchant", "Market", "Tavern", 2),
        ("arclight-2006", "merchant", "Market", "Tavern", 1),
        ("arclight-2006", "warlord", "Prison", "School of Magic", 1),
        ("arclight-2006", "bishop", "Church", "Temple", 2),
    ],
)
def test_whether_income_counts_a_district_built_this_turn(rules, character, old, new, income):
    game = position(rules, **{character: Player(gold=6, hand=[new], city=[old])})
    assert game.play("gold", "build", new, "income").happened("income")[0]["gold"] == income


@pytest.mark.parametrize(("destroyed", "income"), [("Watchtower", 2), ("Prison", 1)])
def test_early_income_loses_only_an_old_district_that_the_warlord_destroys(destroyed, income):
    game = position("arclight-2006", warlord=Player(gold=3, hand=["Watchtower"], city=["Prison", "Fortress"]))
    game.play("gold", "build", "Watchtower", "destroy", "seat 0", destroyed, "income")
    assert game.happened("income")[0]["gold"] == income


def test_with_two_characters_a_player_has_two_turns_and_one_purse():
    game = position(thief=Player(also="merchant"), king=Player()).finish_round()
    assert [event["seat"] for event in game.happened("gold")] == [0, 1, 0]
    assert game[0].gold == 4


@pytest.mark.parametrize(
    ("option", "character", "moves", "gold", "cards"),
    [
        ("gather_gold=5", "king", ["gold"], 15, 1),
        ("merchant_gold=4", "merchant", ["bonus"], 14, 1),
        ("architect_cards=5", "architect", ["bonus"], 10, 6),
        ("smithy_price=7", "king", ["smithy"], 3, 4),
        ("smithy_cards=1", "king", ["smithy"], 8, 2),
        ("laboratory_gold=3", "king", ["laboratory", "Temple"], 13, 0),
        ("destroy_discount=4", "warlord", ["destroy", "seat 0", "Smithy"], 9, 1),
    ],
)
def test_the_numbers_of_a_turn_are_options(option, character, moves, gold, cards):
    player = Player(gold=10, hand=["Temple"], city=["Smithy", "Laboratory"])
    game = position(f"standard:{option}", **{character: player}).play(*moves)
    assert (game[0].gold, len(game[0].hand)) == (gold, cards)
