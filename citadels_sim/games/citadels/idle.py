"""The options and triggers that cannot act, for want of a character, a card or a seat."""

from citadels_sim.engine.machine import MAX_SEATS
from citadels_sim.engine.vocabulary import word
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.sets import ROLES
from citadels_sim.games.citadels.words import Character, Power, Rank, Trigger
from citadels_sim.jit.bits import Mask, has, lowest, mask_of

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
