"""How The Bloody Inn is shown: the table, the sum behind a score, and the words for moves."""

from collections.abc import Mapping
from typing import Any

from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import CHECK, Table
from citadels_sim.kit.advanced import Layout, ScoreParts, Seat, View, Vocabularies


def _arrange(view: View, me: Seat) -> View:
    def room(number: int, known: View) -> View:
        owner = "white" if known["owner"] is None else f"P{known['owner']}'s"
        service = "" if known["service"] is None else f", served by P{known['service']}"
        return {"card": known["guest"], "note": f"room {number}: {owner}{service}"}

    def player(known: View) -> View:
        facts = {
            "francs": known["cash"] + CHECK * known["checks"],
            "cash": known["cash"],
            "checks": known["checks"],
        }
        piles = {"accomplices": known["hand"], "annexes": known["annexes"], "corpses": known["corpses"]}
        return facts | {"buried": known["buried"], "free graves": known["space"]} | piles

    return {
        "round": view["round"],
        "first player": f"P{view['first_player']}",
        "peasants in the bistro": view["bistro"],
        "reshuffled": view["reshuffled"],
        **({"arriving": [view["arriving"]]} if view["arriving"] else {}),
        "rooms": [room(number, known) for number, known in enumerate(view["rooms"])],
        "next guest": [view["next_guest"]] if view["next_guest"] else [],
        "entrance_size": view["entrance_size"],
        "exit_size": len(view["exit"]),
        "players": list(map(player, view["players"])),
    }


def _caption(guest: Mapping[str, Any]) -> str:
    at_once = f", which pays {guest['at_once']}F" if guest["at_once"] else ""
    return f"{guest['money']}F" + (f" · {guest['annex']}{at_once}" if guest["annex"] else "")


def _score_parts(table: Table, rules: Rules, vocabularies: Vocabularies, seat: Seat) -> ScoreParts:
    player = table.players[seat]
    return [(f"checks, {player.checks} of {CHECK}F", CHECK * int(player.checks)), ("cash", int(player.cash))]


LAYOUT = Layout(
    _arrange,
    faces={"Peasant": {"corner": 0, "text": "An accomplice from the bistro."}},
    corner="rank",
    caption=_caption,
    score_parts=_score_parts,
    moves={
        **{name: f"{name} the {{}}" for name in ("bribe", "kill", "bury", "dismiss")},
        **{f"{name} none": f"{name} nobody else" for name in ("bribe", "kill", "bury")},
        "dismiss none": "pay the rest",
        "pay none": "take the discount",
        "launder stop": "stop laundering",
        "build": "build the annex of the {}",
        "pay": "play the {}",
        "lodge": "give the guest {}",
        "room": "take the one in {}",
        "site": "use an annex of {}",
        "launder": "{} a check",
        "fine": "pay by {}",
        "serve": "give {} Room Service",
        "key": "take the key of {}",
        "target": "choose {}",
        "either": "do the {} thing",
    },
    details=("bribe", "build", "kill", "bury", "room", "site", "launder"),
    harms={
        ("caught", "seat"): "you are caught by the police",
        ("overflow", "seat"): "you lose francs to the cap",
    },
    gains={
        ("bury", "seat"): "you bury a corpse",
        ("kill", "seat"): "you kill a guest",
        ("build", "seat"): "you build an annex",
    },
)
