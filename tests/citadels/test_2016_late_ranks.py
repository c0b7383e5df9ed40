"""The characters of 2016, from the Abbot to the Tax Collector."""

import pytest

from tests.citadels.positions import DECK, SEVEN, Player, position_2016

SIX = SEVEN[:6]  # 12 points, and one short of a complete city


# Abbot and Cardinal


def test_the_abbot_declares_any_mix_of_gold_and_cards_before_he_draws():
    game = position_2016(abbot=Player(city=["Temple", "Church", "Monastery"])).play("income", "cards", "gold")
    assert (game[0].gold, game[0].hand) == (0, [])
    assert (game.play("cards")[0].gold, game[0].hand) == (1, DECK[:2])


def test_the_abbot_gets_a_gold_from_one_of_the_richest_unless_he_is_among_them():
    game = position_2016(
        abbot=Player(gold=1), king=Player(gold=3), thief=Player(gold=2), warlord=Player(gold=3)
    )
    assert "alms" not in game.options_after("gold")
    assert game.play("alms").options == ["seat 1", "seat 3"]
    assert game.play("seat 3").golds == [2, 3, 2, 2]


@pytest.mark.parametrize("name", ["abbot", "cardinal"])
def test_only_the_bishop_protects_a_city(name):
    assert position_2016(**{name: Player(city=["Temple"])}, warlord=Player()).skip_turn().targets() == {
        (0, "Temple")
    }


def test_the_cardinal_takes_exactly_what_he_lacks_from_one_player_for_a_card_each():
    game = position_2016(
        cardinal=Player(hand=["Castle", "Temple", "Tavern"]), king=Player(gold=1), thief=Player(gold=5)
    )
    assert game.play("gold").options_after("build", "Temple") == ["income", "end"]
    assert game.play("build", "Castle", "borrow").options == ["seat 2"]
    game.play("seat 2", "Temple", "Tavern")
    assert (game[0], game[2]) == (Player(0, [], ["Castle"]), Player(3, ["Temple", "Tavern"], []))


@pytest.mark.parametrize(("hand", "gold"), [(["Castle", "Palace"], 5), (["Castle", "Palace", "Palace"], 1)])
def test_the_cardinal_needs_the_cards_and_one_player_with_the_gold(hand, gold):
    game = position_2016(cardinal=Player(hand=hand), king=Player(gold=gold), thief=Player(gold=1))
    assert "build" not in game.play("gold").options


# Alchemist and Trader


def test_the_alchemist_gets_back_what_he_paid_to_build_but_not_the_smithy_or_tax():
    game = position_2016(alchemist=Player(gold=4, hand=["Manor"], city=["Smithy"]), cast=["tax_collector"])
    assert game.play("gold", "build", "Manor", "smithy")[0].gold == 0
    assert game.play("end")[0].gold == 3


def test_the_alchemist_must_be_able_to_pay_and_has_no_income():
    assert position_2016(alchemist=Player(hand=["Manor"], city=["Tavern"])).play("gold").options == ["end"]


def test_the_traders_green_districts_pay_him_and_use_no_build():
    game = position_2016(trader=Player(gold=9, hand=["Tavern", "Market", "Temple", "Church"]))
    game.play("gold", "build", "Tavern", "build", "Temple", "build")
    assert game.options == ["Market"]
    assert game.play("Market", "income")[0].gold == 9


# Navigator and Scholar


@pytest.mark.parametrize(("resource", "gold", "cards"), [("gold", 6, 2), ("cards", 2, 6)])
def test_the_navigator_gains_four_and_cannot_build_even_the_stables(resource, gold, cards):
    game = position_2016(navigator=Player(hand=["Temple", "Stables"])).play("gold", "navigate", resource)
    assert (game[0].gold, len(game[0].hand), game.options) == (gold, cards, ["end"])


def test_the_scholar_keeps_one_of_seven_and_shuffles_the_rest_into_the_deck():
    deck = [*SEVEN, *DECK]
    game = position_2016(scholar=Player(), deck=deck).play("study")
    assert sorted(game.options) == sorted(SEVEN)
    assert game.play("Temple")[0].hand == ["Temple"]
    assert sorted(game.deck) == sorted(deck[1:])
    assert game.deck not in (deck[1:], [*DECK, *SEVEN[1:]])
    assert "gold" in game.options


# Diplomat and Marshal


@pytest.mark.parametrize(
    ("mine", "theirs", "golds"),
    [
        (["Temple"], ["Castle"], [2, 3]),
        (["Castle"], ["Temple"], [5, 0]),
        (["Temple"], ["Castle", "Great Wall"], [1, 4]),
        (["Temple", "Great Wall"], ["Castle"], [2, 3]),
    ],
)
def test_the_diplomat_pays_the_owner_any_difference_and_one_for_their_great_wall(mine, theirs, golds):
    game = position_2016(diplomat=Player(gold=5, city=mine), king=Player(city=theirs))
    game.play("exchange", "seat 1", theirs[0], mine[0])
    assert (game.golds[:2], game[0].city[0], game[1].city[0]) == (golds, theirs[0], mine[0])


def test_the_diplomat_makes_no_duplicate_moves_no_keep_and_needs_the_gold():
    mine, theirs = ["Temple", "Tavern", "Keep", "Manor", "Quarry"], ["Temple", "Keep", "Castle", "Library"]
    game = position_2016(diplomat=Player(city=mine), king=Player(city=theirs)).play("exchange", "seat 1")
    assert (game.options, game.options_after("Castle")) == (["Castle"], ["Quarry"])


@pytest.mark.parametrize(("name", "move"), [("diplomat", "exchange"), ("marshal", "seize")])
def test_rank_8_has_red_income_and_spares_the_bishop_and_a_complete_city(name, move):
    me = Player(gold=9, city=["Watchtower"])
    game = position_2016(
        **{name: me}, bishop=Player(city=SIX), king=Player(city=SEVEN), thief=Player(city=SIX)
    )
    assert (game.options_after(move), game.play("income")[0].gold) == (["seat 3"], 10)


def test_the_diplomats_own_city_may_be_complete_and_stays_so_without_its_monument():
    game = position_2016(diplomat=Player(city=["Monument", *SIX[:5]]), king=Player(city=["Prison"]))
    game.play("exchange", "seat 1", "Prison", "Monument")
    assert (game.scores[0], game.finish_round().is_over) == (9 + 2 + 4, True)


def test_the_marshal_buys_a_district_of_cost_three_or_less_whose_name_he_lacks():
    king = Player(city=["Temple", "Manor", "Docks", "Keep", "Castle"], beautified=["Docks"])
    game = position_2016(marshal=Player(gold=9, city=["Temple", "Quarry"]), king=king).play("seize", "seat 1")
    assert game.options == ["Manor"]
    assert (game.play("Manor").golds[:2], game[0].city) == ([6, 3], ["Temple", "Manor", "Quarry"])


def test_the_great_wall_raises_the_marshals_payment_and_not_his_limit():
    game = position_2016(marshal=Player(gold=3), king=Player(city=["Manor", "Great Wall"]))
    assert "seize" not in game.options
    assert game.play("gold", "seize", "seat 1", "Manor").golds[:2] == [1, 4]


def test_a_haunted_quarter_that_changes_city_in_the_last_round_was_not_built_in_it():
    marshal = Player(gold=2, city=["Temple", "Tavern", "Manor", "Keep"])
    game = position_2016(
        "max_rounds=2:haunted_last_round=false", marshal=marshal, king=Player(city=["Haunted Quarter"])
    )
    assert game.play("seize", "seat 1", "Haunted Quarter").finish_round().scores[0] == 10 + 3


# Queen


@pytest.mark.parametrize(("between", "gold"), [({}, 3), ({"thief": Player()}, 0)])
def test_the_queen_gets_three_gold_beside_rank_4(between, gold):
    game = position_2016(queen=Player(), **between, king=Player(), seats=5)
    assert (game.play("favour") if "favour" in game.options else game)[0].gold == gold


def test_the_queen_beside_a_killed_rank_4_is_paid_at_the_end_of_the_round():
    game = position_2016(king=Player(), queen=Player(), killed="king", seats=5)
    assert game.options == ["gold", "cards"]
    assert game.skip_turn()[1].gold == 5


# Artist


def test_the_artist_beautifies_up_to_two_districts_each_once_for_a_point_each():
    game = position_2016(artist=Player(gold=3, city=["Temple", "Manor", "Castle"])).play("beautify", "Temple")
    assert game.play("beautify").options == ["Manor", "Castle"]
    assert "beautify" not in game.play("Manor").options
    assert (game[0].gold, game.scores[0]) == (1, 10)


def test_the_artists_gold_raises_the_warlords_price_and_is_lost_with_the_district():
    game = position_2016(warlord=Player(), artist=Player(city=["Temple"], beautified=["Temple"]))
    assert game.targets() == set()
    game.play("gold", "destroy", "seat 1", "Temple")
    assert (game.golds[:2], game.scores[1]) == ([1, 0], 0)


def test_the_artists_gold_follows_its_district():
    artist = Player(city=["Manor"], beautified=["Manor"])
    game = position_2016(diplomat=Player(gold=3, city=["Temple"]), artist=artist)
    game.play("exchange", "seat 1", "Manor", "Temple")
    assert (game.golds[:2], game.scores[:2], game.view(0)["players"][0]["beautified"]) == (
        [0, 3],
        [4, 1],
        ["Manor"],
    )


# Tax Collector


@pytest.mark.parametrize(
    ("card", "payment", "pot"), [("Temple", "gold", 1), ("Church", "gold", 0), ("Church", "framework", 1)]
)
def test_every_build_is_taxed_if_the_builder_has_gold_and_the_pot_carries_over(card, payment, pot):
    game = position_2016(king=Player(hand=[card], city=["Framework"]), cast=["tax_collector"])
    assert game.play("gold", "build", card, payment, "end").view(0)["tax"] == pot


def test_the_tax_collector_takes_the_pot_and_only_his_own_turn_is_exempt():
    game = position_2016(king=Player(hand=["Temple", "Tavern"], also="tax_collector"), seats=3)
    game.play("gold", "build", "Temple", "end", "gold", "build", "Tavern")
    assert (game[0].gold, game.view(0)["tax"]) == (1, 1)
    assert (game.play("collect")[0].gold, game.view(0)["tax"]) == (2, 0)
