"""What one seat knows, in plain values and as an imagined state."""

from typing import Any

from citadels_sim.games.tower_of_doubt.options import CLUE_OF_LOOK, Rules
from citadels_sim.games.tower_of_doubt.rules import (
    clue_of_row,
    learn_value,
    rival_of,
    see_row,
    shuffle_towers,
    sight_at,
    value_of,
)
from citadels_sim.games.tower_of_doubt.state import (
    ALL_TOWERS,
    NO_TOWER,
    NO_VALUE,
    SEATS,
    SIDES,
    TOWERS,
    UNSEEN,
    Secret,
    State,
    Table,
)
from citadels_sim.kit import Stream, below, bit, clear, copy, entry, fresh_key, has, kernel, lowest, restart
from citadels_sim.kit.advanced import Vocabularies, places_of


def view(table: Table, secret: Secret, rules: Rules, vocabularies: Vocabularies) -> dict[str, Any]:
    names, now, seats = vocabularies["tower"].names, table.now, range(SEATS)

    def markers(tower: int) -> list[int]:
        bottom = [seat for seat in seats if has(now.claimed[seat], tower)]
        return bottom + [seat for seat in seats if has(now.owned[seat] & now.full, tower)]

    sights = [int(secret.sight[tower]) for tower in range(TOWERS)]
    return {
        "round": int(table.round_number),
        "starter": int(table.starter),
        "chips": [int(table.scores[seat]) for seat in seats],
        "looked": [names.get(now.looked[seat]) for seat in seats],
        "markers": [markers(tower) for tower in range(TOWERS)],
        "moves": [names[now.moves[number]] for number in range(now.move_count)],
        "diamonds": [None if sight == UNSEEN else sight for sight in sights],
        "value_seen": None if secret.value_seen == NO_VALUE else int(secret.value_seen),
    }


# Draw a whole state from what one seat knows.


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    while not _try_towers(out, table, secret, stream):
        pass
    rival = rival_of(table.seat)
    see_row(out, rival, table.now.vanished)
    if table.now.looked[rival] != NO_TOWER:
        learn_value(out.secrets[rival], table.now.looked[rival], value_of(out, table.now.looked[rival]))
    restart(out.rng, fresh_key(stream))


@kernel
def _try_towers(out: State, table: Table, secret: Secret, stream: Stream) -> bool:
    """Shuffle, and move each tower to a place that shows what it does. Returns whether all of it fits.

    Every set of turns that fits at all fits in the same number of orders, so no row is favoured.
    """
    shuffle_towers(out, stream)
    if clue_of_row(out, table.seat, table.now.vanished) != secret.clue % CLUE_OF_LOOK:
        return False
    free, row = ALL_TOWERS, 0  # `row` holds the faces of each place in turn
    for tower in range(TOWERS):
        places = free & places_of(secret.sight, sight_at(out, table.seat, table.now.vanished, tower))
        free &= ~bit(lowest(places))
        row |= out.faces[tower] << SIDES * lowest(places)
    for place in range(TOWERS):
        out.faces[place] = row >> SIDES * place & below(SIDES)
    looked = table.now.looked[table.seat]
    return looked == NO_TOWER or value_of(out, looked) == secret.value_seen
