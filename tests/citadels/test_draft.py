import pytest

import citadels_sim as cs
from tests.support.scenario import Scenario


def draft(players, rules=None, seed=0):
    return Scenario("citadels", players, rules, seed)


def turned(game, side):
    return [event["character"] for event in game.happened(f"face_{side}")]


def test_each_player_starts_with_four_cards_and_two_gold_and_seat_0_has_the_crown():
    view = draft(5).view(0)
    assert [(each["hand_size"], each["gold"]) for each in view["players"]] == [(4, 2)] * 5
    assert (view["crown"], view["deck_size"]) == (0, 66 - 20)


def test_the_starting_hand_and_purse_are_options():
    player = draft(4, "standard:starting_cards=1:starting_gold=7").view(0)["players"][3]
    assert (player["hand_size"], player["gold"]) == (1, 7)


@pytest.mark.parametrize(("players", "face_up"), [(2, 0), (3, 0), (4, 2), (5, 1), (6, 0), (7, 0)])
def test_one_character_goes_face_down_and_some_face_up(players, face_up):
    game = draft(players)
    assert (len(turned(game, "down")), len(turned(game, "up"))) == (1, face_up)
    assert len({*game.options, *turned(game, "down"), *turned(game, "up")}) == 8
    assert len(game.options) == 7 - face_up


def test_the_seventh_player_may_take_the_face_down_character():
    game = draft(7)
    for _ in range(5):
        game.play(game.options[0])
    taken, left = game.options
    assert set(game.play(taken).options) == {left, turned(game, "down")[0]}


@pytest.mark.parametrize(
    ("players", "order"),
    [
        (2, [(0, "pick"), (1, "pick"), (1, "set_aside"), (0, "pick"), (0, "set_aside"), (1, "pick")]),
        (3, [(seat, "pick") for seat in (0, 1, 2, 0, 1, 2)]),
        (4, [(seat, "pick") for seat in range(4)]),
    ],
)
def test_the_order_of_the_draft(players, order):
    game, seen = draft(players), []
    while game.decision != "turn":
        seen.append((game.seat, game.decision))
        game.play(game.options[0])
    assert seen == order


def test_a_player_remembers_the_offer_and_sees_no_rival_pick():
    game = draft(4)
    offer = game.options
    game.play(offer[0]).play(game.options[0])
    assert (game.view(0)["offered"], game.view(0)["passed"]) == ([offer], [offer[1:]])
    assert game.view(3)["offered"] == []
    assert all(player["revealed"] == [] for player in game.view(3)["players"])


@pytest.mark.parametrize(("allowed", "share"), [("true", 1 / 4), ("false", 0)])
def test_whether_the_king_can_go_face_up(allowed, share):
    replays = (
        cs.replay("citadels", rules=f"standard:king_face_up={allowed}", seed=seed) for seed in range(25)
    )
    events = [event for replay in replays for event in replay.events]
    rounds = sum(event["event"] == "round" for event in events)
    kings = events.count({"event": "face_up", "character": "king"})
    assert kings / rounds == pytest.approx(share, abs=4 * (share * (1 - share) / rounds) ** 0.5)
