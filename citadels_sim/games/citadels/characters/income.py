"""Income: something for each district of the character's colour."""

from citadels_sim.games.citadels.characters.rank_5 import ask_abbot
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.rules.deck import draw
from citadels_sim.games.citadels.rules.player import gain_gold
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import Character, Next
from citadels_sim.jit.kernels import kernel
from citadels_sim.jit.memory import rarely


@kernel
def take_income(state: State) -> int:
    turn = state.table.turn
    if rarely(turn.character == Character.ABBOT):
        return ask_abbot(state)
    if rarely((turn.character == Character.PATRICIAN) | (turn.character == Character.CARDINAL)):
        draw(state, turn.seat, turn.income)
        return Next.MOVE
    return gain_gold(state, Event.INCOME, turn.seat, turn.income)
