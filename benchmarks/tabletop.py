"""Hearts in plain Python, beside OpenSpiel's, the same file interpreted, and the kit's."""

import tempfile
import time
from pathlib import Path
from statistics import mean, median

import numpy as np

import citadels_sim as cs
from benchmarks.measuring import HEARTS, from_the_shell, in_turns, rate
from benchmarks.peers.hearts import peers_rate
from citadels_sim.examples.hearts import Hearts
from citadels_sim.tabletop.design import Design
from citadels_sim.tabletop.interpreter import Interpreter, RandomChooser, deal_key

HEADINGS = ("measure", "plain Python", "the other", "ratio", "aim")
PLAIN = str(Path(HEARTS).with_name("hearts.py"))


def interpreted_rate(games=300):
    setting, started = Design(Hearts).setting(4), time.perf_counter()
    for deal in range(games):
        Interpreter(setting, deal_key(1, deal), RandomChooser(1, deal, 4)).play()
    return games / (time.perf_counter() - started)


def first_run(file):
    with tempfile.TemporaryDirectory() as cache:
        return from_the_shell(f"simulate {file} --players 4xrandom --games 1000", cache)[0]


def learning(file, seed):
    """Return the seconds, and the share of games that the player then wins."""
    learned = cs.learn(file, start="random", budget=100_000, games=100, seed=seed, workers=1, quiet=True)
    rows = cs.simulate(file, [learned.player, "3xrandom"], games=100_000, seed=1, quiet=True).tables[
        "strategies"
    ]
    return learned.run["timing"]["play_s"], rows.query(
        "strategy != 'random' and metric == 'win_rate'"
    ).estimate.item()


def rows():
    ours, *others = in_turns(
        lambda: rate(PLAIN, "4xrandom", games=100_000),
        peers_rate,
        interpreted_rate,
        lambda: rate(HEARTS, "4xrandom", games=200_000),
    )
    names, aims = ("OpenSpiel's", "the same file interpreted", "the kit's"), ("10×", "150×", "")
    for name, theirs, aim in zip(names, others, aims, strict=True):
        ratio = median(np.divide(ours, theirs))
        yield (
            f"random games a second, beside {name}",
            f"{median(ours):,.0f}",
            f"{median(theirs):,.0f}",
            f"{ratio:.3g}×",
            aim,
        )
    ours, theirs = map(median, in_turns(lambda: first_run(PLAIN), lambda: first_run(HEARTS), turns=5))
    yield (
        "seconds for a first run, beside the kit's",
        f"{ours:.1f}",
        f"{theirs:.1f}",
        f"{ours / theirs:.2f}×",
        "1× at most",
    )
    (ours, our_wins), (theirs, their_wins) = (
        map(mean, zip(*[learning(file, seed) for seed in range(4)][1:], strict=True))
        for file in (PLAIN, HEARTS)
    )
    yield (
        "seconds to learn, beside the kit's with its own inputs",
        f"{ours:.1f}",
        f"{theirs:.1f}",
        f"{ours / theirs:.1f}×",
        "1.5× at most",
    )
    yield "games that the learner then wins", f"{our_wins:.1%}", f"{their_wins:.1%}", "", "as many"
