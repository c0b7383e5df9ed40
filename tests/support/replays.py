"""Many replays of one table, without reading its rules and scripts again for each."""

from unittest.mock import patch

from citadels_sim.catalogue import find_game
from citadels_sim.verbs.arguments import Setup
from citadels_sim.verbs.replay.run import replay_of


def allowing_idle_changes():
    """Rules that are drawn at random often change something that is not in play."""
    return patch("citadels_sim.verbs.arguments.refuse_idle_changes")


def plan_of(game, players=None, rules=None, seed=0, cards=None, seating="balanced"):
    with allowing_idle_changes():
        return Setup(find_game(game), rules, seed, seating, cards).plan(players)


def replays(game, players, rules, seed, indices, views=False, cards=None):
    """Each is the document that `replay --json` prints."""
    plan = plan_of(game, players, rules, seed, cards)
    for index in indices:
        played = replay_of(plan, index, views)
        yield {"run": played.run, "events": played.events, "outcome": played.outcome}
