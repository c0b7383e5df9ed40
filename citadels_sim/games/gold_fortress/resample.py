"""Draw a whole state that agrees with all that the player knows, and knows nothing more."""

from typing import Any

from citadels_sim.engine.components.piles import Pile
from citadels_sim.engine.rng import Stream, fresh_key
from citadels_sim.games.gold_fortress.options import CardList, Rules
from citadels_sim.games.gold_fortress.rules.places import shuffle_decks
from citadels_sim.games.gold_fortress.state import PLAYER, Secret, State, Table
from citadels_sim.jit.kernels import entry, kernel
from citadels_sim.jit.memory import clear, copy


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
