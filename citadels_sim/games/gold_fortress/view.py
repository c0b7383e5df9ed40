"""What the player knows, in plain values."""

from collections.abc import Mapping
from typing import Any

from citadels_sim.engine.components.piles import card_names
from citadels_sim.engine.game import Vocabularies
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.state import Offering, Secret, Table
from citadels_sim.games.gold_fortress.words import Decision


def view(table: Table, secret: Secret, rules: Rules, vocabularies: Vocabularies) -> dict[str, Any]:
    spirits, treasures = vocabularies["spirit"].names, vocabularies["treasure"].names
    chosen_from: dict[int, Mapping[int, str]] = {Decision.COLUMN: spirits, Decision.PAY: treasures}

    def column(number: int) -> list[str]:
        return [spirits[table.stand.cards[number][place + 1]] for place in range(table.stand.height[number])]

    def entry(offering: Offering) -> dict[str, Any]:
        paid = [spirits[offering.cards[place]] for place in range(offering.paid)]
        return {"treasure": treasures[offering.treasure], "cards": paid}

    return {
        "turn": int(table.turns) + 1,
        "mana_deck_size": int(table.mana_left),
        "treasure_deck_size": int(table.treasures_left),
        "sanctum": card_names(table.sanctum, spirits),
        "tasks": card_names(table.tasks, treasures),
        "columns": [column(number) for number in range(rules.columns)],
        "altar": [entry(table.altar[number]) for number in range(table.gained)],
        "just_revealed": bool(table.just_revealed),
        "chosen": chosen_from.get(table.decision, {}).get(table.chosen),
    }
