"""Who wins. The interpreter runs this as it stands, and the compiler translates it like a game's own rules."""

from typing import Any

from citadels_sim.tabletop.pieces import Player


def trait(player: Any, name: str) -> Any:
    """Return a player's score, team or role, which may be a field, a property or a method."""
    value = getattr(player, name, None)
    return value() if callable(value) else value


def winners_of(game: Any, result: Any) -> list[Any]:
    """`result` is what `play` has returned."""
    if isinstance(result, bool):
        if not game.cooperative and len(game.players) > 1:
            raise ValueError(
                "`play` returns True or False only if the game is solo, or has `cooperative = True`"
            )
        return [each for each in game.players if result]
    if game.cooperative and result is None:
        return list(game.players)
    if game.cooperative:
        raise ValueError(
            "in a cooperative game, `play` returns True if the players win, and False if they lose"
        )
    if result is None:
        best = min(_standing(game, each) for each in game.players)
        return [each for each in game.players if _standing(game, each) == best]
    if isinstance(result, (int, str)):
        side = [each for each in game.players if result in (trait(each, "team"), trait(each, "role"))]
        if not side:
            raise ValueError(
                "`play` returns a number or a word that is nobody's team or role. Return the winners"
            )
        return side
    if isinstance(result, Player):
        return [each for each in game.players if _are_allies(each, result)]
    if isinstance(result, (list, tuple, set)):
        named = [each for each in game.players if each in result]
        if len(named) == len(set(result)):
            return [each for each in game.players if any(_are_allies(each, other) for other in named)]
    raise ValueError("`play` returns the winner, a list of winners, a team or a role, or nothing")


def _are_allies(one: Any, other: Any) -> bool:
    team = trait(one, "team")
    return bool(one.seat == other.seat or (team is not None and team == trait(other, "team")))


def _standing(game: Any, player: Any) -> Any:
    """The lowest is the best. A team has the sum of its players' scores."""
    total = sum(trait(each, "score") for each in game.players if _are_allies(each, player))
    return total if game.lowest_wins else -total
