"""The Assassin, the Witch and the Magistrate."""

from citadels_sim.engine.events import note
from citadels_sim.engine.machine import Seat
from citadels_sim.games.citadels.decisions import Decision
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import names_taken
from citadels_sim.games.citadels.rules.player import ask_player, note_end_of_turn
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import Next, Rank
from citadels_sim.jit.bits import Mask, bit, count, has
from citadels_sim.jit.kernels import kernel


@kernel
def _later_ranks(rules: Rules) -> Mask:
    return rules.all_ranks & ~bit(Rank.ONE)


# Assassin


@kernel
def ask_assassin(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.KILL, _later_ranks(rules))


@kernel
def kill(state: State, rank: int) -> int:
    state.table.killed = rank
    note(state, Event.KILL, (state.table.turn.seat, rank))
    return Next.MOVE


# Witch, whose turn stops after gathering, and goes on in place of her victim's


@kernel
def ask_witch(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.BEWITCH, _later_ranks(rules))


@kernel
def bewitch(state: State, rank: int) -> int:
    state.table.bewitched = rank
    state.table.held_up |= bit(rank)
    note(state, Event.BEWITCH, (state.table.turn.seat, rank))
    return Next.CALL


@kernel
def resume_as_victim(state: State) -> int:
    """The victim has gathered."""
    table = state.table
    note_end_of_turn(state)
    table.turn.seat = table.shown_by[Rank.ONE]
    note(state, Event.RESUME, (table.turn.seat, table.called))
    return Next.RELEASE


# Magistrate

WARRANTS = 3


@kernel
def ask_magistrate(state: State, rules: Rules) -> int:
    """The real one is chosen last, so that the order of placing gives nothing away."""
    placed = state.table.warrants.on
    if count(placed) < WARRANTS:
        return ask_player(state, Decision.WARRANT, _later_ranks(rules) & ~placed)
    return ask_player(state, Decision.SIGN, placed)


@kernel
def place_warrant(state: State, rules: Rules, rank: int) -> int:
    state.table.warrants.on |= bit(rank)
    note(state, Event.WARRANT, (state.table.turn.seat, rank))
    return ask_magistrate(state, rules)


@kernel
def sign_warrant(state: State, rank: int) -> int:
    seat, warrants = state.table.turn.seat, state.table.warrants
    warrants.placer, warrants.suspects = seat, warrants.on
    state.secrets[seat].real_warrant = bit(rank)
    note(state, Event.SIGN, (seat, rank))
    return Next.MOVE


@kernel
def may_confiscate(state: State, rules: Rules) -> bool:
    """Of the district that is being paid for."""
    table, turn, magistrate = state.table, state.table.turn, state.table.warrants.placer
    if turn.has_paid or magistrate == turn.seat:
        return False
    is_real = has(state.secrets[magistrate].real_warrant, table.called)
    return is_real and not has(names_taken(table.cities[magistrate], rules), turn.site)


@kernel
def confiscate(state: State) -> Seat:
    """Returns the district's new owner. The builder has not parted with any gold."""
    table, warrants = state.table, state.table.warrants
    warrants.suspects = bit(table.called)
    note(state, Event.CONFISCATE, (warrants.placer, table.turn.seat, table.turn.site))
    return warrants.placer
