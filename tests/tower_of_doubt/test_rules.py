import pytest

from tests.tower_of_doubt.positions import Round

ZERO, ONE, TWO, OTHER_TWO, THREE, FOUR = range(1, 7)
STARTER_WINS, SECOND_WINS, DRAW = (
    ((FOUR, THREE), (ZERO, ONE)),
    ((ZERO, ONE), (FOUR, THREE)),
    ((ZERO, FOUR), (ONE, THREE)),
)


def test_each_player_sees_the_other_two_faces():
    game = Round()
    assert game.view(0)["diamonds"] == [0, 1, 2, 1, 1, 2]
    assert game.view(1)["diamonds"] == [0, 0, 0, 1, 2, 2]


def test_the_players_cannot_look_at_the_same_tower():
    game = Round().choose(THREE)
    assert (game.seat, game.decision) == (1, "look")
    assert "tower 5" not in game.options


def test_a_look_is_public_but_its_value_is_not():
    game = Round().choose(THREE)
    assert (game.view(0)["value_seen"], game.view(1)["value_seen"]) == (3, None)
    assert game.view(1)["looked"] == ["tower 5", None]


def test_a_stolen_tower_is_taken_for_good():
    game = Round().choose(1, 2, FOUR, FOUR)
    assert game.view(0)["markers"][5] == [0, 1]
    assert "tower 6" not in game.options


def test_a_locked_tower_cannot_be_stolen():
    game = Round().choose(1, 2, FOUR, ONE, FOUR)
    assert game.seat == 1
    assert "tower 6" not in game.options


def test_a_player_with_two_towers_passes_until_one_is_stolen():
    game = Round().choose(1, 2, FOUR, ONE, THREE, ONE)
    assert game.seat == 1
    assert game.choose(FOUR).seat == 0


def test_a_round_can_take_seven_markers():
    game = Round().choose(1, 2, FOUR, ONE, FOUR, ONE, THREE, THREE)
    assert game.chips == [0, 0]
    assert game.choose(TWO).chips == [1, 0]


def test_the_higher_sum_wins():
    assert Round().end_with((ONE, TWO), (ZERO, FOUR)).chips == [0, 1]


@pytest.mark.parametrize(("twos_win", "chips"), [(True, [1, 0]), (False, [0, 1])])
def test_both_twos_beat_any_sum(twos_win, chips):
    assert Round({"twos_win": twos_win}).end_with((TWO, OTHER_TWO), (FOUR, THREE)).chips == chips


@pytest.mark.parametrize(
    ("equal_sums", "with_a_two", "without"),
    [
        ("holder-of-two", [0, 1], [0, 0]),
        ("draw", [0, 0], [0, 0]),
        ("starter", [1, 0], [1, 0]),
        ("second", [0, 1], [0, 1]),
    ],
)
def test_equal_sums(equal_sums, with_a_two, without):
    assert Round({"equal_sums": equal_sums}).end_with((ONE, FOUR), (TWO, THREE)).chips == with_a_two
    assert Round({"equal_sums": equal_sums}).end_with(*DRAW).chips == without


@pytest.mark.parametrize(
    ("starter", "after_a_win", "after_a_loss"), [("leader", 0, 1), ("trailer", 1, 0), ("alternate", 1, 1)]
)
def test_who_starts_the_next_round(starter, after_a_win, after_a_loss):
    assert Round({"starter": starter}).end_with(*STARTER_WINS).seat == after_a_win
    assert Round({"starter": starter}).end_with(*SECOND_WINS).seat == after_a_loss


@pytest.mark.parametrize(("level_starter", "seat"), [("swap", 1), ("keep", 0)])
def test_who_starts_on_level_chips(level_starter, seat):
    assert Round({"level_starter": level_starter}).end_with(*DRAW).seat == seat


@pytest.mark.parametrize("rounds_to_win", [1, 3])
def test_enough_chips_win_the_game(rounds_to_win):
    game = Round({"rounds_to_win": rounds_to_win})
    for _ in range(rounds_to_win):
        assert not game.is_over
        game.end_with(*STARTER_WINS)
    assert game.outcome()["win_shares"] == [1, 0]


def test_nobody_sees_the_vanished_tower_but_it_takes_markers():
    game = Round("vanished")
    gone = game.table.now.vanished
    assert game.view(0)["diamonds"][gone] is game.view(1)["diamonds"][gone] is None
    assert f"tower {gone + 1}" not in game.options
    assert f"tower {gone + 1}" in game.play(*game.options[:2]).options


def test_peeking_at_the_vanished_tower_is_an_option():
    assert len(Round("vanished:peek_vanished=true").options) == 6


def test_beliefs_follow_from_all_that_is_in_sight():
    """Seat 1 sees no diamond on three towers, so these are the 0, the 1 and a 2."""
    game = Round().choose(FOUR)
    assert game.feature("expected", "tower 1") == pytest.approx(1)
    assert game.feature("two_chance", "tower 1") == pytest.approx(1 / 3)
    game.choose(TWO, FOUR)
    assert [game.feature("expected", f"tower {each}") for each in (1, 3)] == pytest.approx([0.5, 2])
