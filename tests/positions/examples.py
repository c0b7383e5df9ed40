"""The positions that `new position` writes."""

import tomllib

from citadels_sim.catalogue import find_game


def typed(name, **changes):
    """A change to None leaves the key out."""
    entries = tomllib.loads(find_game(name).positions.template) | changes
    return {key: value for key, value in entries.items() if value is not None}


def with_player(name, seat, **changes):
    players = typed(name)["players"]
    players[seat] |= changes
    return typed(name, players=players)
