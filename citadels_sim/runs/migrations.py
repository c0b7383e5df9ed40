"""What a manifest of an earlier release leaves unsaid, or says in terms that are gone."""

from collections.abc import Mapping
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.runs.players import is_unnamed
from citadels_sim.strategies.defaults import Defaults
from citadels_sim.strategies.lookup import best_player
from citadels_sim.strategies.model import DEFAULT


def defaults_in(manifest: Mapping[str, Any], game: Game) -> Defaults:
    """Up to version 0.2.0 a manifest did not record its defaults."""
    if "defaults" in manifest:
        return Defaults(**manifest["defaults"])
    player = {"advise": best_player(game).label, "guide": None}.get(manifest["verb"], DEFAULT)
    return Defaults(player, 5, 0.07, 0.07, checks_strength=False, infers=False)


def arguments_in(manifest: Mapping[str, Any]) -> dict[str, Any]:
    """Up to version 0.2.0 `compare` could tune its scripts afterwards. Its own games did not depend on that."""
    gone = ("adapt", "budget") if manifest["verb"] == "compare" else ()
    arguments = {name: value for name, value in manifest["arguments"].items() if name not in gone}
    if "defaults" not in manifest and manifest["verb"] == "advise" and "players" in arguments:
        players = arguments["players"]  # a number named the script, although the default was another player
        arguments["players"] = f"{players}x{DEFAULT}" if is_unnamed(players) else players
    return arguments
