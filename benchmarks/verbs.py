"""What each verb adds to the time of its compiled games, on one thread, with about a million games in all."""

import time
from functools import partial
from unittest.mock import patch

import citadels_sim as cs
from citadels_sim.runner.work import Dealer

HEADINGS = ("verb", "planning, sums and statistics, over the games' time")
TABLE, RIVALS, EDITIONS = "rush,3xbalanced", "3xbalanced", ["first-edition", "arclight-2006"]
SCRIPTS = "balanced,aggressive,builder,crown,expert,hoarder,merchant,richard,rush,random"
# Each call, and its amounts of games.
CALLS = {
    "simulate": (partial(cs.simulate, players=TABLE), {"games": 1e6}),
    "compare": (partial(cs.compare, players=TABLE, rules=EDITIONS), {"games": 5e5}),
    "compare --attribute": (
        partial(cs.compare, players=TABLE, rules=EDITIONS, attribute=True),
        {"games": 56_000},
    ),
    "compare --attribute, of 13 changes": (
        partial(cs.compare, players="4xbalanced", rules=["first-edition", "edition-2016"], attribute=True),
        {"games": 10_000},
    ),
    "sweep": (partial(cs.sweep, players=TABLE, vary="starting_gold=0..4"), {"games": 2e5}),
    "tournament": (partial(cs.tournament, strategies="balanced,rush,builder,crown,richard"), {"games": 1e6}),
    "tournament, of 500 line-ups": (partial(cs.tournament, strategies=SCRIPTS), {"games": 1e6}),
    "cards": (partial(cs.cards, players="4xbalanced"), {"games": 35_000}),
    "tune": (partial(cs.tune, strategy="balanced", against=RIVALS), {"budget": 8e5, "games": 1e5}),
    "priorities, of 40,320 orders": (
        partial(cs.priorities, decision="pick", against=RIVALS),
        {"budget": 8e5, "games": 2e4},
    ),
}


def _added(call):
    playing, play = [], Dealer.play

    def timed(*arguments):
        started = time.perf_counter()
        decisions = play(*arguments)
        playing.append(time.perf_counter() - started)
        return decisions

    with patch.object(Dealer, "play", timed):
        started = time.perf_counter()
        call()
        return (time.perf_counter() - started) / sum(playing) - 1


def rows():
    for name, (verb, amounts) in CALLS.items():
        call = partial(verb, "citadels", seed=1, workers=1, quiet=True)
        call(**{key: amount / 100 for key, amount in amounts.items()})  # to compile and import everything
        command, comma, case = name.partition(",")
        yield f"`{command}`{comma}{case}", f"{_added(partial(call, **amounts)):.0%}"
