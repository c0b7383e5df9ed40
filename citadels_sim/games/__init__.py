"""The built-in games. Each is a package with one `GAME`, and is written on the kit alone."""

from citadels_sim.games import bloody_inn, citadels, gold_fortress, tower_of_doubt
from citadels_sim.kit.advanced import built_in

GAMES = built_in(citadels.GAME, tower_of_doubt.GAME, bloody_inn.GAME, gold_fortress.GAME)
