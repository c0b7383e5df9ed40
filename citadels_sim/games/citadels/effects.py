"""The language of effects in Citadels, and the changes that cannot act."""

from collections.abc import Sequence
from typing import Any

from citadels_sim.games.citadels.cards import CHARACTER_COLUMNS
from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import MAX_COST, Rules
from citadels_sim.games.citadels.rules.city import update_score
from citadels_sim.games.citadels.rules.player import draw as draw_cards
from citadels_sim.games.citadels.rules.player import (
    move_gold,
    put_under,
    random_card,
    remove_from_hand,
    see_deck,
    see_hand,
    shuffle_deck,
    take_card,
    take_from_deck,
    take_from_seen_hand,
)
from citadels_sim.games.citadels.state import DRAFTING, Decision, Secret, State, Table
from citadels_sim.games.citadels.words import (
    JAPANESE_CHARACTERS,
    Amount,
    Character,
    Colour,
    District,
    Move,
    Power,
    Rank,
    Trigger,
)
from citadels_sim.kit import Effects, bit, count, has, kernel, lowest, note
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


def why_never(rules: Rules, kind: str, holder: Mask, name: str, steps: Sequence[str]) -> str:
    trigger = Trigger[name.upper()]
    harms = [Trigger[each.upper()] for each in steps] if trigger == Trigger.IMMUNE else [trigger]
    for harm, character in ((Trigger.KILLED, Character.ASSASSIN), (Trigger.ROBBED, Character.THIEF)):
        if harms == [harm] and not has(rules.in_cast, character):
            return f"the {word(character)} is not in this game"
    can_destroy = has(rules.in_cast, Character.WARLORD) or _has_power(rules, Power.ARMORY)
    if trigger == Trigger.DESTROYED and not can_destroy:
        return "neither the warlord nor an Armory is in this game"
    if "gather" in steps and rules.killed_gathers:
        return "every victim gathers under these rules"
    if kind == "district":
        return "a Secret Vault is never built" if holder & int(rules.with_power[Power.SECRET_VAULT]) else ""
    return _why_never_for(rules, lowest(holder), harms[0]) if len(harms) == 1 else ""


def _why_never_for(rules: Rules, rank: int, trigger: Trigger) -> str:
    if trigger == Trigger.BUILT:
        return "a character is never built. For a district that it builds, the trigger is `build`"
    if trigger == Trigger.ALWAYS:
        return "only a district can set the size of a city"
    if (trigger == Trigger.KILLED and rank == Rank.ONE) or (trigger == Trigger.ROBBED and rank <= Rank.TWO):
        return f"a character of rank {rank + 1} cannot be {word(trigger)}"
    if rules.character[rank] == Character.WITCH and trigger <= Trigger.TURN_END:
        return "the witch only gathers, and then plays as her victim"
    return ""


# The language of the districts' and the characters' effects. `rules/triggers.py` sets them off.


EFFECTS = Effects()
EFFECTS.cards("cards", "district")
EFFECTS.holders(Character, "character", JAPANESE_CHARACTERS, CHARACTER_COLUMNS)
EFFECTS.why_never = why_never

_AMOUNTS: dict[Amount, tuple[Any, ...]] = {
    Amount.DISCOUNT: ("pay {} gold less", -MAX_COST, MAX_COST),
    Amount.KEEP: ("keep {} gold from the Thief", 0, 999),
    Amount.GATHER: ("you still gather gold or cards",),
    Amount.COMPLETE: ("a city of any player is complete with {} district(s)", 1, 30),
    Amount.KILLED: ("the Assassin cannot kill you",),
    Amount.ROBBED: ("the Thief cannot rob you",),
    Amount.DESTROYED: ("rank 8 can neither destroy nor take your districts",),
}
for amount in Amount:
    EFFECTS.amount(word(amount), *_AMOUNTS[amount])
EFFECTS.questions(Decision.TARGET, Decision.EITHER)

_MOST_SEARCHED = 5
_MOST_EXTRA_BUILDS = 10  # in one turn, or each build could give another for ever
_ANY_TIME = ["gain", "pay", "lose", "draw", "steal", "score", "discard", "look", "take"]
_ASKING = [*_ANY_TIME, "pick", "search", "guess"]
_OWN_TURN: dict[str, Any] = {"steps": [*_ASKING, "builds"], "may_ask": True}
_RIVALS_TURN: dict[str, Any] = {"steps": _ASKING, "may_ask": True, "has_rival": True}
_TRIGGERS: dict[Trigger, tuple[str, dict[str, Any]]] = {
    Trigger.TURN: ("At the start of your turn", _OWN_TURN),
    Trigger.ACTION: ("Once in your turn, when you choose", _OWN_TURN | {"is_single": True}),
    Trigger.GATHER_GOLD: ("After you gather gold", _OWN_TURN),
    Trigger.GATHER_CARDS: ("After you gather cards", _OWN_TURN),
    Trigger.PRICE: (
        "When you pay for a district of another name",
        {"subject": "district", "steps": ["discount"]},
    ),
    Trigger.BUILT: (
        "When you build this district",
        _OWN_TURN | {"subject": "district", "is_about_holder": True},
    ),
    Trigger.BUILD: ("After you build any later district", _OWN_TURN | {"subject": "district"}),
    Trigger.TURN_END: ("At the end of your turn", {"steps": _ASKING, "may_ask": True}),
    Trigger.CROWN: ("Whenever the crown changes hands", {"steps": _ANY_TIME}),
    Trigger.KILLED: ("When you are killed", {"steps": [*_ANY_TIME, "gather"], "has_rival": True}),
    Trigger.ROBBED: ("After you are robbed", {"steps": [*_ANY_TIME, "keep"], "has_rival": True}),
    Trigger.DESTROYED: (
        "After a district of yours is destroyed",
        {"subject": "district", "steps": _ANY_TIME, "has_rival": True},
    ),
    Trigger.END: ("At the end of the game", {"steps": ["score"]}),
    Trigger.RIVAL_TURN: ("At the start of a rival's turn", _RIVALS_TURN | {"subject": "character"}),
    Trigger.RIVAL_GATHER_GOLD: ("After a rival gathers gold", _RIVALS_TURN),
    Trigger.RIVAL_GATHER_CARDS: ("After a rival gathers cards", _RIVALS_TURN),
    Trigger.RIVAL_BUILD: ("After a rival builds a district", _RIVALS_TURN | {"subject": "district"}),
    Trigger.IMMUNE: ("While you have this", {"steps": ["killed", "robbed", "destroyed"]}),
    Trigger.ALWAYS: ("While this district stands", {"steps": ["complete"], "is_single": True}),
}
for trigger in Trigger:
    EFFECTS.trigger(trigger.name.lower(), _TRIGGERS[trigger][0], **_TRIGGERS[trigger][1])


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


@kernel
def _holds_cards(table: Table, rules: Rules, seat: Seat, cards: int) -> bool:
    return table.hand_size[seat] >= cards


@kernel
def _own_cards(state: State, rules: Rules, seat: Seat) -> Mask:
    return state.secrets[seat].hand.kinds


@EFFECTS.step(
    "discard {} card(s) of your choice if you can",
    is_possible=_holds_cards,
    asks=Decision.DISCARD,
    options=_own_cards,
)
def discard(state: State, rules: Rules, seat: Seat, district: District) -> bool:
    remove_from_hand(state, seat, district)
    put_under(state, district)
    return True


@kernel
def _has_a_deck(table: Table, rules: Rules, seat: Seat, cards: int) -> bool:
    return table.deck_size > 0


@kernel
def _cards_in_deck(state: State, rules: Rules, seat: Seat) -> Mask:
    see_deck(state, seat)
    return state.secrets[seat].searched.kinds


@EFFECTS.step(
    "search the deck for {} card(s), and shuffle it",
    high=_MOST_SEARCHED,
    is_possible=_has_a_deck,
    asks=Decision.FETCH,
    options=_cards_in_deck,
)
def search(state: State, rules: Rules, seat: Seat, district: District) -> bool:
    take_from_deck(state, seat, district)
    shuffle_deck(state)
    see_deck(state, seat)
    return True


# Steps that are aimed at a rival, who may be the owner: a player can destroy their own district.


@EFFECTS.step("they pay you up to {} gold")
def they_pay(state: State, rules: Rules, seat: Seat, rival: Seat, gold: int) -> None:
    move_gold(state.table, rival, seat, min(gold, state.table.gold[rival]))


@EFFECTS.step("they discard {} card(s) at random")
def they_discard(state: State, rules: Rules, seat: Seat, rival: Seat, cards: int) -> None:
    for _ in range(min(cards, state.table.hand_size[rival])):
        discard(state, rules, rival, random_card(state, rival))


@kernel
def _is_another(table: Table, rules: Rules, rival: Seat, amount: int) -> bool:
    return rival != table.seat


@EFFECTS.step("look at their hand", 1, 1, _is_another)
def look(state: State, rules: Rules, seat: Seat, rival: Seat, amount: int) -> None:
    see_hand(state, seat, rival)


@EFFECTS.step("take {} card(s) at random from their hand", is_possible=_is_another)
def take(state: State, rules: Rules, seat: Seat, rival: Seat, cards: int) -> None:
    for _ in range(min(cards, state.table.hand_size[rival])):
        take_card(state, seat, rival, random_card(state, rival))


@kernel
def _their_cards(state: State, rules: Rules, seat: Seat, rival: Seat) -> Mask:
    see_hand(state, seat, rival)
    return state.secrets[rival].hand.kinds


@EFFECTS.step(
    "look at their hand and take {} card(s) of your choice", asks=Decision.PLUNDER, options=_their_cards
)
def pick(state: State, rules: Rules, seat: Seat, rival: Seat, district: District) -> bool:
    take_from_seen_hand(state, seat, rival, district)
    return True


@kernel
def _hides_a_character(table: Table, rules: Rules, rival: Seat, amount: int) -> bool:
    return count(table.shown[rival]) < rules.picks


@kernel
def _hidden_characters(state: State, rules: Rules, seat: Seat, rival: Seat) -> Mask:
    table = state.table
    return rules.all_ranks & ~table.face_up & ~table.revealed & ~table.unanswered


@EFFECTS.step(
    "guess a hidden character of theirs, and go on only if you are right",
    1,
    1,
    _hides_a_character,
    Decision.ACCUSE,
    _hidden_characters,
)
def guess(state: State, rules: Rules, seat: Seat, rival: Seat, rank: int) -> bool:
    is_right = has(state.secrets[rival].characters, rank)
    answers = state.table.guessed_right if is_right else state.table.guessed_wrong
    answers[rival] |= bit(rank)
    note(state, Event.ACCUSE, (seat, rival, rank, int(is_right)))
    return is_right


# What only effects read.


@EFFECTS.family("playing", "character", "you are playing the {}|you are not playing the {}")
def playing(table: Table, rules: Rules) -> Mask:
    """The character that has been called, if it is yours or you are the Witch who goes on in its place."""
    called = bit(max(table.called, 0)) & table.revealed
    is_in_its_place = (
        (table.called == table.bewitched) & (table.turn.seat == table.seat) & (not table.turn.is_held_up)
    )
    return called if is_in_its_place else called & table.shown[table.seat]


EFFECTS.wording = {
    "players": "the number of players",
    "round_number": "the number of the round",
    "draft_place": "the number of rivals who pick before you",
    "tax_pot": "the gold in the tax pot",
    "score": "your score",
    "to_go": "the number of districts that your city lacks",
    "rival_to_go": "the number that the largest rival city lacks",
    "lead": "your lead over the best rival",
    "owed": "the gold that you still owe",
    "leader_price": "the least that a Warlord would pay to hit a leading rival",
    "has_library": "you have a Library|you have no Library",
    "has_observatory": "you have an Observatory|you have no Observatory",
    "architect_threat": "a rival might finish as rank 7|no rival could finish as rank 7",
    "built_this_turn": "the number of districts that you have built in this turn",
    "rank": "its rank",
    "cost": "its cost",
    "value": "its value",
    "price": "what the Warlord pays for it",
    "has_a_power": "it has a power|it has no power",
    "new_colour": "it adds a colour to your city|it adds no colour to your city",
    "last_of_colour": "it is its city's last of a colour",
    "their_place": "their distance clockwise from you",
    "their_prize": "the most points that rank 8 could take from them",
}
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
