"""`ismcts` and `advisor` are strong, repeatable, and blind to what their seat cannot see."""

from itertools import cycle, product

import pytest

import citadels_sim as cs
from citadels_sim.engine.rng import Stream
from citadels_sim.games import GAMES
from citadels_sim.jit.bits import members
from citadels_sim.jit.memory import address_of
from citadels_sim.strategies.ismcts import Words, _mix_in
from tests.support.scenario import Scenario

# The rivals do not see which action is taken at these decisions.
SECRET_CHOICES = {
    "citadels": {"pick", "set_aside", "keep", "sign", "trade", "take", "give", "museum", "laboratory"}
}
PUBLIC_BUT_NOT_IN_THE_VIEW = {"tower-of-doubt": {"tally"}}  # it counts what both players show as a round ends


def win_rate(game, players, games, **more):
    return cs.simulate(game, players, games=games, seed=1, **more).tables["strategies"].iloc[0]


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
@pytest.mark.parametrize("search", ["ismcts", "advisor"])
def test_other_hidden_cards_and_other_luck_give_the_same_choice(game, search):
    played = Scenario(game.name, [f"{search}:iterations=20"] * game.usual_players, seed=2)
    other, stream, choices = game.state.new(), Stream.new(), set()
    for _ in range(15):
        real, luck = played.state, played.context.policies[played.seat].rng
        game.resample(other, played.table, played.secrets[played.seat], played.rules, stream)
        assert other.tobytes() != real.tobytes()
        before, played.state = luck.counter, other
        in_another_world = played.decide()
        luck.counter, played.state = before, real
        assert played.decide() == in_another_world
        choices.add(in_another_world)
        played.apply(in_another_world)
        if played.is_over:
            break
    assert len(choices) > 1


def leaks(played, states):
    """Name the fields of `Table` that differ between states which a spectator could not tell apart."""
    tables = {state.table.tobytes(): state.table for state in states}
    game, vocabularies = played.game, played.variant.ruleset.vocabularies
    no_secret, first_alike, found = game.state.new().secrets[0], {}, set()
    for table in tables.values() if len(tables) > 1 else ():
        seen = (
            game.view(table, no_secret, played.rules, vocabularies),
            table.status,
            table.seat,
            table.decision,
        )
        first = first_alike.setdefault(repr(seen), table)
        found |= {name for name in table.dtype.names if table[name].tobytes() != first[name].tobytes()}
    return found


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_the_deal_leaves_no_secret_in_the_table(game):
    """`resample` copies the table, so the test above cannot see a secret there. Many of these deals look alike."""
    played, states = Scenario(game.name), [game.state.new() for _ in range(300)]
    for key, state in enumerate(states):
        game.start(state, played.rules, key)
    assert not leaks(played, states)


@pytest.mark.parametrize(
    ("game", "rules"),
    [
        *((game.name, None) for game in GAMES),
        ("citadels", "ambitious-aristocrats"),
        ("citadels", "cunning-agents"),
    ],
)
def test_no_action_leaves_a_secret_in_the_table(game, rules):
    """Each step is also taken in states with other hidden cards, and with other secret choices."""
    played, stream = Scenario(game, rules=rules, seed=2), Stream.new()
    states = [played.game.state.new() for _ in range(8)]
    while not played.is_over:
        secret, chosen = played.secrets[played.seat], played.decide()
        is_secret = played.decision in SECRET_CHOICES.get(game, ())
        for state, action in zip(states, cycle(members(int(secret.legal)) if is_secret else [chosen])):
            played.game.resample(state, played.table, secret, played.rules, stream)
            played.game.step(state, played.rules, action)
        assert leaks(played, states) <= PUBLIC_BUT_NOT_IN_THE_VIEW.get(game, set()), played.decision
        played.apply(chosen)
        played.new_events()


def test_positions_that_differ_only_a_little_have_different_keys():
    values = [0, 1, -1, 2, 1 << 29, 1 << 56, -(1 << 63)]
    words, keys = Words.new(), set()
    for position in product(values, repeat=4):
        words.of[:4] = position
        keys.add(_mix_in(5, address_of(words), 4))
    assert len(keys) == len(values) ** 4


def test_more_iterations_win_more():
    few, many = (
        win_rate("tower-of-doubt", [f"ismcts:iterations={each}", "balanced"], 600) for each in (4, 300)
    )
    assert many.low > max(few.high, 0.5)


@pytest.mark.parametrize(("game", "rivals", "to_beat"), [("citadels", 3, 0.25), ("gold-fortress", 0, 0.65)])
def test_it_beats_its_rollout_strategy(game, rivals, to_beat):
    assert win_rate(game, ["ismcts:iterations=100", *["balanced"] * rivals], 160).low > to_beat


def test_the_advisor_beats_the_player_that_it_starts_from():
    assert win_rate("tower-of-doubt", ["advisor:iterations=200:rollout=balanced", "balanced"], 600).low > 0.55


def test_the_rollout_strategy_is_a_parameter():
    """It expects its rival to play as the rollout does."""
    wrong, right = (
        win_rate("tower-of-doubt", [f"ismcts:iterations=50:rollout={each}", "twos"], 400)
        for each in ("random", "twos")
    )
    assert right.low > wrong.high


def test_threads_do_not_change_its_games():
    one, three = (
        cs.simulate("tower-of-doubt", "ismcts:iterations=200,thief", games=40, seed=3, workers=each)
        .to_json()
        .split('"tables"')[1]
        for each in (1, 3)
    )
    assert one == three


def test_a_script_can_decide_some_things_and_leave_the_rest_to_it():
    script = {"extends": "ismcts:iterations=10", "look": ["tower 2", "tower 3"]}
    events = cs.replay("tower-of-doubt", [script, "random"], seed=1, seating="fixed").events
    mine = [
        event for event in events if event["event"] == "decision" and event["seat"] == 0 and event["rule"]
    ]
    assert {event["choice"] for event in mine if event["decision"] == "look"} <= {"tower 2", "tower 3"}
    assert {event["rule"] for event in mine if event["decision"] == "place"} == {"ismcts"}


@pytest.mark.parametrize(
    ("spec", "problem"),
    [
        ("ismcts:iterations=0", "whole number from 1"),
        ("ismcts:iterations=2.5", "whole number"),
        ("ismcts:rollout=ismcts", "cannot search too"),
        ("advisor:rollout=ismcts", "cannot search too"),
        ("ismcts:rollout=theif", 'Did you mean "thief"'),
    ],
)
def test_bad_settings_are_refused(spec, problem):
    with pytest.raises(cs.InputError, match=problem):
        cs.simulate("tower-of-doubt", [spec, "random"])
