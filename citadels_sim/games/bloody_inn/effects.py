"""The language of the annexes' effects. `holdings.py` sets them off."""

from typing import Any

from citadels_sim.games.bloody_inn.holdings import add_cash, count_of_colour
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import MAX_RANK, Colour, Decision, Secret, State, Table, Trigger
from citadels_sim.kit import Effects, count, kernel
from citadels_sim.kit.advanced import Seat, places_of

EFFECTS = Effects()
EFFECTS.cards("cards", "card")

EFFECTS.amount("discount", "you need {} accomplice(s) fewer", -MAX_RANK, MAX_RANK)
EFFECTS.questions(Decision.TARGET, Decision.EITHER)

_ANY_TIME = ["gain", "pay", "lose", "bank"]
_OWN_DEED: dict[str, Any] = {"subject": "card", "steps": [*_ANY_TIME, "discount"], "may_ask": True}
_RIVALS_DEED: dict[str, Any] = {"subject": "card", "may_ask": True, "has_rival": True}
_TRIGGERS: dict[Trigger, tuple[str, dict[str, Any]]] = {
    Trigger.BUILT: (
        "When you build this annex",
        {"subject": "card", "is_about_holder": True, "may_ask": True},
    ),
    Trigger.BUILD: ("After you build any later annex", _OWN_DEED),
    Trigger.BRIBE: ("For each guest whom you bribe", _OWN_DEED),
    Trigger.KILL: ("For each guest or peasant whom you kill", _OWN_DEED),
    Trigger.BURY: ("For each corpse that you bury", _OWN_DEED),
    Trigger.MORNING: ("Each morning, after the rent", {}),
    Trigger.END: ("At the end of the game", {}),
    Trigger.ARRIVE: ("When a guest arrives in any room", {"subject": "card"}),
    Trigger.LODGE: ("When a guest arrives in a room of yours", {"subject": "card"}),
    Trigger.POLICE: ("When the police look round", {}),
    Trigger.RIVAL_BUILD: ("After a rival builds an annex", _RIVALS_DEED),
    Trigger.RIVAL_BRIBE: ("For each guest whom a rival bribes", _RIVALS_DEED),
    Trigger.RIVAL_KILL: ("For each guest or peasant whom a rival kills", _RIVALS_DEED),
    Trigger.RIVAL_BURY: ("For each corpse that a rival buries", _RIVALS_DEED),
}
for trigger in Trigger:
    EFFECTS.trigger(trigger.name.lower(), _TRIGGERS[trigger][0], **_TRIGGERS[trigger][1])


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


@EFFECTS.step("they pay you up to {}F in cash", high=200)
def they_pay(state: State, rules: Rules, seat: Seat, rival: Seat, francs: int) -> None:
    francs = min(francs, state.table.players[rival].cash)
    state.table.players[rival].cash -= francs
    add_cash(state, rules, seat, francs)


EFFECTS.wording = {
    "players": "the number of players",
    "round_number": "the number of the round",
    "checks": "the number of your checks",
    "corpses": "the number of your unburied corpses",
    "annexes": "the number of your annexes",
    "headroom": "the cash that you can earn below the cap",
    "lead": "your lead over the richest rival",
    "has_annex": "it has an annex|it has no annex",
    "can_bury": "you can bury|you cannot bury",
    "quick": "you could kill and bury it tonight",
    "slow": "you could kill it unseen and bury it tomorrow",
    "prey": "it is the best that you could safely kill and bury",
    **{
        f"{each}_annexes": f"the number of your {each} annexes" for each in ("blue", "red", "purple", "green")
    },
}
feature = EFFECTS.features.of_position


@feature
def rooms(table: Table, secret: Secret, rules: Rules) -> int:
    """Rooms of which you have the key."""
    return count(table.players[table.seat].rooms)


@feature
def occupied_rooms(table: Table, secret: Secret, rules: Rules) -> int:
    """Guests in your rooms."""
    return count(table.players[table.seat].rooms & ~table.vacant_rooms)


@feature
def served_rooms(table: Table, secret: Secret, rules: Rules) -> int:
    """Rooms that have your Room Service."""
    return count(places_of(table.served_by, table.seat))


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
