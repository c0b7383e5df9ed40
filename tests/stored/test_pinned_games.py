"""A seed gives the same games for as long as the engine and the game keep their version numbers.

Saved runs rely on that. `make update` pins new games only after a version has gone up.
"""

import json
import os
from pathlib import Path

import pytest

from citadels_sim.games import GAMES
from citadels_sim.jit.digests import digest
from citadels_sim.runner.deals import GameDigests
from citadels_sim.runner.progress import ProgressDisplay
from citadels_sim.runner.runner import Runner
from citadels_sim.strategies.lookup import built_in_names
from citadels_sim.verbs.arguments import Setup
from citadels_sim.version import ENGINE_VERSION

PINS = Path(__file__).with_name("pinned_games.json")
GAMES_OF_A_PRESET = 10_000


def digest_of(game, preset, players, games):
    plan = Setup(game, preset, seed=1).plan(players)
    deals = range(-(-games // plan.rotations))
    return digest(Runner(2, ProgressDisplay()).probe(GameDigests(plan, deals), deals)["digests"])


def todays_digests(game):
    """Each preset at each table size, and each named strategy."""
    found, sizes = {}, game.player_counts
    for preset in game.presets:
        tables = [["balanced", "random", *["balanced"] * seats][:seats] for seats in sizes]
        found[preset] = digest(
            [digest_of(game, preset, each, GAMES_OF_A_PRESET // len(sizes)) for each in tables]
        )
    for name in built_in_names(game):
        player, games = (f"{name}:iterations=10", 4) if name in ("ismcts", "advisor") else (name, 2000)
        found[f"player {name}"] = digest_of(
            game, None, [player, *["balanced"] * (game.usual_players - 1)], games
        )
    return found


def updated(pinned, versions, digests):
    """A new preset or strategy may be pinned at any time. For a new `master`, delete its pin and the advisor's."""
    has_risen = pinned["versions"] != versions and all(map(int.__le__, pinned["versions"], versions))
    return (
        {"versions": versions, "digests": digests}
        if has_risen
        else pinned | {"digests": digests | pinned["digests"]}
    )


@pytest.mark.parametrize("game", GAMES, ids=lambda game: game.name)
def test_a_seed_gives_the_pinned_games(game):
    today = {"versions": [ENGINE_VERSION, game.version], "digests": todays_digests(game)}
    pins = json.loads(PINS.read_text())
    if os.environ.get("UPDATE"):
        pins[game.name] = updated(pins.get(game.name, today), **today)
        PINS.write_text(json.dumps(pins, indent=2) + "\n")
    assert today == pins[game.name], (
        "If that is meant, raise the game's or the engine's version, and `make update`."
    )


def test_updating_cannot_pin_other_games_without_a_higher_version():
    pinned = {"versions": [1, 2], "digests": {"standard": "old"}}
    new = {"standard": "new", "added": "new"}
    assert updated(pinned, [1, 2], new) == {
        "versions": [1, 2],
        "digests": {"standard": "old", "added": "new"},
    }
    assert updated(pinned, [2, 1], new)["digests"]["standard"] == "old"
    assert updated(pinned, [1, 3], new) == {"versions": [1, 3], "digests": new}
