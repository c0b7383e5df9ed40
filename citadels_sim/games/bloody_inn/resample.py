"""A whole state, drawn from what the players know: only the entrance is to be guessed."""

from citadels_sim.engine.components.piles import lay_out
from citadels_sim.engine.rng import Stream, fresh_key, shuffle
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import Secret, State, Table
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.memory import clear, copy


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    out.key = fresh_key(stream)
    lay_out(table.unseen, out.entrance)
    shuffle(stream, out.entrance, table.unseen.cards)
    if table.entrance_size:
        out.entrance[table.entrance_size - 1] = table.next_guest  # any unseen from here up were removed
