import pytest

from tests.citadels.positions import SEVEN, Player, position

FOUR_COLOURS = ["Temple", "Tavern", "Watchtower", "Manor"]  # 6 points


def ending(rules="standard", **players):
    """The game ends with this round, whoever has what."""
    return position(f"{rules}:max_rounds=2", **players)


def test_the_round_is_finished_and_the_first_city_gets_four_and_the_next_two():
    player = Player(gold=9, hand=["Watchtower"], city=SEVEN)
    game = position(thief=player, bishop=player, merchant=Player(gold=30, city=SEVEN))
    game.play("gold", "build", "Watchtower", "end", "gold", "build", "Watchtower", "end")
    assert not game.is_over
    outcome = game.finish_round().outcome()
    assert (outcome["scores"], outcome["win_shares"]) == ([15 + 4, 15 + 2, 14], [1, 0, 0])


def test_the_bonuses_and_the_size_of_a_city_are_options():
    rules = "standard:districts_to_finish=4:first_bonus=10:finish_bonus=7:colour_bonus=20"
    game = position(rules, thief=Player(city=FOUR_COLOURS), king=Player(city=[*FOUR_COLOURS, "Keep"]))
    assert game.finish_round().outcome()["scores"] == [6 + 10, 9 + 7 + 20]


def test_a_city_may_have_more_than_eight_districts():
    game = position(architect=Player(gold=9, hand=["Watchtower", "Fortress"], city=SEVEN))
    game.play("gold", "build", "Watchtower", "build", "Fortress", "end")
    assert game.outcome()["scores"][0] == 14 + 1 + 5 + 4


@pytest.mark.parametrize(
    ("city", "score"),
    [
        (["University", "Dragon Gate"], 16),
        (FOUR_COLOURS, 6),
        ([*FOUR_COLOURS, "Keep"], 9 + 3),
        ([*FOUR_COLOURS, "Haunted City"], 8 + 3),
        (["Temple", "Tavern", "Watchtower", "Keep", "Haunted City"], 8 + 3),
        (["Temple", "Tavern", "Watchtower", "Haunted City"], 5),  # it cannot be both yellow and purple
        (["Temple", "Tavern", "Watchtower", "Keep", "School of Magic"], 12),  # any colour for income only
    ],
)
def test_values_and_the_bonus_for_five_colours(city, score):
    assert ending(thief=Player(city=city)).finish_round().outcome()["scores"][0] == score


@pytest.mark.parametrize(
    ("allowed", "is_new", "bonus"), [("true", True, 3), ("false", True, 0), ("false", False, 3)]
)
def test_a_haunted_city_built_in_the_last_round(allowed, is_new, bonus):
    city = ["Temple", "Tavern", "Watchtower", "Keep", *([] if is_new else ["Haunted City"])]
    game = ending(f"standard:haunted_last_round={allowed}", thief=Player(hand=["Haunted City"], city=city))
    game.play("gold", *(["build", "Haunted City"] if is_new else []))
    assert game.finish_round().outcome()["scores"][0] == 8 + bonus


@pytest.mark.parametrize(
    ("tie_break", "shares"),
    [
        ("none", [1 / 3] * 3),
        ("district-value", [0, 0.5, 0.5]),
        ("district-cost", [0, 0, 1]),
        ("gold", [0.5, 0.5, 0]),
        ("gold+district-value", [0, 1, 0]),
        ("district-cost+gold", [0, 0, 1]),
    ],
)
def test_ties_are_broken_in_order_and_then_shared(tie_break, shares):
    game = position(
        f"standard:districts_to_finish=3:tie_break={tie_break}",
        thief=Player(gold=5, city=["Temple", "Tavern", "Castle"]),  # 6, and 4 for finishing
        bishop=Player(gold=5, city=["University", "Church"]),  # worth 10, at a cost of 8
        merchant=Player(city=["Palace", "Cathedral"]),
    )
    assert game.finish_round().outcome()["win_shares"] == pytest.approx(shares)


def test_a_stalled_game_is_scored_but_has_no_winner():
    outcome = ending(thief=Player(city=SEVEN), king=Player()).finish_round().outcome()
    assert (outcome["unfinished"], outcome["scores"], outcome["win_shares"]) == (True, [14, 0], [0, 0])
