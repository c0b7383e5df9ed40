"""The set-up, the guests' arrival, and the two entrance stacks."""

import pytest

from tests.bloody_inn.positions import Player, Position, last_night, peasants, position


def dealt(players, rules="standard"):
    return Position("bloody-inn", players, rules)


@pytest.mark.parametrize("players", [1, 2, 3, 4])
def test_each_player_starts_with_two_peasants_5f_a_check_a_barn_and_a_room(players):
    game = dealt(players)
    for seat in range(players):
        player = game[seat]
        assert (player.hand, player.cash, player.checks, player.space) == (peasants(2), 5, 1, 1)
        assert game.seen.rooms[seat]["owner"] == seat


@pytest.mark.parametrize(("players", "in_bistro"), [(1, 2), (2, 0), (3, 0), (4, 0)])
def test_spare_peasants_leave_the_game_but_for_two_in_the_solo_bistro(players, in_bistro):
    assert dealt(players).seen.bistro == in_bistro


@pytest.mark.parametrize(("players", "short", "long"), [(1, 36, 44), (2, 35, 45), (3, 42, 54), (4, 48, 64)])
def test_each_number_of_players_has_a_deck_of_its_own_size(players, short, long):
    for length, guests in [("short", short), ("long", long)]:
        [stack] = dealt(players, f"standard:length={length}").happened("shuffle")
        assert len(stack["cards"]) == guests


@pytest.mark.parametrize(
    ("players", "rules", "white"),
    [(1, "standard", 3), (2, "standard", 2), (2, "rulebook", 3), (3, "standard", 3), (4, "rulebook", 4)],
)
def test_white_keys_open_more_rooms(players, rules, white):
    assert [room["owner"] for room in dealt(players, rules).seen.rooms] == [*range(players), *[None] * white]


def test_the_first_player_card_passes_left_and_its_holder_gives_out_the_rooms():
    game = position(entrance=["Duke", "Monk", "Major", "Count", "Baron"]).finish_round()
    assert (game.seat, game.seen.arriving, game.seen.next_guest) == (1, "Duke", "Monk")
    assert game.play("room 2").options == ["room 0", "room 1", "room 3"]
    assert game.play("room 0", "room 3").guests == ["Monk", "Count", "Duke", "Major"]
    assert (game.decision, game.seat) == ("action", 1)


def test_rooms_filled_in_order_leave_no_choice():
    guests = ["Duke", "Monk", "Major", "Count"]
    game = position(entrance=guests, rules="standard:fill_rooms_in_order=true").finish_round()
    assert (game.decision, game.guests) == ("action", guests)


def test_the_exit_stack_replaces_the_entrance_in_mid_evening():
    game = position(entrance=["Duke"], exit=["Monk"] * 5, reshuffled=False).finish_round().fill_rooms()
    assert game.guests == ["Duke", "Monk", "Monk", "Monk"]
    assert (game.seen.reshuffled, game.seen.entrance_size, game.seen.exit) == (True, 2, [])


def test_the_exit_stack_is_not_shuffled_until_a_guest_is_needed():
    game = position(entrance=["Baron"] * 4, exit=["Duke"], reshuffled=False).finish_round().fill_rooms()
    assert not game.happened("shuffle")
    [stack] = game.finish_round().happened("shuffle")
    assert sorted(stack["cards"]) == [*["Baron"] * 4, "Duke"]


def test_cards_in_hand_stay_out_of_the_second_stack():
    game = position(Player(hand=["Duke"]), entrance=[], exit=["Monk"] * 2, reshuffled=False).finish_round()
    assert game.happened("shuffle")[0]["cards"] == ["Monk", "Monk"]


def test_a_last_round_with_empty_rooms_is_played_in_full():
    game = position(Player(hand=["Monk"]), entrance=["Baron"] * 2, exit=["Duke"] * 9, rules="rulebook")
    assert game.finish_round().fill_rooms().guests == ["Baron", "Baron", None, None, None]
    assert game.finish_round().is_over
    assert game.scores == [5 - 1 + 1 - 1, 5 + 1]


def test_fewer_guests_than_players_go_straight_to_the_exit_stack():
    game = position(entrance=["Duke", "Monk"], seats=3).finish_round()
    assert game.is_over
    assert (game.seen.round, game.seen.exit) == (1, ["Duke", "Monk"])


def test_a_solo_game_goes_on_while_one_guest_remains():
    game = position(entrance=["Duke"], seats=1).finish_round().fill_rooms()
    assert (game.is_over, game.guests) == (False, ["Duke", None, None, None])
    assert game.finish_round().is_over


def test_a_solo_game_goes_on_into_the_second_stack():
    game = last_night(rooms=["Duke"], reshuffled=False, seats=1).finish_round()
    assert (game.is_over, game.seen.arriving) == (False, "Duke")
