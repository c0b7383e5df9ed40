"""What is measured at the end of a game, and while it is played."""

from citadels_sim.games.citadels.cards import powers_of
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.player import add_to_hand, random_card, remove_from_hand
from citadels_sim.games.citadels.state import Decision, State, Table
from citadels_sim.games.citadels.words import NEW_CHARACTER, RANKS, ROLES, Character, District, Power
from citadels_sim.kit import (
    Intervention,
    Metrics,
    Progress,
    below,
    count,
    draw_below,
    entry,
    has,
    kernel,
    restart,
)
from citadels_sim.kit.advanced import (
    EFFECT,
    NOBODY,
    WHOLE_WIN,
    Draft,
    Endings,
    Holding,
    InputError,
    Key,
    Mask,
    Seat,
    largest,
    normal,
    only_if,
    places_after,
    round_number,
    score_so_far,
    win_share,
)

_RANK_OF = (*(int(ROLES[character].rank) for character in Character), *range(RANKS))
_CHARACTERS = {normal(each.name): int(each) for each in ROLES} | {
    f"new_rank_{rank + 1}": NEW_CHARACTER + rank for rank in range(RANKS)
}

METRICS = Metrics(score_unit="points", score_margin=0.5)
METRICS.titles = lambda words: {
    f"New Rank {rank + 1}": name for rank, name in words["character"].names.items()
}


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


@METRICS.rate(each=_CHARACTERS, applies=_is_in_cast, is_choice=True)
def pick_rate(state: State, rules: Rules, character: int) -> tuple[int, int]:
    """The pick rate of the {title}: the share of rounds in which someone picked that character."""
    picks = state.tally.picks[_RANK_OF[character]]
    return only_if(has(rules.in_cast, character), picks), state.table.round_number - state.tally.rounds_before


# The measures of a game's length and leader, and the intervention that finds what a district is worth.


@entry
def _give(state: State, rules: Rules, seat: Seat, district: District, key: Key) -> None:
    """Swap a random card of the hand with a random copy of the district, wherever that lies."""
    table, copies = state.table, 0
    for place in range(rules.deck_size):
        copies += rules.deck[place] == district
    restart(state.stream, key)
    own = random_card(state, seat)
    copy = draw_below(state.stream, copies)
    for holder in range(rules.seats):
        if 0 <= copy < state.secrets[holder].hand.copies[district]:
            add_to_hand(state, holder, own)
            remove_from_hand(state, holder, district)
            copy = -1
        copy -= state.secrets[holder].hand.copies[district]
    for place in range(state.deck_top, state.deck_top + table.deck_size):
        if state.deck[place] == district:
            state.deck[place] = own if copy == 0 else district
            copy -= 1
    add_to_hand(state, seat, district)
    remove_from_hand(state, seat, own)


def _check_hands(rules: Rules) -> None:
    if rules.starting_cards == 0:
        raise InputError(
            "a card is weighed by swapping it into a starting hand, so starting_cards cannot be 0."
        )


@kernel
def _in_city(table: Table, seat: Seat) -> Mask:
    return table.cities[seat].cards.kinds


@kernel
def _place_in_draft(table: Table, rules: Rules) -> int:
    return places_after(rules, table.first_picker, table.seat)


@kernel
def _copies_in_city(state: State, rules: Rules, seat: Seat, district: int) -> int:
    return state.table.cities[seat].cards.copies[district]


HOLDINGS = {"city": Holding("district", _copies_in_city)}
ENDINGS = Endings(["a city is complete"])
PROGRESS = Progress("rounds", round_number, score_so_far, lengths=range(128), scores=range(512))
INTERVENTION = Intervention(
    help="A copy of the district takes the place of a random card in one player's starting hand.",
    kind="district",
    give=_give,
    played=_in_city,
    played_help="it is in the city at the end",
    draft=Draft(Decision.PICK, _place_in_draft),
    points_column="value",
    is_plain=lambda card: card["power"] == "none" and card["value"] is None and not card.get(EFFECT),
    plain_cells={"power": "none", "value": None, EFFECT: None},
    can_be_played=lambda card: Power.SECRET_VAULT not in powers_of(card),
    check=_check_hands,
)
