"""What one seat knows, in plain values and as an imagined state."""

from collections.abc import Mapping
from typing import Any

from citadels_sim.games.gold_fortress.options import CardList, Rules
from citadels_sim.games.gold_fortress.rules import shuffle_decks
from citadels_sim.games.gold_fortress.state import PLAYER, Offering, Secret, State, Table
from citadels_sim.games.gold_fortress.words import Decision
from citadels_sim.kit import Pile, Stream, clear, copy, entry, fresh_key, kernel
from citadels_sim.kit.advanced import Vocabularies, card_names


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


# Draw a whole state that agrees with all that the player knows, and knows nothing more.


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    spirits, treasures = out.table.sanctum, out.table.tasks  # borrowed, to count all that is face up
    for column in range(rules.columns):
        for place in range(table.stand.height[column]):
            spirits.copies[table.stand.cards[column][place + 1]] += 1
    for number in range(table.gained):
        offering = table.altar[number]
        treasures.copies[offering.treasure] += 1
        for place in range(offering.paid):
            spirits.copies[offering.cards[place]] += 1
    _gather_unseen(out.mana_deck, rules.spirits, spirits)
    _gather_unseen(out.treasure_deck, rules.treasures, treasures)
    copy(out.table, table)
    copy(out.secrets[PLAYER], secret)
    shuffle_decks(out, fresh_key(stream))


@kernel
def _gather_unseen(deck: Any, listed: CardList, seen: Pile) -> None:
    unseen = 0
    for place in range(listed.cards):
        card = listed.deck[place]
        if seen.copies[card] > 0:
            seen.copies[card] -= 1
        else:
            deck[unseen] = card
            unseen += 1
