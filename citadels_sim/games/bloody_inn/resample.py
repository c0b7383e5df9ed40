"""A whole state, drawn from what the players know: only the entrance is to be guessed."""

from citadels_sim.engine.kernels import entry
from citadels_sim.engine.luck import Stream, fresh_key, shuffle
from citadels_sim.engine.memory import clear, copy
from citadels_sim.engine.piles import lay_out
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import Secret, State, Table


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    out.luck = fresh_key(stream)
    lay_out(table.unseen, out.entrance)
    shuffle(stream, out.entrance, table.unseen.cards)
    if table.entrance_size:
        out.entrance[table.entrance_size - 1] = table.next_guest  # any unseen from here up were removed
