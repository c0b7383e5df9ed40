"""The language of effects in Citadels, and the changes that cannot act."""

from citadels_sim.games.citadels.options import MAX_COST, Rules
from citadels_sim.games.citadels.rules.city import update_score
from citadels_sim.games.citadels.rules.player import draw as draw_cards
from citadels_sim.games.citadels.rules.player import move_gold
from citadels_sim.games.citadels.state import DRAFTING, Secret, State, Table
from citadels_sim.games.citadels.words import (
    JAPANESE_CHARACTERS,
    ROLES,
    Character,
    Colour,
    Move,
    Power,
    Rank,
    Trigger,
)
from citadels_sim.kit import Effects, bit, count, has, kernel, lowest
from citadels_sim.kit.advanced import MAX_SEATS, Mask, Seat, clockwise, mask_of, only_if, word

_OF_CHARACTERS = {
    Character.ASSASSIN: ("killed_reveal", "killed_gathers"),
    Character.THIEF: ("thief_takes",),
    Character.MERCHANT: ("merchant_gold",),
    Character.ARCHITECT: ("architect_cards", "architect_builds"),
    Character.WARLORD: ("destroy_price", "destroy_discount"),
}
_OF_POWERS = {
    Power.HAUNTED_CITY: ("haunted_last_round",),
    Power.LABORATORY: ("laboratory_gold",),
    Power.LIBRARY: ("library_keeps",),
    Power.SMITHY: ("smithy_price", "smithy_cards"),
    Power.SECRET_VAULT: ("vaults_stack",),
}


def _has_power(rules: Rules, power: Power) -> bool:
    return bool(
        mask_of(int(rules.deck[place]) for place in range(rules.deck_size)) & int(rules.with_power[power])
    )


def idle_options(rules: Rules) -> dict[str, str]:
    idle: dict[str, str] = {}
    for character, options in _OF_CHARACTERS.items():
        if not has(rules.in_cast, character):
            idle |= dict.fromkeys(options, f"the {word(character)} is not in this game")
    for power, options in _OF_POWERS.items():
        if not _has_power(rules, power):
            idle |= dict.fromkeys(options, f"no card in the deck has the power {word(power)}")
    if rules.early_income and not rules.early_income & rules.in_cast:
        idle["early_income"] = "none of those characters is in this game"
    if not rules.face_up_cards:
        reason = f"no character is put face up with {rules.seats} players"
        idle |= dict.fromkeys(("king_face_up", "face_up_first"), reason)
    absent = [f"seat_{seat}_{what}" for seat in range(rules.seats, MAX_SEATS) for what in ("gold", "cards")]
    if rules.seats != 3:
        absent.append("three_need_nine")
    if rules.seats > 3:
        absent.append("small_table_extra")
    return idle | dict.fromkeys(absent, f"there are {rules.seats} players")


def why_never(rules: Rules, kind: str, holder: Mask, name: str) -> str:
    trigger = Trigger[name.upper()]
    for needing, character in ((Trigger.KILLED, Character.ASSASSIN), (Trigger.ROBBED, Character.THIEF)):
        if trigger == needing and not has(rules.in_cast, character):
            return f"the {word(character)} is not in this game"
    can_destroy = has(rules.in_cast, Character.WARLORD) or _has_power(rules, Power.ARMORY)
    if trigger == Trigger.DESTROYED and not can_destroy:
        return "neither the warlord nor an Armory is in this game"
    if kind == "district":
        return "a Secret Vault is never built" if holder & int(rules.with_power[Power.SECRET_VAULT]) else ""
    return _why_never_for(Character(int(rules.character[lowest(holder)])), trigger)


def _why_never_for(character: Character, trigger: Trigger) -> str:
    rank = ROLES[character].rank
    if trigger == Trigger.BUILT:
        return "a character is never built. For a district that it builds, the trigger is `build`"
    if (trigger == Trigger.KILLED and rank == Rank.ONE) or (trigger == Trigger.ROBBED and rank <= Rank.TWO):
        return f"the {word(character)} cannot be {word(trigger)}"
    if character == Character.WITCH and trigger <= Trigger.TURN_END:
        return "the witch only gathers, and then plays as her victim"
    return ""


# The language of the districts' and the characters' effects. `rules/city.py` sets them off.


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
