"""The language of the annexes' effects. `rules/triggers.py` sets them off."""

from citadels_sim.games.bloody_inn.holdings import add_cash, count_of_colour
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import Colour, Secret, State, Table, Trigger
from citadels_sim.kit import Effects, kernel
from citadels_sim.kit.advanced import Seat

EFFECTS = Effects()
EFFECTS.cards("cards", "card")

_TRIGGERS = {
    Trigger.BUILT: ("When you build this annex", "card"),
    Trigger.BUILD: ("After you build any later annex", "card"),
    Trigger.BRIBE: ("For each guest whom you bribe", "card"),
    Trigger.KILL: ("For each guest or peasant whom you kill", "card"),
    Trigger.BURY: ("For each corpse that you bury", "card"),
    Trigger.MORNING: ("Each morning, after the rent", None),
    Trigger.END: ("At the end of the game", None),
}
for trigger in Trigger:
    EFFECTS.trigger(trigger.name.lower(), *_TRIGGERS[trigger], is_about_holder=trigger == Trigger.BUILT)


@EFFECTS.step("gain {}F", high=200)
def gain(state: State, rules: Rules, seat: Seat, francs: int) -> None:
    add_cash(state, rules, seat, francs)


@kernel
def _can_pay(table: Table, rules: Rules, seat: Seat, francs: int) -> bool:
    return table.players[seat].cash >= francs


@EFFECTS.step("pay {}F in cash if you can", high=200, is_possible=_can_pay)
def pay(state: State, rules: Rules, seat: Seat, francs: int) -> None:
    state.table.players[seat].cash -= francs


@EFFECTS.step("lose up to {}F in cash", high=200)
def lose(state: State, rules: Rules, seat: Seat, francs: int) -> None:
    player = state.table.players[seat]
    player.cash = max(player.cash - francs, 0)


@EFFECTS.step("take {} check(s)", high=10)
def bank(state: State, rules: Rules, seat: Seat, checks: int) -> None:
    state.table.players[seat].checks += checks


feature = EFFECTS.features.of_position


@feature
def annexes(table: Table, secret: Secret, rules: Rules) -> int:
    """Annexes that you have built."""
    return table.players[table.seat].annexes.cards


@feature
def buried(table: Table, secret: Secret, rules: Rules) -> int:
    """Corpses under your annexes."""
    return table.players[table.seat].buried


@feature
def blue_annexes(table: Table, secret: Secret, rules: Rules) -> int:
    """Your blue annexes."""
    return count_of_colour(table.players[table.seat].annexes, rules, Colour.BLUE)


@feature
def red_annexes(table: Table, secret: Secret, rules: Rules) -> int:
    """Your red annexes."""
    return count_of_colour(table.players[table.seat].annexes, rules, Colour.RED)


@feature
def purple_annexes(table: Table, secret: Secret, rules: Rules) -> int:
    """Your purple annexes."""
    return count_of_colour(table.players[table.seat].annexes, rules, Colour.PURPLE)


@feature
def green_annexes(table: Table, secret: Secret, rules: Rules) -> int:
    """Your green annexes."""
    return count_of_colour(table.players[table.seat].annexes, rules, Colour.GREEN)


@feature
def blue_exits(table: Table, secret: Secret, rules: Rules) -> int:
    """Blue guests in the exit stack."""
    return count_of_colour(table.exit_stack, rules, Colour.BLUE)


@feature
def red_exits(table: Table, secret: Secret, rules: Rules) -> int:
    """Red guests in the exit stack."""
    return count_of_colour(table.exit_stack, rules, Colour.RED)


@feature
def purple_exits(table: Table, secret: Secret, rules: Rules) -> int:
    """Purple guests in the exit stack."""
    return count_of_colour(table.exit_stack, rules, Colour.PURPLE)


@feature
def green_exits(table: Table, secret: Secret, rules: Rules) -> int:
    """Green guests in the exit stack."""
    return count_of_colour(table.exit_stack, rules, Colour.GREEN)
