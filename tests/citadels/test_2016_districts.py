"""The unique districts of 2016."""

import pytest

from tests.citadels.positions import DECK, SEVEN, Player, position_2016

SIX = SEVEN[:6]  # 12 points, and one short of a complete city


def final_score(player, crown=1):
    """Without a completed city, and with the 2 gold of a last turn."""
    game = position_2016("max_rounds=2", thief=player, crown=crown)
    return game.finish_round().scores[0]


@pytest.mark.parametrize(
    ("city", "extra"),
    [
        (["Basilica", "Temple", "Manor", "Castle"], 2),
        (["Capitol", "Temple", "Church"], 0),
        (["Capitol", *SIX[:3], "Factory", "Quarry"], 3),
        (["Capitol", "Temple", "Church", "Haunted Quarter"], 3),
        (["Dragon Gate"], 2),
        (["Ivory Tower", "Temple"], 5),
        (["Ivory Tower", "Keep"], 0),
        (["Ivory Tower", "Haunted Quarter"], 5),
        (["Wishing Well", "Keep", "Temple"], 2),
        (["Wishing Well", "Haunted Quarter"], 2),
        (["Wishing Well", "Haunted Quarter", "Temple", "Tavern", "Manor"], 1 + 3),
        (["Haunted Quarter", "Temple", "Tavern", "Manor", "Prison"], 3),
    ],
)
def test_districts_that_score_by_the_city(city, extra):
    game = position_2016(thief=Player(city=city))
    costs = {
        name: game.rules.cost[number]
        for number, name in game.variant.ruleset.vocabularies["district"].names.items()
    }
    assert game.scores[0] == final_score(Player(city=city)) == sum(map(costs.get, city)) + extra


@pytest.mark.parametrize(
    ("player", "crown", "running", "final"),
    [
        (Player(gold=1, city=["Imperial Treasury"]), 1, 5, 8),
        (Player(hand=["Temple", "Temple"], city=["Map Room"]), 1, 5, 7),
        (Player(hand=["Secret Vault"]), 1, 0, 3),
        (Player(city=["Statue"]), 0, 3, 8),
        (Player(city=["Statue"]), 1, 3, 3),
    ],
)
def test_districts_that_score_only_at_the_end(player, crown, running, final):
    assert (position_2016(thief=player, crown=crown).scores[0], final_score(player, crown)) == (
        running,
        final,
    )


def test_the_artists_gold_counts_for_the_basilica():
    game = position_2016(artist=Player(gold=2, city=["Basilica", "Temple"]))
    assert [game.play("beautify", each).scores[0] for each in ("Basilica", "Temple")] == [6 + 2, 7 + 1]


def test_a_haunted_quarter_built_in_the_last_round_changes_colour():
    game = position_2016(
        "max_rounds=2", thief=Player(hand=["Haunted Quarter"], city=["Keep", "Temple", "Tavern", "Manor"])
    )
    assert game.play("gold", "build", "Haunted Quarter", "end").scores[0] == 10 + 3


def test_the_secret_vault_is_never_built():
    assert position_2016(wizard=Player(hand=["Secret Vault"], city=["Framework"])).play("gold").options == [
        "end"
    ]


def test_the_armory_falls_with_any_district_of_an_incomplete_city_even_the_bishops_keep():
    game = position_2016(
        merchant=Player(city=["Armory"]), bishop=Player(city=["Keep"]), king=Player(city=SEVEN)
    )
    assert game.play("armory").options == ["seat 1"]
    game.play("seat 1", "Keep")
    assert (game[0].city, game[1].city, game.deck) == ([], [], [*DECK, "Armory", "Keep"])


def test_the_armory_cannot_be_used_from_a_complete_city():
    assert (
        "armory"
        not in position_2016(thief=Player(city=["Armory", *SIX]), king=Player(city=["Temple"])).options
    )


def test_the_factory_takes_one_off_other_purple_districts():
    game = position_2016(thief=Player(hand=["Keep", "Manor"], city=["Factory"])).play("gold", "build")
    assert (game.options, game.play("Keep")[0].gold) == (["Keep"], 0)


def test_the_framework_may_fall_in_place_of_a_payment():
    game = position_2016(thief=Player(hand=["Temple", "Palace"], city=["Framework"])).play("gold", "build")
    assert game.options_after("Temple") == ["gold", "framework"]
    assert (game.play("Palace", "framework")[0], game.deck[-1]) == (
        Player(2, ["Temple"], ["Palace"]),
        "Framework",
    )


def test_the_necropolis_may_be_built_on_any_own_district():
    game = position_2016(king=Player(hand=["Necropolis"], city=["Manor", "Keep"]))
    assert game.play("gold", "build", "Necropolis", "necropolis").options == ["Manor", "Keep"]
    assert (game.play("Manor")[0], game.options) == (Player(2, [], ["Keep", "Necropolis"]), ["end"])


def test_the_thieves_den_is_paid_in_any_mix_of_gold_and_cards():
    game = position_2016(thief=Player(gold=3, hand=["Thieves' Den", "Temple", "Manor", "Castle"]))
    assert game.play("gold", "build", "Thieves' Den").options == ["card"]
    assert game.play("card", "Temple").options == ["gold", "card"]
    assert game.play("card", "Manor", "gold")[0] == Player(1, ["Castle"], ["Thieves' Den"])


def test_the_gold_mine_adds_one_to_gathered_gold():
    assert position_2016(thief=Player(city=["Gold Mine"])).play("gold")[0].gold == 3


def test_the_library_and_the_observatory_together_keep_three():
    assert position_2016(thief=Player(city=["Library", "Observatory"])).play("cards")[0].hand == DECK[:3]


def test_the_laboratory_pays_two():
    assert (
        position_2016(thief=Player(hand=["Temple"], city=["Laboratory"])).play("laboratory", "Temple")[0].gold
        == 2
    )


@pytest.mark.parametrize(("districts", "can_build"), [(4, True), (5, False)])
def test_the_monument_must_be_among_the_first_five_districts(districts, can_build):
    game = position_2016(thief=Player(gold=2, hand=["Monument"], city=SIX[:districts])).play("gold")
    assert ("build" in game.options) == can_build


def test_the_monument_counts_as_two_towards_a_complete_city():
    game = position_2016(thief=Player(hand=["Prison"], city=["Monument", *SIX[:4]]))
    assert game.play("gold", "build", "Prison").view(0)["first_finisher"] == 0


def with_an_exhibit(**rival):
    game = position_2016(king=Player(hand=["Temple", "Tavern"], city=["Museum"]), **rival).play(
        "museum", "Temple"
    )
    assert "museum" not in game.options
    return game.skip_turn()


def test_a_card_under_the_museum_is_a_point_and_a_secret():
    game = with_an_exhibit(warlord=Player())
    assert (game.scores[0], game.view(1)["players"][0]["museum"]) == (5, 1)
    assert [game.view(seat)["tucked"] for seat in (0, 1)] == [["Temple"], []]


def test_the_museums_cards_follow_it_or_go_under_the_deck_with_it():
    game = with_an_exhibit(diplomat=Player(city=["Castle"])).play("exchange", "seat 0", "Museum", "Castle")
    assert game.scores[:2] == [4, 5]
    game = with_an_exhibit(warlord=Player(gold=3)).play("destroy", "seat 0", "Museum")
    assert (game.deck, game.view(0)["tucked"]) == ([*DECK, "Temple", "Museum"], [])


@pytest.mark.parametrize(("hand", "after"), [([], DECK[:2]), (["Temple"], ["Temple"])])
def test_the_park_refills_an_empty_hand_at_the_end_of_the_turn(hand, after):
    assert position_2016(thief=Player(hand=hand, city=["Park"])).skip_turn()[0].hand == after


@pytest.mark.parametrize(
    ("name", "card", "gold"), [("thief", "Church", 1), ("thief", "Temple", 1), ("alchemist", "Church", 3)]
)
def test_the_poor_house_fills_an_empty_purse_before_the_alchemists_refund(name, card, gold):
    game = position_2016(**{name: Player(hand=[card], city=["Poor House"])})
    assert game.play("gold", "build", card, "end")[0].gold == gold


def test_the_quarry_allows_any_number_of_duplicates():
    game = position_2016(architect=Player(hand=["Temple", "Temple"], city=["Temple", "Quarry"]))
    assert game.play("gold", "build", "Temple", "build", "Temple")[0].city.count("Temple") == 3


@pytest.mark.parametrize("order", [["Stables", "Temple"], ["Temple", "Stables"]])
def test_the_stables_use_no_build(order):
    game = position_2016(thief=Player(gold=5, hand=[*order, "Tavern"])).play("gold")
    assert "build" not in game.play("build", order[0], "build", order[1]).options


def after_the_draft(seats):
    game = position_2016(thief=Player(city=["Theater"]), seats=seats).finish_round()
    while game.decision != "theater":
        game.play(game.options[0])
    return game, [game.view(seat)["characters"] for seat in range(seats)]


def test_the_theater_swaps_characters_which_only_those_two_players_see():
    game, before = after_the_draft(4)
    game.play("seat 2")
    assert [game.view(seat)["characters"] for seat in range(4)] == [
        before[2],
        before[1],
        before[0],
        before[3],
    ]
    assert [game.view(seat)["got"] for seat in range(4)] == [before[2][0], None, before[0][0], None]
    assert game.view(1)["swapped"] == [0, 2]


def test_the_theater_may_be_declined():
    game, before = after_the_draft(4)
    assert [game.play("seat 0").view(0)["characters"], game.view(0)["swapped"]] == [before[0], []]


def test_with_two_characters_the_theaters_owner_chooses_which_to_give():
    game, before = after_the_draft(2)
    assert game.play("seat 1").options == before[0]
    view = game.play(before[0][1]).view(0)
    assert view["got"] in before[1]
    assert set(view["characters"]) == {before[0][0], view["got"]}


@pytest.mark.parametrize(("stack", "points"), [(True, 9), (False, 3)])
def test_each_secret_vault_in_a_hand_scores(stack, points):
    rules = f"max_rounds=2:secret_vault.copies=12:vaults_stack={stack}"
    assert position_2016(rules, thief=Player(hand=["Secret Vault"] * 3)).finish_round().scores[0] == points
