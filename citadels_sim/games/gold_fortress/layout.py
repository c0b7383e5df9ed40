"""How Gold Fortress is shown, and the words for its moves."""

from citadels_sim.kit.advanced import Layout, Seat, View


def _arrange(view: View, me: Seat) -> View:
    altar = [{"card": each["treasure"], "note": f"for {', '.join(each['cards'])}"} for each in view["altar"]]
    columns = {f"column {number}, top last": cards for number, cards in enumerate(view["columns"], 1)}
    return {
        "turn": view["turn"],
        **{key: view[key] for key in ("mana_deck_size", "sanctum", "treasure_deck_size", "tasks")},
        "players": [{"treasures": len(altar), **columns, "altar": altar}],
    }


LAYOUT = Layout(
    _arrange,
    moves={"welcome": "welcome {}", "column": "put it on {}", "gain": "gain {}", "pay": "pay with {}"},
    details=("welcome", "column", "gain", "pay"),
)
