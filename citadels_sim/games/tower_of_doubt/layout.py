"""How Tower of Doubt is shown, and the words for its moves."""

from citadels_sim.kit.advanced import Layout, Seat, View

_FACES = ("◇◇", "◆◇", "◆◆")  # by the diamonds on the two faces that a player sees


def _arrange(view: View, me: Seat) -> View:
    def markers(tower: int) -> str:
        return " over ".join(f"P{seat}" for seat in reversed(view["markers"][tower])) or "no marker"

    def player(seat: Seat) -> View:
        sights = [
            {"card": "gone" if diamonds is None else _FACES[diamonds], "note": f"tower {tower + 1}"}
            for tower, diamonds in enumerate(view["diamonds"])
        ]
        own = {"its value": view["value_seen"], "sees": sights} if seat == me else {}
        return {
            "chips": view["chips"][seat],
            "starter": view["starter"] == seat,
            "looked at": view["looked"][seat],
            **own,
        }

    towers = [{"card": f"tower {tower + 1}", "note": markers(tower)} for tower in range(len(view["markers"]))]
    return {"round": view["round"], "towers": towers, "players": [player(0), player(1)]}


LAYOUT = Layout(
    _arrange,
    moves={"look": "look at {}", "place": "put a marker on {}"},
    details=(),
    gains={("chip", "seat"): "you win the round", ("both_twos", "seat"): "you get both 2s"},
)
