"""Many replays of one table, without reading its rules and scripts again for each."""

from citadels_sim.engine.settings.card_source import CardSource
from citadels_sim.games import find_game
from citadels_sim.runs.arguments import read_plan
from citadels_sim.verbs.replay.run import replay_of


def plan_of(game, players=None, rules=None, seed=0, cards=None, seating="balanced"):
    return read_plan(find_game(game), [rules], players, CardSource(cards), seed, seating)


def replays(game, players, rules, seed, indices, views=False, cards=None):
    """Each is the document that `replay --json` prints."""
    plan = plan_of(game, players, rules, seed, cards)
    for index in indices:
        played = replay_of(plan, index, views)
        yield {"run": played.run, "events": played.events, "outcome": played.outcome}
