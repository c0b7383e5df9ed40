"""`advise` gives the right chances, reads the rivals' choices, and says when it cannot tell."""

import pytest

import citadels_sim as cs
from citadels_sim.games import GAMES
from tests.kit.kuhn_poker import in_a_file
from tests.positions.examples import typed, with_player
from tests.support import plots
from tests.support.command import command
from tests.tower_of_doubt.exact import advised_chances, exact_chances, positions_of_optimal_play

SLIP = 0.002  # `advise` allows that a rival may have chosen at random, and the solver does not


def wins(result):
    return result.tables["actions"].query("metric == 'win_rate'").set_index("action")


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_every_legal_action_is_ranked_with_what_it_loses(game):
    result = cs.advise(game.name, typed(game.name), games=300, seed=1)
    asked = next(each for each in cs.replay(game.name, from_=typed(game.name)).events if "legal" in each)
    ranked, losses = wins(result), result.tables["losses"].set_index("action")
    assert sorted(ranked.index) == sorted(asked["legal"])
    assert ranked.estimate.is_monotonic_decreasing
    assert list(losses.estimate) == pytest.approx(list(ranked.estimate.iloc[0] - ranked.estimate))
    assert list(ranked.standing == "worse") == list(losses.low > 0)
    assert list(plots.marks(plots.drawn(result).axes[0]).values()) == list(
        plots.intervals(ranked, ranked.index, 100).values()
    )


@pytest.mark.parametrize("moves_made", [4, 5])
def test_in_tower_of_doubt_the_chances_are_the_solvers(moves_made):
    for position in positions_of_optimal_play(moves_made, range(2)):
        advised = advised_chances(position, games=40_000, confidence=0.9999)
        exact = exact_chances(**position)
        assert exact.keys() == set(advised.index)
        for action, chance in exact.items():
            assert advised.low[action] - SLIP <= chance <= advised.high[action] + SLIP


def test_it_infers_a_character_from_how_the_rivals_pick():
    """Seat 0 has 30 gold, and took the Magician or the Architect. One rival always prefers the one."""
    position = with_player("citadels", 0, gold=30) | {"characters": ["thief"], "then": ["rob"]}
    for liked, other in (("magician", "architect"), ("architect", "magician")):
        players = [f"balanced:pick={liked}", *["balanced"] * 3]
        chances = wins(cs.advise("citadels", position, players, games=2000, seed=1))
        assert chances.index[0] == liked
        assert chances.low[liked] > chances.high[other] + 0.1


def test_actions_that_are_alike_are_too_close_to_call():
    """Towers 1, 4 and 5 show the same, and so do 3 and 6."""
    result = cs.advise("tower-of-doubt", {"diamonds": [1, 2, 0, 1, 1, 0]}, "optimal", games=2000, seed=1)
    assert repr(result).startswith("It is too close to call between")
    assert len(set(wins(result).standing[["tower 1", "tower 4", "tower 5"]] == "worse")) == 1


def test_threads_do_not_change_it_and_a_saved_run_goes_on(here):
    position, given = typed("tower-of-doubt"), {"seed": 1, "players": "balanced"}
    whole = cs.advise("tower-of-doubt", position, games=3000, workers=3, **given)
    cs.advise("tower-of-doubt", position, games=1000, workers=1, out="saved", **given)
    assert cs.resume("saved", games=3000).tables["actions"].equals(whole.tables["actions"])


def test_a_users_own_game_gets_advice():
    """With the king, calling a bet always wins, and folding never does."""
    game = in_a_file()
    for seed in range(99):
        decisions = [
            each for each in cs.replay(game, "2xrandom", seed=seed, views=True).events if "legal" in each
        ]
        if "call" in decisions[-1]["legal"] and decisions[-1]["view"]["card"] == 3:
            break
    cs.replay(game, "2xrandom", seed=seed, at=len(decisions), save="king.toml")
    assert wins(cs.advise(game, "king.toml", games=100, seed=1)).estimate.to_dict() == {"call": 1, "fold": 0}


def test_a_player_who_searches_is_refused():
    command("new position tower-of-doubt mine.toml")
    assert "no player here can search" in command("advise tower-of-doubt mine.toml --players ismcts").err


def test_an_action_is_weighed_by_its_best_whole_move():
    """This player bribes the worst guest that it can, which must not count against bribing."""
    position = typed("bloody-inn") | {"first_player": 0, "round": 2}
    result = cs.advise(
        "bloody-inn", position, ["balanced:bribe=peasant", *["balanced"] * 3], games=3000, seed=1
    )
    bribes = wins(cs.advise("bloody-inn", position | {"then": ["bribe"]}, "balanced", games=3000, seed=1))
    found = wins(result).loc["bribe"]
    assert found.move.startswith(f"bribe the {found.then.split(',')[0]}")
    assert bribes.standing[found.then.split(",")[0]] != "worse"


def test_a_pick_comes_with_whom_to_name_and_the_advice_says_why():
    """Seat 0 is rich, and always takes the Magician."""
    position = with_player("citadels", 0, gold=30)
    result = cs.advise(
        "citadels", position, ["balanced:pick=magician", *["balanced"] * 3], games=2000, seed=1
    )
    assert repr(result).startswith("Take the Thief, and name the Magician. That wins")
    assert wins(result).move["assassin"].startswith("take the Assassin, and name the ")
    reasons = result.tables["reasons"].set_index(["reason", "action"]).estimate
    assert reasons["gold", "thief"] > 20 > reasons["gold"].min()
    assert "your gold ends at" in " ".join(repr(result).split())
