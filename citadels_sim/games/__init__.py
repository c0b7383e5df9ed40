"""The list of games. Each is a folder whose package offers one `GAME`."""

from citadels_sim.engine.game import Game
from citadels_sim.games import bloody_inn, citadels, gold_fortress, tower_of_doubt
from citadels_sim.inputs.names import look_up

GAMES = (citadels.GAME, tower_of_doubt.GAME, bloody_inn.GAME, gold_fortress.GAME)


def find_game(name: str) -> Game:
    by_name = {alias: game for game in GAMES for alias in (game.name, *game.aliases)}
    return look_up(name, by_name, "game", "See `citadels-sim games`.")
