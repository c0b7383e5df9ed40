"""The long run of any game's referee: many tables, a few games at each, and a count of what was seen."""

import argparse
import random
import sys
from collections import Counter
from dataclasses import asdict, dataclass

from tests.support.replays import replays

GAMES_PER_TABLE = 10
SHARE_WITH_VIEWS = 0.25


@dataclass(frozen=True)
class Sitting:
    """The arguments of `replays` that a game draws for one table."""

    players: str
    rules: str | dict
    cards: str | None = None


def main(game, check, draw_sitting, powers=(), arguments=None):
    """Referees games until enough agree, or raises at the first that does not.

    `draw_sitting(rng)` returns a Sitting. `check(document)` raises AssertionError, or returns a Counter of
    the powers that acted. Each of `powers` is listed even if it never did.
    """
    parser = argparse.ArgumentParser(description=f"Check games of {game} against its referee.")
    parser.add_argument("games", nargs="?", type=int, default=20_000, help="how many (default: %(default)s)")
    games = parser.parse_args(arguments).games

    events, decisions, powers_used = Counter(), Counter(), Counter(dict.fromkeys(powers, 0))
    with_views = 0
    for seed, done in enumerate(range(0, games, GAMES_PER_TABLE)):
        rng = random.Random(seed)
        sitting = draw_sitting(rng)
        views = rng.random() < SHARE_WITH_VIEWS
        indices = range(min(GAMES_PER_TABLE, games - done))
        try:
            for document in replays(game, seed=seed, indices=indices, views=views, **asdict(sitting)):
                powers_used.update(check(document))
                events.update(event["event"] for event in document["events"])
                decisions.update(event["decision"] for event in document["events"] if "decision" in event)
                with_views += views
        except Exception as error:
            error.add_note(f"{sitting}, seed={seed}, views={views}")
            raise
        if sys.stderr.isatty():
            print(f"{done + len(indices):,} of {games:,} games", end="\r", file=sys.stderr)

    print(f"{games:,} games and {decisions.total():,} decisions agreed. {with_views:,} games had views.")
    for title, counts in [("Events", events), ("Decisions", decisions), ("Powers", powers_used)]:
        print_counts(title, counts)


def print_counts(title, counts):
    if counts:
        print(f"\n{title}")
    for name, count in counts.most_common():
        print(f"  {name:<20}{count:>12,}")
