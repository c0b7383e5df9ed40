"""The language of the districts' and the characters' effects. `rules/triggers.py` sets them off."""

from citadels_sim.engine.components.seats import clockwise
from citadels_sim.engine.machine import Seat
from citadels_sim.engine.optional.effects import Effects
from citadels_sim.games.citadels.idle import why_never
from citadels_sim.games.citadels.options import MAX_COST, Rules
from citadels_sim.games.citadels.rules.city import update_score
from citadels_sim.games.citadels.rules.deck import draw as draw_cards
from citadels_sim.games.citadels.rules.player import move_gold
from citadels_sim.games.citadels.state import DRAFTING, Secret, State, Table
from citadels_sim.games.citadels.words import JAPANESE_CHARACTERS, Character, Colour, Move, Trigger
from citadels_sim.jit.bits import bit, count, only_if
from citadels_sim.jit.kernels import kernel

EFFECTS = Effects()
EFFECTS.cards("cards", "district")
EFFECTS.holders(Character, "character", JAPANESE_CHARACTERS)
EFFECTS.why_never = why_never

_MOST_EXTRA_BUILDS = 10  # in one turn, or each build could give another for ever
_ANY_TIME = ["gain", "pay", "lose", "draw", "steal", "score"]
_IN_TURN = [*_ANY_TIME, "builds"]
_TRIGGERS = {
    Trigger.TURN: ("At the start of your turn", None, _IN_TURN),
    Trigger.ACTION: ("Once in your turn, when you choose", None, _IN_TURN),
    Trigger.GATHER_GOLD: ("After you gather gold", None, _IN_TURN),
    Trigger.GATHER_CARDS: ("After you gather cards", None, _IN_TURN),
    Trigger.PRICE: ("When you pay for a district of another name", "district", ["discount"]),
    Trigger.BUILT: ("When you build this district", "district", _IN_TURN),
    Trigger.BUILD: ("After you build any later district", "district", _IN_TURN),
    Trigger.TURN_END: ("At the end of your turn", None, _ANY_TIME),
    Trigger.CROWN: ("Whenever the crown changes hands", None, _ANY_TIME),
    Trigger.KILLED: ("When you are killed", None, _ANY_TIME),
    Trigger.ROBBED: ("After you are robbed", None, _ANY_TIME),
    Trigger.DESTROYED: ("After a district of yours is destroyed", "district", _ANY_TIME),
    Trigger.END: ("At the end of the game", None, ["score"]),
}
for trigger in Trigger:
    EFFECTS.trigger(
        trigger.name.lower(),
        *_TRIGGERS[trigger],
        is_single=trigger == Trigger.ACTION,
        is_about_holder=trigger == Trigger.BUILT,
    )


@EFFECTS.step("gain {} gold")
def gain(state: State, rules: Rules, seat: Seat, gold: int) -> None:
    state.table.gold[seat] += gold


@kernel
def _can_pay(table: Table, rules: Rules, seat: Seat, gold: int) -> bool:
    return table.gold[seat] >= gold


@EFFECTS.step("pay {} gold if you can", is_possible=_can_pay)
def pay(state: State, rules: Rules, seat: Seat, gold: int) -> None:
    state.table.gold[seat] -= gold


@EFFECTS.step("lose up to {} gold")
def lose(state: State, rules: Rules, seat: Seat, gold: int) -> None:
    state.table.gold[seat] = max(state.table.gold[seat] - gold, 0)


@EFFECTS.step("draw {} card(s)")
def draw(state: State, rules: Rules, seat: Seat, cards: int) -> None:
    draw_cards(state, seat, cards)


@EFFECTS.step("take up to {} gold from the richest rival")
def steal(state: State, rules: Rules, seat: Seat, gold: int) -> None:
    """Of those who tie, it is the first clockwise."""
    purses, richest = state.table.gold, clockwise(rules, seat, 1)
    for place in range(2, rules.seats):
        if purses[clockwise(rules, seat, place)] > purses[richest]:
            richest = clockwise(rules, seat, place)
    move_gold(state.table, richest, seat, min(gold, purses[richest]))


@EFFECTS.step("score {} point(s)", low=-100, high=100)
def score(state: State, rules: Rules, seat: Seat, points: int) -> None:
    state.table.cities[seat].points += points
    update_score(state.table, rules, seat, True)


@EFFECTS.step("you may build {} more district(s) in this turn", high=_MOST_EXTRA_BUILDS)
def builds(state: State, rules: Rules, seat: Seat, districts: int) -> None:
    turn = state.table.turn
    districts = min(districts, _MOST_EXTRA_BUILDS - turn.extra_builds)
    if districts and not turn.is_held_up:
        turn.extra_builds += districts
        turn.builds_left += districts
        turn.unused |= only_if(turn.has_gathered, bit(Move.BUILD))


EFFECTS.amount("discount", "pay {} gold less", -MAX_COST, MAX_COST)

feature = EFFECTS.features.of_position


@feature
def yellow_districts(table: Table, secret: Secret, rules: Rules) -> int:
    """Yellow districts in your city, as printed."""
    return table.cities[table.seat].of_colour[Colour.YELLOW]


@feature
def blue_districts(table: Table, secret: Secret, rules: Rules) -> int:
    """Blue districts in your city, as printed."""
    return table.cities[table.seat].of_colour[Colour.BLUE]


@feature
def green_districts(table: Table, secret: Secret, rules: Rules) -> int:
    """Green districts in your city, as printed."""
    return table.cities[table.seat].of_colour[Colour.GREEN]


@feature
def red_districts(table: Table, secret: Secret, rules: Rules) -> int:
    """Red districts in your city, as printed."""
    return table.cities[table.seat].of_colour[Colour.RED]


@feature
def purple_districts(table: Table, secret: Secret, rules: Rules) -> int:
    """Purple districts in your city, as printed."""
    return table.cities[table.seat].of_colour[Colour.PURPLE]


@feature
def built_this_turn(table: Table, secret: Secret, rules: Rules) -> int:
    """Districts of different names that you have built in the turn that you are taking."""
    return only_if((table.called != DRAFTING) & (table.turn.seat == table.seat), count(table.turn.built))
