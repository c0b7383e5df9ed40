"""The characters of 2016, from the Witch to the Patrician."""

import pytest

from tests.citadels.positions import DECK, SEVEN, Player, position_2016

SIX = SEVEN[:6]  # 12 points, and one short of a complete city


# Witch


def bewitching(victim, witch=None, **players):
    """At the call of the bewitched character, if nobody else comes first."""
    return position_2016(witch=witch or Player(), **players).play("gold", victim)


def test_the_witch_only_gathers_and_then_must_name_another_character():
    game = position_2016(witch=Player(gold=5, hand=["Manor"], city=["Smithy", "Gold Mine"]), king=Player())
    assert game.options == ["gold", "cards"]
    game.play("gold")
    assert (game.decision, game[0].gold, len(game.options)) == ("bewitch", 8, 7)
    assert "witch" not in game.options


def test_the_victim_only_gathers_and_the_witch_goes_on_with_her_own_hand_gold_and_city():
    witch, victim = (
        Player(hand=["Manor"], city=["Tavern", "Smithy"]),
        Player(city=["Market", "Docks", "Park"]),
    )
    game = bewitching("merchant", witch, merchant=victim)
    assert (game.seat, game.options) == (1, ["gold", "cards"])
    game.play("gold")
    assert (game.seat, game[1].gold, game[1].hand) == (0, 2, [])
    assert game.options == ["income", "bonus", "smithy", "end"]
    assert game.play("income", "bonus", "build", "Manor")[0].gold == 1


def test_a_witch_whose_victim_is_nobody_never_goes_on_and_gets_no_park_or_poor_house():
    game = position_2016(witch=Player(city=["Park", "Poor House"]), king=Player(), deck=[])
    game.play("cards", "bishop").skip_turn()
    assert (game.view(0)["round"], game[0].gold, game.happened("resume")) == (3, 0, [])


@pytest.mark.parametrize("ruler", ["king", "patrician"])
def test_a_bewitched_king_or_patrician_still_gets_the_crown(ruler):
    assert bewitching(ruler, **{ruler: Player()}).play("gold", "end").view(0)["crown"] == 1


def test_the_witch_gives_a_bewitched_emperors_crown_and_is_paid_for_it():
    game = position_2016(witch=Player(), emperor=Player(), crown=2).play("gold", "emperor", "gold", "crown")
    assert game.options == ["seat 1", "seat 3"]
    assert game.play("seat 1", "gold").golds[:2] == [3, 1]


def test_the_witch_gets_a_bewitched_blackmailers_bribes():
    game = bewitching("blackmailer", blackmailer=Player(), king=Player(gold=4))
    game.play("gold", "threaten", "king", "bishop", "king", "end", "gold", "yes")
    assert game.golds[:3] == [5, 2, 3]


def test_the_witch_gets_a_bewitched_thiefs_loot():
    game = bewitching("thief", thief=Player(), king=Player(gold=4)).play("gold", "rob", "king", "end")
    assert game.golds[:3] == [6, 2, 0]


def test_a_bewitched_bishop_protects_the_witchs_city_and_not_his_own():
    game = bewitching("bishop", Player(city=["Temple"]), bishop=Player(city=["Tavern"]), warlord=Player())
    assert game.play("gold", "end").targets() == {(1, "Tavern")}


def test_the_witch_has_her_victims_build_limit_and_restrictions():
    hand = ["Temple", "Tavern"]
    game = bewitching("architect", Player(hand=hand), architect=Player()).play("gold")
    assert game.play("build", "Temple", "build", "Tavern")[0].city == hand
    assert "build" not in bewitching("navigator", Player(hand=hand), navigator=Player()).play("gold").options


@pytest.mark.parametrize(("name", "move"), [("thief", "rob"), ("blackmailer", "threaten")])
def test_rank_2_cannot_name_rank_1_the_bewitched_or_the_killed(name, move):
    rest = ["magician", "bishop", "merchant", "architect", "warlord"]
    assert bewitching("king", **{name: Player()}).options_after(move) == rest
    assert position_2016(**{name: Player()}, killed="king").options_after(move) == rest


# Magistrate


def under_warrant(magistrate=None, real="architect", **players):
    """The next player has gathered 2 gold."""
    game = position_2016(magistrate=magistrate or Player(), **players)
    return game.play("warrant", "architect", "bishop", "magician", real).skip_turn().play("gold")


def test_only_the_magistrate_knows_which_of_three_different_warrants_is_real():
    game = position_2016(magistrate=Player(), king=Player()).play("warrant", "king")
    assert not {"king", "magistrate"} & set(game.options)
    game.play("thief", "bishop", "bishop")
    assert game.view(1)["warrants"] == ["thief", "king", "bishop"]
    assert [game.view(seat)["real_warrant"] for seat in (0, 1)] == ["bishop", None]


def test_the_magistrate_confiscates_for_free_and_the_builder_loses_the_build_but_no_gold():
    game = under_warrant(real="bishop", bishop=Player(hand=["Temple", "Church"])).play("build", "Church")
    assert (game.seat, game.decision) == (0, "confiscate")
    game.play("yes")
    assert (game[0], game[1]) == (Player(2, [], ["Church"]), Player(2, ["Temple"], []))
    assert "build" not in game.options
    assert game.view(2)["real_warrant"] == "bishop"


def test_a_warrant_is_only_for_the_first_paid_build():
    game = under_warrant(architect=Player(hand=["Temple", "Tavern"]))
    assert game.play("build", "Temple", "no", "build", "Tavern")[1].city == ["Temple", "Tavern"]


@pytest.mark.parametrize(("real", "city"), [("bishop", []), ("architect", ["Temple", "Quarry"])])
def test_the_magistrate_is_not_asked_for_a_decoy_or_a_name_that_he_has_even_with_a_quarry(real, city):
    game = under_warrant(Player(city=city), real, architect=Player(hand=["Temple"]))
    assert game.play("build", "Temple")[1].city == ["Temple"]


@pytest.mark.parametrize(
    ("card", "payment"), [("Palace", ["framework"]), ("Necropolis", ["necropolis", "Framework"])]
)
def test_a_build_by_sacrifice_cannot_be_confiscated_but_the_next_paid_one_can(card, payment):
    game = under_warrant(architect=Player(hand=[card, "Temple"], city=["Framework"])).play(
        "build", card, *payment
    )
    assert game[1].city == [card]
    assert game.play("build", "Temple").decision == "confiscate"


def test_confiscated_stables_use_no_build():
    game = under_warrant(real="bishop", bishop=Player(hand=["Stables", "Church"]))
    assert game.play("build", "Stables", "yes", "build", "Church")[1].city == ["Church"]


def test_of_a_confiscated_thieves_den_only_the_gold_is_refunded():
    game = under_warrant(architect=Player(gold=3, hand=["Thieves' Den", "Temple"]))
    assert game.play("build", "Thieves' Den", "card", "Temple", "yes")[1] == Player(5, [], [])


def test_the_magistrate_pays_the_tax_on_a_confiscation_and_may_complete_his_city_by_it():
    game = under_warrant(Player(city=SIX), architect=Player(hand=["Prison"]), cast=["tax_collector"])
    game.play("build", "Prison", "yes")
    assert (game.golds[:2], game.view(0)["tax"], game.view(0)["first_finisher"]) == ([1, 2], 1, 0)


# Spy


@pytest.mark.parametrize(("gold", "taken"), [(5, 2), (1, 1)])
def test_the_spy_takes_gold_while_there_is_any_and_always_draws_a_card_for_each_match(gold, taken):
    game = position_2016(spy=Player(), king=Player(gold=gold, hand=["Temple", "Temple", "Manor"]))
    assert "seat 0" not in game.options_after("spy")
    game.play("spy", "seat 1", "blue")
    assert (game.golds[:2], game[0].hand) == ([taken, gold - taken], DECK[:2])


def test_the_spy_remembers_the_hand_until_a_card_leaves_it_unseen():
    game = position_2016(spy=Player(), king=Player(hand=["Temple", "Church", "Manor"], city=["Laboratory"]))
    game.play("spy", "seat 1", "red").skip_turn().play("gold", "build", "Temple")
    assert (game.view(0)["seen"], game.view(2)["seen"]) == ({"seat": 1, "cards": ["Church", "Manor"]}, None)
    assert game.play("laboratory", "Manor").view(0)["seen"] is None


# Blackmailer


def threatened(real, king):
    game = position_2016(blackmailer=Player(), king=king)
    return game.play("threaten", "king", "bishop", real).skip_turn()


def test_a_threatened_player_can_only_gather_until_it_is_settled():
    game = threatened("king", Player(gold=2, city=["Manor", "Smithy", "Gold Mine"]))
    assert game.options == ["gold", "cards"]
    assert (game.play("gold").decision, game[1].gold) == ("bribe", 5)
    assert game.play("yes").options == ["income", "smithy", "end"]


@pytest.mark.parametrize(
    ("real", "answers", "golds", "known"),
    [
        ("king", ["yes"], [4, 3], None),
        ("king", ["no", "no"], [2, 5], None),
        ("king", ["no", "yes"], [7, 0], "king"),
        ("bishop", ["no", "yes"], [2, 5], "bishop"),
    ],
)
def test_a_bribe_is_half_rounded_down_and_a_real_threat_takes_all(real, answers, golds, known):
    game = threatened(real, Player(gold=3)).play("gold", *answers)
    assert (game.golds[:2], game.view(1)["real_threat"], game.view(0)["real_threat"]) == (golds, known, real)


def test_a_bribe_of_nothing_counts():
    game = threatened("king", Player(gold=1)).play("cards", "Manor", "yes")
    assert (game[1].gold, game.decision) == (1, "turn")


def test_a_threat_on_the_blackmailers_own_second_character_does_nothing():
    game = position_2016(blackmailer=Player(also="king"), seats=2).play("threaten", "king", "bishop", "king")
    assert game.skip_turn().play("gold").decision == "turn"


# Wizard


def conjuring(wizard):
    game = position_2016(wizard=wizard, king=Player(hand=["Temple", "Palace"]), bishop=Player())
    assert game.options_after("conjure") == ["seat 1"]
    return game.play("conjure", "seat 1")


def test_the_wizard_sees_a_hand_and_keeps_a_card_of_it():
    game = conjuring(Player(gold=4)).play("Palace")
    assert (game.decision, game[0].hand, game[1].hand) == ("turn", ["Palace"], ["Temple"])
    assert game.view(0)["seen"] == {"seat": 1, "cards": ["Temple"]}
    assert conjuring(Player(gold=4)).play("Temple", "none")[0].hand == ["Temple"]


def test_the_wizard_builds_the_card_at_once_outside_his_limit_and_may_build_duplicates():
    game = conjuring(Player(gold=1, hand=["Temple"], city=["Temple"])).play("Temple", "Temple")
    assert game.play("gold", "build", "Temple")[0] == Player(1, [], ["Temple"] * 3)


def test_the_wizards_duplicates_are_only_for_his_own_turn():
    game = position_2016(wizard=Player(hand=["Temple"], city=["Temple"], also="king"), seats=2)
    assert "build" not in game.skip_turn().play("gold").options


# Seer


def test_the_seer_takes_a_card_from_each_who_has_one_and_gives_each_any_card_back():
    game = position_2016(
        seer=Player(hand=["Temple"]),
        king=Player(hand=["Manor"]),
        bishop=Player(),
        warlord=Player(hand=["Castle"]),
    )
    assert game.play("foresee").options == ["Temple", "Manor", "Castle"]
    game.play("Temple", "Castle")
    assert [game[seat].hand for seat in range(4)] == [["Manor"], ["Temple"], [], ["Castle"]]


@pytest.mark.parametrize("name", ["seer", "scholar"])
def test_the_seer_and_the_scholar_build_two(name):
    game = position_2016(**{name: Player(gold=9, hand=["Temple", "Tavern", "Manor"])})
    assert "build" not in game.play("gold", "build", "Temple", "build", "Tavern").options


# Emperor and Patrician


def test_the_emperor_must_give_the_crown_to_someone_who_is_neither_its_holder_nor_himself():
    game = position_2016(emperor=Player(city=["Manor"]), crown=1).play("gold", "income")
    assert (game[0].gold, game.options, game.view(0)["crown"]) == (3, ["crown"], 1)
    assert game.play("crown").options == ["seat 2", "seat 3"]
    assert (game.play("seat 3").options, game.view(0)["crown"]) == (["end"], 3)


@pytest.mark.parametrize(
    ("resource", "after"), [("gold", Player(1, [], [])), ("cards", Player(0, ["Temple"], []))]
)
def test_the_emperor_chooses_a_gold_or_a_card_from_the_new_holder(resource, after):
    game = position_2016(emperor=Player(), bishop=Player(gold=2, hand=["Temple"]))
    assert game.play("crown", "seat 1", resource)[0] == after


def test_a_killed_emperor_moves_the_crown_at_the_end_of_the_round_and_takes_nothing():
    game = position_2016(emperor=Player(), bishop=Player(), killed="emperor").skip_turn()
    assert (game.seat, game.decision) == (0, "crown")
    game.play("seat 1")
    assert (game.view(0)["first_picker"], game.golds[:2]) == (1, [0, 2])


@pytest.mark.parametrize(("name", "district"), [("patrician", "Manor"), ("cardinal", "Temple")])
def test_the_patrician_and_the_cardinal_take_their_income_in_cards(name, district):
    game = position_2016(**{name: Player(city=[district, "School of Magic"])}).play("income")
    assert (game[0].gold, game[0].hand) == (0, DECK[:2])


@pytest.mark.parametrize("name", ["king", "patrician"])
def test_a_killed_king_or_patrician_is_shown_and_crowned_at_the_end_of_the_round(name):
    game = position_2016(**{name: Player()}, bishop=Player(), killed=name, crown=1)
    assert game.view(0)["crown"] == 1
    assert (game.skip_turn().view(0)["crown"], game.happened("reveal")[-1]["character"]) == (0, name)


def test_any_other_killed_character_is_never_shown():
    game = position_2016(king=Player(), bishop=Player(), killed="bishop").finish_round()
    assert [each["character"] for each in game.happened("reveal")] == ["king"]
