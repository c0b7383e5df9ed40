"""The rules that complete the reconstruction."""

import pytest

from citadels_sim.inputs.errors import InputError
from tests.gold_fortress.positions import GAME, Position, position

# The set-up


@pytest.mark.parametrize(
    ("rules", "sanctum", "tasks"),
    [(None, 3, 1), ({"sanctum": 5, "opening_tasks": 2}, 5, 2), ({"sanctum": 1, "opening_tasks": 0}, 1, 0)],
)
def test_the_sanctum_and_the_opening_tasks_come_off_the_tops_of_the_decks(rules, sanctum, tasks):
    game = Position(GAME, rules=rules)
    mana, treasures = (game.happened(deck)[0]["cards"] for deck in ("mana_deck", "treasure_deck"))
    assert (sorted(game["sanctum"]), game.places.mana_deck) == (sorted(mana[:sanctum]), mana[sanctum:])
    assert sorted(game["tasks"]) == sorted(treasures[:tasks])
    assert game.places.treasure_deck == treasures[tasks:]
    assert game.options == ["welcome"]


def test_both_decks_are_shuffled():
    deals = [Position(GAME, seed=seed).places for seed in range(5)]
    assert len({tuple(each.mana_deck) for each in deals}) == 5
    assert len({tuple(each.treasure_deck) for each in deals}) == 5


@pytest.mark.parametrize(
    ("rules", "complaint"),
    [
        ({"opening_tasks": 3}, "opening_tasks is 3, which is more than max_tasks, 2"),
        ({"treasures_to_win": 11}, "more than the number of treasure cards, 10"),
        ({"opening_tasks": 10, "max_tasks": 10, "AAABB.copies": 0}, "opening_tasks is 10, which is more"),
    ],
)
def test_options_that_cannot_be_played_are_refused(rules, complaint):
    with pytest.raises(InputError, match=complaint):
        Position(GAME, rules=rules)


# Welcoming mana


def test_the_sanctum_is_refilled_while_the_mana_deck_lasts():
    game = position(sanctum="A B C", mana="DD").play("welcome", "A", "column 1")
    assert (game["sanctum"], game["mana_deck_size"]) == (["B", "C", "DD"], 0)
    assert game.play("welcome", "B", "column 1")["sanctum"] == ["C", "DD"]


# Revealing a treasure


@pytest.mark.parametrize(
    ("columns", "rules", "is_legal"),
    [
        (["A", "AB", "AC"], {}, True),
        (["AA", "BB", "CC"], {}, False),
        (["AA", "AB C"], {}, False),
        (["AA"], {"power_symbols": 2}, True),
        (["AA", "AB"], {"power_symbols": 4}, False),
    ],
)
def test_a_reveal_needs_three_symbols_of_one_kind_on_the_tops(columns, rules, is_legal):
    assert ("reveal" in position(columns, **rules).options) == is_legal


def test_a_reveal_makes_the_top_treasure_a_task_and_spends_nothing():
    game = position(["AA", "AB"], unrevealed="BBBCC CCCDD").play("reveal")
    assert (game["tasks"], game.places.treasure_deck) == (["BBBCC"], ["CCCDD"])
    assert game["columns"] == [["AA"], ["AB"], []]


def test_two_reveals_in_a_row_are_illegal():
    game = position(["AA", "AB"]).play("reveal")
    assert "reveal" not in game.options
    assert "reveal" in game.options_after("welcome", "C", "column 3")


def test_a_gain_between_two_reveals_is_enough():
    game = position(["DD AA", "D BB", "A"], unrevealed="AAABB CCCDD").play("reveal")
    assert "reveal" in game.options_after("gain", "AAABB", "columns 1&2&3")


def test_there_are_never_more_than_max_tasks():
    assert "reveal" not in position(["AA", "AB"], tasks="BBBCC BBCCD").options
    assert "reveal" in position(["AA", "AB"], tasks="BBBCC BBCCD", max_tasks=3).options
    assert "reveal" not in position(["AA", "AB"], tasks="BBBCC", max_tasks=1).options


def test_nothing_is_revealed_from_an_empty_deck():
    assert position(["AA", "AB"], unrevealed="").options == ["welcome"]


# Gaining a treasure


def test_the_tops_must_cover_every_kind_of_symbol_that_a_task_asks_for():
    assert "gain" not in position(["AA", "BB", "DD"], tasks="AABBC").options
    assert "gain" in position(["AA", "BB", "CD"], tasks="AABBC").options


def test_only_a_task_can_be_gained():
    assert "gain" not in position(["AA", "BB", "A"], unrevealed="AAABB").options


def test_surplus_cards_may_be_paid_but_an_empty_column_pays_nothing():
    game = position(["AA", "", "BB", "A", "AC"], tasks="AAABB", columns=5).play("gain", "AAABB")
    assert game.options == ["columns 1&3&4", "columns 1&3&5", "columns 1&3&4&5"]
    assert game.play("columns 1&3&4&5")["altar"][0]["cards"] == ["AA", "BB", "A", "AC"]


# Losing


def test_the_game_is_lost_when_no_action_is_legal():
    game = position(["AA", "BB"], sanctum="C", mana="", tasks="CCCDD", gained=4)
    game.play("welcome", "C", "column 3")
    assert game.events[-1] == {"event": "stuck", "treasures": 4}
    assert (game.outcome()["win_shares"], game.outcome()["unfinished"]) == ([0], False)


def test_play_goes_on_after_the_last_card_while_an_action_is_legal():
    game = position(["AA", "BB"], sanctum="A", mana="", unrevealed="AAABB", gained=6)
    game.play("welcome", "A", "column 3", "reveal", "gain", "AAABB", "columns 1&2&3")
    assert game.outcome()["win_shares"] == [1]
