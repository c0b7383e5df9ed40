"""Hearts against OpenSpiel's, whose loop and search are both C++."""

import time
from statistics import median

import numpy as np
import pyspiel

import citadels_sim as cs
from benchmarks.measuring import HEARTS, in_turns, rate

ITERATIONS, SEARCHED_GAMES = 200, 4000
_PEER = pyspiel.load_game("hearts")
_WITHOUT_PASSING = pyspiel.load_game("hearts(pass_cards=False)")  # its search crashes while cards are passed


def _random_bots():
    return [pyspiel.make_uniform_random_bot(seat, seat) for seat in range(4)]


def peers_rate(games=4000):
    bots, started = _random_bots(), time.perf_counter()
    for seed in range(games):
        pyspiel.evaluate_bots(_PEER.new_initial_state(), bots, seed)
    return games / (time.perf_counter() - started)


def peers_search(games):
    """Return its iterations a second, and its points in each game against three random players.

    The settings are those of OpenSpiel's example for a trick-taking game, is_mcts_gwhist.cc, with our range of returns.
    """
    most_visited = pyspiel.ISMCTSFinalPolicyType.MAX_VISIT_COUNT
    searcher = pyspiel.ISMCTSBot(
        1, pyspiel.RandomRolloutEvaluator(1, 1), 0.7 * 26, ITERATIONS, -1, most_visited
    )
    rng, seconds, searches, points = np.random.default_rng(1), 0.0, 0, []
    for game in range(games):
        state = _WITHOUT_PASSING.new_initial_state()
        while not state.is_terminal():
            if state.current_player() == game % 4 and len(state.legal_actions()) > 1:
                started = time.perf_counter()
                action = searcher.step(state)
                seconds, searches = seconds + time.perf_counter() - started, searches + 1
            else:
                action = rng.choice(state.legal_actions())
            state.apply_action(action)
        points.append(26 - state.returns()[game % 4])
    return searches * ITERATIONS / seconds, points


def our_search(games):
    searcher = f"ismcts:rollout=random:iterations={ITERATIONS}"
    result = cs.simulate(
        HEARTS,
        [searcher, "3xrandom"],
        rules="standard:passing=off",
        games=games,
        seed=1,
        workers=1,
        quiet=True,
    )
    searches = len(result.decisions(quiet=True).query("strategy != 'random' and choices > 1"))
    points = result.records(quiet=True).query("strategy != 'random'").score
    return searches * ITERATIONS / result.run["timing"]["play_s"], points


def _mean(points):
    return f"{np.mean(points):.2f} ± {1.96 * np.std(points) / len(points) ** 0.5:.2f}"


def rows():
    ours, theirs = in_turns(lambda: rate(HEARTS, "4xrandom", games=200_000), peers_rate)
    ratio = median(np.divide(ours, theirs))
    yield (
        "random games of Hearts, a second",
        "OpenSpiel",
        f"{median(theirs):,.0f}",
        f"{median(ours):,.0f}",
        f"{ratio:.0f}×",
        "12×",
    )
    (ours, our_points), (theirs, their_points) = our_search(SEARCHED_GAMES), peers_search(SEARCHED_GAMES)
    yield (
        "iterations of search in Hearts, a second",
        "OpenSpiel's ISMCTS",
        f"{theirs:,.0f}",
        f"{ours:,.0f}",
        f"{ours / theirs:.0f}×",
        "10×",
    )
    work = f"points that it takes from three random players, at {ITERATIONS} iterations"
    yield work, "OpenSpiel's ISMCTS", _mean(their_points), _mean(our_points), "", "no more"
