"""A typed position starts games with fresh hidden cards, or is refused with its reason."""

from pathlib import Path

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.games import GAMES
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.verbs.arguments import Setup
from tests.positions.examples import typed, with_player
from tests.support.command import command

CITADELS, INN, TOWER, GOLD = "citadels", "bloody-inn", "tower-of-doubt", "gold-fortress"


def first_decision(name, position, **more):
    events = cs.replay(name, from_=position, seed=1, views=True, **more).events
    return next(each for each in events if "legal" in each)


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_what_new_writes_starts_a_simulation(game):
    assert command(f"new position {game.name} mine.toml").status == 0
    from_file, from_mapping = (
        cs.simulate(game.name, from_=each, games=200, seed=1) for each in ("mine.toml", typed(game.name))
    )
    assert from_file.tables["strategies"].equals(from_mapping.tables["strategies"])
    assert not from_file.tables["strategies"].equals(
        cs.simulate(game.name, games=200, seed=1).tables["strategies"]
    )


def test_a_pick_is_asked_as_it_was_typed():
    asked = first_decision(CITADELS, typed(CITADELS))
    assert (asked["seat"], asked["decision"]) == (1, "pick")
    assert asked["legal"] == ["assassin", "thief", "king", "merchant"]
    assert sorted(asked["view"]["hand"]) == ["Market", "Palace"]
    assert [each["gold"] for each in asked["view"]["players"]] == [1, 3, 6, 0]
    assert [each["score"] for each in asked["view"]["players"]] == [4, 4, 4, 8]


def test_letter_case_and_spaces_in_names_do_not_matter():
    sloppy = typed(CITADELS, hand=[" palace", "MARKET"], face_up=["Bishop", "WARLORD"])
    assert first_decision(CITADELS, sloppy) == first_decision(CITADELS, typed(CITADELS))


def test_what_is_hidden_is_drawn_afresh_for_each_deal():
    plan = Setup(find_game(CITADELS), seed=1, seating="fixed", from_=typed(CITADELS)).plan()
    games = [Playthrough(plan, plan.variants[0], deal) for deal in range(40)]
    assert len({repr(game.view(1)) for game in games}) == 1
    assert len({tuple(game.view(0)["hand"]) for game in games}) > 30
    assert {game.view(0)["characters"][0] for game in games} == {"magician", "architect"}


def test_then_goes_on_to_a_later_choice_of_the_turn():
    asked = first_decision(CITADELS, typed(CITADELS, characters=["thief"], then=["rob"]))
    assert (asked["seat"], asked["decision"]) == (1, "rob")


def test_compare_starts_both_variants_there():
    """One more chip wins the game for seat 0 under the first rules, and not under the second."""
    position = typed(TOWER, chips=[2, 0])
    rules = ["standard", "standard:rounds_to_win=9"]
    effects = cs.compare(TOWER, rules=rules, from_=position, games=2000, seed=1).tables["effects"]
    [first_seat] = effects.query("metric == 'win_rate' and subject == 'seat 0'").itertuples()
    assert first_seat.baseline > 0.8
    assert first_seat.high < -0.1


@pytest.mark.parametrize(
    ("name", "position", "reason"),
    [
        (CITADELS, typed(CITADELS, hand=["Keep"] * 3), "Keep"),
        (CITADELS, typed(CITADELS, offered=["assassin", "thief", "king", "bishop"]), "the bishop is face up"),
        (CITADELS, typed(CITADELS, offered=["assassin", "thief"]), "you see 4 characters, not 2"),
        (CITADELS, typed(CITADELS, face_up=["bishop"]), "must list 2 characters"),
        (CITADELS, typed(CITADELS, hand=["Palase"]), 'Did you mean "Palace"'),
        (CITADELS, typed(CITADELS, crwn=1), 'Did you mean "crown"'),
        (CITADELS, typed(CITADELS, me=4), "`me`"),
        (CITADELS, typed(CITADELS, me=None), "`me` is missing"),
        (CITADELS, typed(CITADELS, characters=["magician"]), "characters that you were offered"),
        (
            CITADELS,
            typed(CITADELS, characters=["thief"], killed="king"),
            "needs an earlier turn of the assassin",
        ),
        (CITADELS, typed(CITADELS, then=["bishop"]), "bishop"),
        (CITADELS, typed(CITADELS, game="bloody-inn"), "bloody-inn"),
        (CITADELS, typed(CITADELS, format=2), "needs a newer citadels-sim"),
        (CITADELS, with_player(CITADELS, 0, city=["Manor", "Manor"]), "forbid duplicates"),
        (CITADELS, with_player(CITADELS, 0, gold=-1), "`gold`"),
        (CITADELS, with_player(CITADELS, 0, hand_size=60), "cards"),
        (INN, typed(INN, rooms=["Baron"]), "must list the inn's 8 rooms"),
        (INN, typed(INN, next_guest="Peasant"), "a peasant is never in a room or a stack"),
        (INN, with_player(INN, 0, buried=5), "`buried`"),
        (INN, with_player(INN, 0, hand=["Peasant"] * 8), "Peasant"),
        (TOWER, typed(TOWER, diamonds=[2] * 6), "no row of the six towers shows these diamonds"),
        (TOWER, typed(TOWER, moves=["tower 2", "tower 2"]), "move 2 is not legal"),
        (TOWER, typed(TOWER, value_seen=4, moves=["tower 3", "tower 1"]), "tower 3 cannot be a 4"),
        (TOWER, typed(TOWER, chips=[3, 0]), "`chips`"),
        (GOLD, typed(GOLD, sanctum=["AB"]), "the sanctum has 3 cards"),
        (GOLD, typed(GOLD, columns=[["D", "D"], [], []]), "never holds two cards of one name"),
    ],
    ids=lambda each: each if isinstance(each, str) else "",
)
def test_an_impossible_position_is_refused_with_its_reason(name, position, reason):
    with pytest.raises(cs.InputError) as refusal:
        cs.simulate(name, from_=position)
    assert reason in str(refusal.value)


def test_a_fault_in_a_file_names_its_line():
    Path("mine.toml").write_text(
        'me = 0\nface_up = ["bishop", "warlord"]\nhand = ["Keep", "Keep", "Keep"]\n', "utf-8"
    )
    assert command("advise citadels mine.toml").err.startswith("mine.toml:3")


def test_another_number_of_players_is_refused():
    with pytest.raises(cs.InputError, match="this position has 4 players, but the table has 5"):
        cs.simulate(CITADELS, 5, from_=typed(CITADELS))


@pytest.mark.parametrize(
    ("name", "changes", "why"),
    [
        (TOWER, {"chips": [0, 2]}, "the player who leads starts, so with these `chips`, `starter` is 1"),
        (TOWER, {"rules": "standard:starter=trailer"}, "the player who trails starts"),
        (TOWER, {"rules": "standard:equal_sums=starter", "round": 3}, "no round is drawn"),
        (INN, {"round": 90}, "this must be round 2"),
        (INN, {"round": 1}, "this must be round 2"),
        (GOLD, {"turn": 90}, "`turn` does not fit"),
        (GOLD, {"tasks": [], "just_revealed": True}, "can have been revealed"),
        (CITADELS, {"round": 1}, "0 districts at most"),
    ],
)
def test_a_position_that_no_game_reaches_is_refused(name, changes, why):
    with pytest.raises(cs.InputError, match=why):
        cs.advise(name, typed(name, **changes), "random")


def test_a_position_may_be_played_on_under_rules_that_would_not_have_led_to_it():
    assert first_decision(
        TOWER, typed(TOWER, rules="standard"), players="2xrandom", rules="standard:starter=trailer"
    )


@pytest.mark.parametrize(("name", "goes_on"), [(CITADELS, False), (INN, True), (TOWER, False), (GOLD, True)])
def test_advice_names_an_action_for_then_only_if_that_is_taken(name, goes_on):
    advice = cs.advise(name, typed(name), "balanced", games=50, seed=1)
    assert ("can_follow" in advice.run) == goes_on
    if goes_on:
        position = typed(name, then=[advice.run["can_follow"]])
        assert (
            cs.advise(name, position, "balanced", games=2, seed=1).run["from"]["me"]
            == advice.run["from"]["me"]
        )
    else:
        assert "`then`" not in repr(advice)
