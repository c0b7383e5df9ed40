import pytest

import citadels_sim as cs
from tests.gold_fortress.positions import GAME, position


def win_rate(strategy):
    rows = cs.simulate(GAME, strategy, games=20_000, seed=1, workers=1).tables["strategies"]
    return rows.set_index("metric").loc["win_rate"]


def test_skill_matters_with_the_stand_in_cards():
    random, greedy, balanced = map(win_rate, ["random", "greedy", "balanced"])
    assert random.high < 0.1 < greedy.low
    assert greedy.high < 0.45 < balanced.low
    assert balanced.high < 0.8


def test_balanced_reveals_before_it_gains_and_greedy_does_not():
    game = position(["AA", "BB", "A"], tasks="AAABB")
    assert (game.odds("balanced"), game.odds("greedy")) == ({"reveal": 1}, {"gain": 1})


def test_balanced_completes_a_task_with_the_poorest_card_that_will_do():
    game = position(["AA", "BB", "D"], sanctum="C CC DD", tasks="AABBC CCDDA").play("welcome")
    assert (game.odds("balanced"), game.odds("greedy")) == ({"C": 1}, {"CC": 1})
    assert game.play("C").odds("balanced") == {"column 3": 1}


@pytest.mark.parametrize("strategy", ["balanced", "greedy"])
def test_with_no_task_both_seek_the_glow_of_power(strategy):
    game = position(["AA", "B", "C"], sanctum="D AD CD").play("welcome")
    assert game.odds(strategy) == {"AD": 1}
    assert game.play("AD").odds(strategy).keys() <= {"column 2", "column 3"}


def test_balanced_pays_no_surplus_card():
    game = position(["AA", "BB", "A", "D"], tasks="AAABB", columns=4).play("gain", "AAABB")
    assert game.odds("balanced") == {"columns 1&2&3": 1}


def test_features_of_the_position_and_of_a_welcome():
    game = position(["AB AA", "BB", "AB D"], sanctum="AB AB C", tasks="AAABB", gained=2)
    assert {name: game.feature(name) for name in ["to_go", "missing", "stand_size", "room_for_task"]} == {
        "to_go": 5,
        "missing": 1,
        "stand_size": 5,
        "room_for_task": True,
    }
    # AB would complete the task on column 3, which has one already. On column 2 it covers a B.
    names = ["missing_at_best", "can_glow", "open_columns", "in_sanctum", "symbols"]
    assert [game.feature(name, "AB") for name in names] == [1, True, 1, 2, 2]
    game.play("welcome", "C")
    assert [game.feature("missing_after", f"column {each}") for each in "123"] == [3, 3, 1]
