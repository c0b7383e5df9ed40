"""This round's earlier choices, from which a player can infer who holds what.

They are each step of the draft, and then whom the Assassin and the Thief named. A position does not say what anyone
owned at the time, so gold, hands and cities stay as they are now.
"""

from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.early_ranks import ask_assassin, ask_thief
from citadels_sim.games.citadels.state import DRAFTING, Decision, State, Table
from citadels_sim.games.citadels.words import NO_CARD, NOT_NAMED, Rank
from citadels_sim.kit import ask, below, clear, copy, entry, has, kernel, lowest
from citadels_sim.kit.advanced import NO_MORE_CHOICES, Seat, clockwise, only_if


@entry
def recall(out: State, state: State, rules: Rules, number: int) -> int:
    now = state.table
    copy(out.table, now)
    if number < now.draft_step:
        return _step_of_draft(out, state, rules, number)
    later = number - now.draft_step + (now.killed == NOT_NAMED)
    if later == 0:
        _begin_turn(out, state, rules, now.shown_by[Rank.ONE], Rank.ONE)
        out.table.killed = NOT_NAMED
        ask_assassin(out, rules)
        return now.killed
    if later == 1 and now.robbed != NOT_NAMED:
        _begin_turn(out, state, rules, now.robber, Rank.TWO)
        ask_thief(out, rules)
        return now.robbed
    return NO_MORE_CHOICES


@kernel
def _go_back_to(table: Table, rules: Rules, called: int) -> None:
    table.called, table.crown, table.robbed, table.protected = called, table.first_picker, NOT_NAMED, 0
    table.revealed &= below(called + 1)
    table.unanswered &= below(called + 1)
    for seat in range(rules.seats):
        table.shown[seat] &= below(called + 1)


@kernel
def _begin_turn(out: State, state: State, rules: Rules, seat: Seat, rank: int) -> None:
    _go_back_to(out.table, rules, rank)
    copy(out.secrets[seat], state.secrets[seat])
    clear(out.table.turn)
    turn = out.table.turn
    turn.seat, turn.character, turn.site = seat, rules.character[rank], NO_CARD


@kernel
def _step_of_draft(out: State, state: State, rules: Rules, step: int) -> int:
    table, place = out.table, rules.draft_place[step]
    _go_back_to(table, rules, DRAFTING)
    table.draft_step, table.killed, table.bewitched, table.swapped = step, NOT_NAMED, NOT_NAMED, 0
    clear(table.warrants)
    clear(table.threats)
    seat, begun = clockwise(rules, table.first_picker, place), 0
    for earlier in range(step + 1):
        begun += (rules.draft_place[earlier] == place) & (not has(rules.set_aside_steps, earlier))

    secret, later = out.secrets[seat], state.secrets[seat]
    copy(secret, later)
    picks, offered = later.characters & ~later.got | later.gave, later.offered[begun - 1]
    gone = offered & ~later.passed[begun - 1]
    is_pick = not has(rules.set_aside_steps, step)
    pool = offered & ~only_if(not is_pick, gone & picks)
    secret.picks_begun, secret.gave, secret.got = begun, 0, 0
    secret.characters, secret.set_aside = picks & ~pool, later.set_aside & ~pool
    secret.passed[begun - 1] = pool
    if begun == 1:
        secret.offered[1] = secret.passed[1] = 0
    ask(out, seat, Decision.PICK if is_pick else Decision.SET_ASIDE, pool)
    return lowest(gone & (picks if is_pick else ~picks))
