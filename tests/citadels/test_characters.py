import pytest

from tests.citadels.positions import DECK, SEVEN, Player, position

# Assassin


def test_the_assassin_names_any_other_character_who_loses_the_turn():
    game = position(assassin=Player(), merchant=Player()).play("kill")
    assert len(game.options) == 7
    assert "assassin" not in game.options
    game.play("merchant").finish_round()
    assert (game[1].gold, game.state.tally.turns_killed) == (0, 1)


@pytest.mark.parametrize(("reveal", "shown"), [("when-called", ["bishop"]), ("round-end", [])])
def test_when_the_table_learns_who_was_killed(reveal, shown):
    game = position(f"standard:killed_reveal={reveal}", bishop=Player(), warlord=Player(), killed="bishop")
    assert game.view(1)["players"][0]["revealed"] == shown
    assert {"event": "reveal", "seat": 0, "character": "bishop"} in game.finish_round().events


def test_a_silent_victim_looks_the_same_as_a_character_that_nobody_took():
    rules = "standard:killed_reveal=round-end"
    held = position(rules, king=Player(), warlord=Player(), bishop=Player(), killed="bishop")
    absent = position(rules, king=Player(), warlord=Player(), killed="bishop")
    assert held.play("gold", "end").view(1)["unanswered"] == absent.play("gold", "end").view(1)["unanswered"]


def test_under_the_house_rule_a_victim_gathers_and_does_nothing_else():
    victim = Player(gold=5, hand=["Tavern"], city=["Market", "Smithy"])
    game = position("english-2010:killed_gathers=true", merchant=victim, killed="merchant")
    assert game.options == ["gold", "cards"]
    assert (game.play("gold").options, game[0].gold) == (["end"], 7)


# Thief


def test_a_thief_names_neither_himself_nor_the_assassin_nor_the_killed_character():
    game = position(thief=Player(), killed="king").play("rob")
    assert game.options == ["magician", "bishop", "merchant", "architect", "warlord"]


@pytest.mark.parametrize(("takes", "stolen"), [("all", 5), ("half", 2)])
def test_the_thief_takes_the_gold_when_his_victim_is_called(takes, stolen):
    game = position(f"standard:thief_takes={takes}", thief=Player(), king=Player(gold=5))
    game.play("rob", "king", "gold")
    assert game[1].gold == 5
    game.play("end")
    assert (game[0].gold, game[1].gold) == (2 + stolen, 5 - stolen)


def test_robbing_your_own_second_character_changes_nothing():
    game = position(thief=Player(gold=3, also="king")).play("rob", "king", "gold", "end")
    assert (game[0].gold, game.state.tally.gold_stolen) == (5, 0)


# Magician


def test_the_magician_swaps_hands_even_with_no_cards():
    game = position(magician=Player(), king=Player(hand=["Temple", "Temple"])).play("swap")
    assert game.options == ["seat 1"]
    game.play("seat 1")
    assert (game[0].hand, game[1].hand) == (["Temple", "Temple"], [])
    assert game.options == ["gold", "cards"]


def test_a_magician_who_exchanges_one_of_two_copies_keeps_the_other():
    game = position(magician=Player(hand=["Temple", "Temple"])).play("redraw", "Temple", "none")
    assert (game[0].hand, game.deck) == (["Temple", "Manor"], [*DECK[1:], "Temple"])
    assert game.options == ["gold", "cards"]


def test_with_an_empty_deck_the_magician_draws_his_discards_again():
    game = position(magician=Player(hand=["Temple", "Manor"]), deck=[]).play(
        "redraw", "Manor", "Temple", "none"
    )
    assert game[0].hand == ["Temple", "Manor"]


# King


def test_the_king_takes_the_crown_when_called_and_picks_first_next_round():
    game = position(thief=Player(), king=Player()).play("gold", "end")
    assert game.table.crown == 1
    assert game.finish_round().seat == 1


def test_a_killed_king_takes_the_crown_at_the_end_of_the_round():
    game = position(king=Player(), warlord=Player(), killed="king", crown=1)
    assert game.table.crown == 1
    assert game.finish_round().table.crown == 0


@pytest.mark.parametrize("killed", [None, "king"])
def test_the_crown_stays_when_nobody_is_king(killed):
    game = position(thief=Player(), bishop=Player(), warlord=Player(), killed=killed, crown=1).finish_round()
    assert (game.table.crown, game.seat) == (1, 1)


# Merchant and Architect


def test_the_merchants_gold_and_income_are_taken_separately_at_any_point():
    game = position(merchant=Player(hand=["Docks"])).play("bonus", "gold", "build", "Docks", "income")
    assert (game[0].gold, game.options) == (1, ["end"])


def test_the_architect_draws_two_cards_and_keeps_both():
    assert position(architect=Player()).play("bonus")[0].hand == ["Manor", "Castle"]


@pytest.mark.parametrize(("rules", "builds"), [("standard", 3), ("standard:architect_builds=2", 2)])
def test_an_architect_builds_three_and_never_four(rules, builds):
    game = position(rules, architect=Player(gold=20, hand=SEVEN)).play("gold")
    while "build" in game.options:
        game.play("build").play(game.options[0])
    assert len(game[0].city) == builds


@pytest.mark.parametrize(("character", "gold", "cards"), [("merchant", 3, 0), ("architect", 2, 2)])
def test_with_fixed_timing_the_bonus_comes_right_after_gathering(character, gold, cards):
    game = position("english-2010", **{character: Player()})
    assert "bonus" not in game.options
    game.play("gold")
    assert (game[0].gold, len(game[0].hand)) == (gold, cards)
    assert "bonus" not in game.options


# Warlord and Bishop


def test_the_warlord_destroys_one_district_for_its_cost_less_one_his_own_too():
    game = position(warlord=Player(gold=2, city=["Temple"]), king=Player(city=["Manor", "Castle"]))
    assert game.targets() == {(0, "Temple"), (1, "Manor")}
    game.play("destroy", "seat 1", "Manor")
    assert (game[0].gold, game[1].city, game.targets()) == (0, ["Castle"], set())


def test_a_destroyed_district_stays_in_the_game_under_the_deck():
    game = position(warlord=Player(), king=Player(city=["Temple"])).play("destroy", "seat 1", "Temple")
    assert game.deck == [*DECK, "Temple"]


def test_the_warlord_cannot_destroy_in_a_completed_city():
    game = position(warlord=Player(gold=9), king=Player(city=[*SEVEN, "Manor"]), thief=Player(city=SEVEN))
    assert {seat for seat, _ in game.targets()} == {2}


def test_the_warlord_spares_a_keep_and_not_a_watchtower():
    game = position(warlord=Player(gold=9), king=Player(city=["Watchtower", "Keep"]))
    assert game.targets() == {(1, "Watchtower")}


def test_the_bishop_protects_his_city():
    assert position(warlord=Player(gold=3), bishop=Player(city=["Church"])).targets() == set()


def test_the_bishops_protection_goes_by_player():
    assert position(warlord=Player(gold=3, city=["Church"], also="bishop")).targets() == set()


def test_a_killed_bishop_protects_nothing():
    game = position(warlord=Player(gold=3), bishop=Player(city=["Church"]), killed="bishop")
    assert game.targets() == {(1, "Church")}


@pytest.mark.parametrize("district", ["University", "Dragon Gate"])
@pytest.mark.parametrize(("rules", "price"), [("standard", 5), ("first-edition", 7)])
def test_the_price_of_a_district_that_is_worth_more_than_it_costs(rules, price, district):
    game = position(rules, warlord=Player(gold=7), king=Player(city=[district]))
    assert game.play("destroy", "seat 1", district)[0].gold == 7 - price


def test_with_fixed_timing_destroying_comes_after_gathering_and_ends_the_turn():
    game = position("english-2010", warlord=Player(hand=["Tavern"]), king=Player(city=["Temple"]))
    assert game.targets() == set()
    assert game.play("gold", "destroy", "seat 1", "Temple").decision == "pick"
