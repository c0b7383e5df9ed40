"""What one seat knows, in plain values."""

from typing import Any

from citadels_sim.engine.bits import members
from citadels_sim.engine.game import Vocabularies
from citadels_sim.engine.machine import NOBODY
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import Pile, Secret, Table


def view(table: Table, secret: Secret, rules: Rules, vocabularies: Vocabularies) -> dict[str, Any]:
    characters, districts = vocabularies["character"], vocabularies["district"].names

    def cards(pile: Pile) -> list[str]:
        copies = pile.copies
        return [districts[district] for district in members(pile.kinds) for _ in range(copies[district])]

    def player(seat: int) -> dict[str, Any]:
        return {
            "gold": int(table.gold[seat]),
            "hand_size": int(table.hand_size[seat]),
            "city": cards(table.cities[seat].cards),
            "score": int(table.scores[seat]),
            "revealed": characters.listed(table.shown[seat]),
        }

    return {
        "round": int(table.round_number),
        "crown": int(table.crown),
        "first_picker": int(table.first_picker),
        "first_finisher": None if table.first_finisher == NOBODY else int(table.first_finisher),
        "deck_size": int(table.deck_size),
        "face_up": characters.listed(table.face_up),
        "unanswered": characters.listed(table.unanswered),
        "called": characters.names.get(table.called),
        "killed": characters.names.get(table.killed),
        "robbed": characters.names.get(table.robbed),
        "players": [player(seat) for seat in range(rules.seats)],
        "hand": cards(secret.hand),
        "drawn": [districts[secret.drawn[place]] for place in range(secret.drawn_count)],
        "characters": characters.listed(secret.characters),
        "set_aside": characters.listed(secret.set_aside),
        "offered": [characters.listed(secret.offered[pick]) for pick in range(secret.picks_begun)],
        "passed": [characters.listed(secret.passed[pick]) for pick in range(secret.picks_begun)],
    }
