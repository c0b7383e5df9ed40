"""What each verb's own planning and statistics add to the time of its games, with a million games in all."""

import time

import citadels_sim as cs

HEADINGS = ("verb", "planning and statistics, over the games' time")
TABLE, EDITIONS = "rush,3xbalanced", ["first-edition", "arclight-2006"]
CALLS = {
    "simulate": lambda part: cs.simulate("citadels", TABLE, games=1e6 * part),
    "compare": lambda part: cs.compare("citadels", TABLE, rules=EDITIONS, games=5e5 * part),
    "compare --attribute": lambda part: cs.compare(
        "citadels", TABLE, rules=EDITIONS, attribute=True, games=56_000 * part
    ),
    "sweep": lambda part: cs.sweep("citadels", TABLE, vary="starting_gold=0..4", games=2e5 * part),
    "tournament": lambda part: cs.tournament(
        "citadels", "balanced,rush,builder,crown,richard", games=1e6 * part
    ),
    "cards": lambda part: cs.cards("citadels", games=35_000 * part),
}


def rows():
    for name, call in CALLS.items():
        call(0.01)  # so that everything is compiled and imported
        started = time.perf_counter()
        playing = call(1).run["timing"]["play_s"]
        yield f"`{name}`", f"{(time.perf_counter() - started) / playing - 1:.0%}"
