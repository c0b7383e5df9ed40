"""The rules that the publisher's FAQ and one player's review tell us."""

import pytest

from tests.gold_fortress.positions import GAME, Position, position

# Welcoming mana


def test_a_welcomed_card_goes_from_the_sanctum_to_the_top_of_a_column():
    game = position(["AA", "BB"], sanctum="A B C").play("welcome", "C", "column 2")
    assert game["columns"] == [["AA"], ["BB", "C"], []]
    assert "C" not in game["sanctum"]


def test_faq_1_a_column_never_holds_two_cards_of_one_name_even_if_the_first_is_covered():
    game = position(["AB C D", "AB", "A B"], sanctum="AB AB CD")
    assert game.options_after("welcome", "AB") == ["column 3"]


def test_a_card_that_every_column_holds_cannot_be_welcomed():
    game = position(["AB C", "AB", "AB D"], sanctum="AB C D")
    assert game.options_after("welcome") == ["C", "D"]


def test_a_column_takes_a_name_again_once_that_card_has_gone_to_the_altar():
    game = position(["AB", "AB AA", "AB"], sanctum="AB", tasks="AAABB")
    assert "welcome" not in game.options
    game.play("gain", "AAABB", "columns 1&2&3")
    assert game.options_after("welcome", "AB") == ["column 1", "column 3"]


@pytest.mark.parametrize("columns", [1, 3, 5])
def test_the_stand_has_so_many_columns(columns):
    game = Position(GAME, rules={"columns": columns}).play("welcome")
    assert game.options_after(game.options[0]) == [f"column {each + 1}" for each in range(columns)]


# Gaining a treasure


def test_faq_2_the_glow_of_power_is_not_needed_to_gain_a_treasure():
    game = position(["AA", "BB", "C"], tasks="AABBC")
    assert game.options == ["welcome", "gain"]
    assert not game.feature("glowing")


def test_faq_2_the_glow_of_power_does_no_harm_and_gains_nothing_alone():
    game = position(["AA", "AB", "BC"], tasks="AABBC CCCDD")
    assert game.feature("glowing")
    assert game.options_after("gain") == ["AABBC"]


def test_faq_3_a_covered_card_cannot_pay():
    assert "gain" not in position(["A AA", "BB", "C"], tasks="AAABB").options
    assert "gain" in position(["AA", "BB", "C A"], tasks="AAABB").options


def test_faq_3_a_card_that_the_payment_uncovers_stays_on_the_stand():
    game = position(["AB AA", "B BB", "A"], tasks="AAABB").play("gain", "AAABB")
    assert game.options == ["columns 1&2&3"]
    assert game.play("columns 1&2&3")["columns"] == [["AB"], ["B"], []]


def test_a_treasure_goes_to_the_altar_with_the_cards_that_paid_for_it():
    game = position(["BB", "A", "AA"], tasks="AAABB CCDDA").play("gain", "AAABB", "columns 1&2&3")
    assert game["altar"] == [{"treasure": "AAABB", "cards": ["BB", "A", "AA"]}]
    assert game["tasks"] == ["CCDDA"]


# Winning


def gain_one(**arranged):
    return position(["AA", "BB", "A"], tasks="AAABB", **arranged).play("gain", "AAABB", "columns 1&2&3")


def test_the_seventh_treasure_wins_at_once():
    assert not gain_one(gained=5).is_over
    game = gain_one(gained=6)
    assert game.is_over
    assert (game.outcome()["win_shares"], game.outcome()["scores"]) == ([1], [7])


def test_treasures_to_win_can_be_changed():
    assert gain_one(gained=1, treasures_to_win=2).outcome()["win_shares"] == [1]
    assert not gain_one(gained=6, treasures_to_win=8).is_over


@pytest.mark.parametrize(
    ("mana", "rules", "is_perfect"),
    [
        ("A B C D", {}, False),
        ("A B C D AB", {}, True),
        ("A B C D AB", {"perfect_cards_left": 6}, False),
        ("", {"perfect_cards_left": 0}, True),
    ],
)
def test_a_win_is_perfect_with_five_cards_left_in_the_mana_deck(mana, rules, is_perfect):
    game = gain_one(gained=6, mana=mana, **rules)
    assert game.events[-1]["event"] == ("perfect_win" if is_perfect else "win")
    assert game.outcome()["metrics"] == {
        "treasures": 7,
        "perfect_win": is_perfect,
        "turns": 1,
        "cards_left": len(mana.split()),
        "unfinished": 0,
    }


def test_a_loss_is_never_perfect():
    game = position(["A", "A", "A"], sanctum="A", mana="B C D AB AC", unrevealed="")
    assert game.is_over
    assert game.outcome()["metrics"]["perfect_win"] == 0
