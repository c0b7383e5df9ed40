"""What is measured at the end of a game, and while it is played."""

from citadels_sim.games.bloody_inn.holdings import join_hand, wealth
from citadels_sim.games.bloody_inn.options import Length, Rules
from citadels_sim.games.bloody_inn.rules import offer_actions
from citadels_sim.games.bloody_inn.state import Decision, Kind, State, Table
from citadels_sim.kit import Intervention, Metrics, Progress, below, bit, count, entry, kernel, lowest
from citadels_sim.kit.advanced import (
    Endings,
    Holding,
    Key,
    Mask,
    Seat,
    is_solo,
    largest,
    places_of,
    round_number,
)

METRICS = Metrics(score_unit="francs", score_margin=1)

_FIRST_GRADE, _TOP_GRADE, _GRADE_STEP = 110, 170, 20


@METRICS.mean_of_seat("corpses", margin=0.1)
def kills(state: State, rules: Rules, seat: Seat) -> int:
    """The number of kills: guests and peasants."""
    return state.tallies[seat].kills


@METRICS.mean_of_seat("corpses", margin=0.1)
def burials(state: State, rules: Rules, seat: Seat) -> int:
    """The number of burials: corpses that the player buried, under anybody's annex."""
    return state.tallies[seat].burials


@METRICS.mean_of_seat("annexes", margin=0.1)
def annexes(state: State, rules: Rules, seat: Seat) -> int:
    """The number of annexes built: the barn does not count."""
    return state.table.players[seat].annexes.cards


@METRICS.mean_of_seat("francs", margin=0.5)
def fines_paid(state: State, rules: Rules, seat: Seat) -> int:
    """The money paid in fines: to the gravedigger, a check being 10F."""
    return state.tallies[seat].fines_paid


@METRICS.mean_of_seat("francs", margin=0.5)
def lost_to_cap(state: State, rules: Rules, seat: Seat) -> int:
    """The money lost to the cap: the sum of the player's `overflow` events."""
    return state.tallies[seat].lost_to_cap


@METRICS.mean_of_seat("francs", margin=0.5)
def wages_paid(state: State, rules: Rules, seat: Seat) -> int:
    """The money paid in wages."""
    return state.tallies[seat].wages_paid


@METRICS.mean("rounds", margin=0.25)
def rounds(state: State, rules: Rules) -> int:
    """The number of rounds: those played, so not an evening with too few guests."""
    return state.table.round_number


@METRICS.mean("francs", margin=1)
def winning_score(state: State, rules: Rules) -> int:
    """The winning score: the highest. A lost solo game scores 0."""
    return largest(state.table.scores, below(rules.seats))


@METRICS.mean("francs", margin=1)
def margin(state: State, rules: Rules) -> tuple[int, int]:
    """The winning margin: the highest score less the next. Solo games are left out."""
    if is_solo(rules):
        return 0, 0
    scores, top = state.table.scores, winning_score(state, rules)
    others = below(rules.seats) & ~bit(lowest(places_of(scores, top)))
    return top - largest(scores, others), 1


@METRICS.rate()
def shared_win(state: State, rules: Rules) -> tuple[int, int]:
    """The share of games with more than one winner. Solo games are left out."""
    return (0, 0) if is_solo(rules) else (int(count(state.table.winners) > 1), 1)


@kernel
def _among_long_solo_games(rules: Rules, happened: bool) -> tuple[int, int]:
    return (int(happened), 1) if is_solo(rules) and rules.length == Length.LONG else (0, 0)


@METRICS.rate()
def graded(state: State, rules: Rules) -> tuple[int, int]:
    """The share of long solo games that reach a grade: 110F or more. Other games are left out."""
    return _among_long_solo_games(rules, state.table.scores[0] >= _FIRST_GRADE)


@METRICS.rate(each={str(least): least for least in range(_FIRST_GRADE, _TOP_GRADE + 1, _GRADE_STEP)})
def grade(state: State, rules: Rules, least: int) -> tuple[int, int]:
    """The share of long solo games at the {}F grade: from that score up to, but not reaching, any next
    grade. Other games are left out."""
    score = min(state.table.scores[0], _TOP_GRADE)
    return _among_long_solo_games(rules, least <= score < least + _GRADE_STEP)


# The measures of a game's length and leader, and the intervention that finds what a guest is worth.


@entry
def _give(state: State, rules: Rules, seat: Seat, card: Kind, key: Key) -> None:
    join_hand(state.table.players[seat], rules, card)
    if state.table.decision == Decision.ACTION:
        offer_actions(state, rules)


@kernel
def _wealth_of(table: Table, seat: Seat) -> int:
    return wealth(table.players[seat])


@kernel
def _built(table: Table, seat: Seat) -> Mask:
    return table.players[seat].annexes.kinds


@kernel
def _copies_built(state: State, rules: Rules, seat: Seat, card: int) -> int:
    return state.table.players[seat].annexes.copies[card]


@kernel
def _copies_in_hand(state: State, rules: Rules, seat: Seat, card: int) -> int:
    return state.table.players[seat].hand.copies[card]


@kernel
def _was_caught(state: State) -> int:
    return int(state.table.winners == 0)


HOLDINGS = {"inn": Holding("card", _copies_built), "accomplices": Holding("card", _copies_in_hand)}
ENDINGS = Endings(["the guests run out", "the police catch a lone innkeeper"], _was_caught)
PROGRESS = Progress("rounds", round_number, _wealth_of, lengths=range(128), scores=range(512))
INTERVENTION = Intervention(
    help="One player starts with an extra copy of the guest as an accomplice.",
    kind="card",
    cost_name="rank",
    give=_give,
    played=_built,
    played_help="its annex is built",
    can_be_played=lambda card: card["annex"] is not None,
)
