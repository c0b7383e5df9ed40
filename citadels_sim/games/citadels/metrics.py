"""What is measured in each game."""

from citadels_sim.engine.machine import NOBODY
from citadels_sim.engine.metrics import WHOLE_WIN, Metrics, win_share
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.sets import ROLES
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import Character
from citadels_sim.inputs.names import normal
from citadels_sim.jit.bits import below, count, has, only_if
from citadels_sim.jit.memory import largest

_RANK_OF = tuple(int(ROLES[character].rank) for character in Character)

METRICS = Metrics(score_unit="points", score_margin=0.5)


@METRICS.mean("rounds", margin=0.25)
def rounds(state: State, rules: Rules) -> int:
    """The number of rounds."""
    return state.table.round_number


@METRICS.mean("points", margin=0.5)
def winning_score(state: State, rules: Rules) -> int:
    """The winning score: the highest, in an unfinished game too."""
    return largest(state.table.scores, below(rules.seats))


@METRICS.mean("points", margin=0.5)
def margin(state: State, rules: Rules) -> int:
    """The winning margin: the highest score less the next."""
    top, second = 0, 0
    for seat in range(rules.seats):
        second = max(second, min(top, state.table.scores[seat]))
        top = max(top, state.table.scores[seat])
    return top - second


@METRICS.rate()
def shared_win(state: State, rules: Rules) -> bool:
    """The share of games with more than one winner."""
    return count(state.table.winners) > 1


@METRICS.rate(scale=WHOLE_WIN)
def first_finisher_wins(state: State, rules: Rules) -> int:
    """The share of games won by the first to complete a city."""
    finisher = state.table.first_finisher
    return 0 if finisher == NOBODY else win_share(state, rules, finisher)


@METRICS.rate(scale=WHOLE_WIN)
def leader_wins(state: State, rules: Rules) -> tuple[int, int]:
    """The share of games won by the halfway leader: whoever led on score when a city first had half its
    districts, rounded up. Games with a tied lead are left out."""
    leader = state.tally.halfway_leader
    return (0, 0) if leader == NOBODY else (win_share(state, rules, leader), 1)


@METRICS.mean("districts", margin=0.1)
def destroyed(state: State, rules: Rules) -> int:
    """The number of districts destroyed."""
    return state.tally.destroyed


@METRICS.mean("turns", margin=0.1)
def turns_killed(state: State, rules: Rules) -> int:
    """The number of turns lost to the Assassin."""
    return state.tally.turns_killed


@METRICS.mean("gold", margin=0.5)
def gold_stolen(state: State, rules: Rules) -> int:
    """The gold that the Thief took from rivals."""
    return state.tally.gold_stolen


def _is_in_cast(rules: Rules, character: int) -> bool:
    return has(rules.in_cast, character)


@METRICS.rate(
    each={normal(character.name): character for character in ROLES}, applies=_is_in_cast, is_choice=True
)
def pick_rate(state: State, rules: Rules, character: int) -> tuple[int, int]:
    """The pick rate of the {title}: the share of rounds in which someone picked that character."""
    picks = state.tally.picks[_RANK_OF[character]]
    return only_if(has(rules.in_cast, character), picks), state.table.round_number - state.tally.rounds_before
