"""Features of a character, with the draft's deductions."""

from citadels_sim.engine.bits import Mask, count, has
from citadels_sim.engine.features import Sheet
from citadels_sim.engine.kernels import kernel
from citadels_sim.engine.memory import largest
from citadels_sim.games.citadels.deductions import chance_held, tabulate_chances
from citadels_sim.games.citadels.features.common import FEATURES, leading_rivals, nearest_rivals, rivals
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import income_of
from citadels_sim.games.citadels.state import Secret, Table
from citadels_sim.games.citadels.words import CHARACTERS, Character

feature = FEATURES.of("character")


@kernel
def _tabulate_average(table: Table, secret: Secret, rules: Rules, seats: Mask, sheet: Sheet) -> None:
    tabulate_chances(table, secret, rules, seats, False, sheet)
    for character in range(CHARACTERS):
        sheet.of[character] /= count(seats)


@feature
def rank(table: Table, secret: Secret, rules: Rules, character: int) -> int:
    """Its place in the order of calls, from 1."""
    return character + 1


@feature
def earns(table: Table, secret: Secret, rules: Rules, character: int) -> int:
    """The income that it would bring you."""
    return income_of(table, rules, table.seat, character)


@feature
def rival_earns(table: Table, secret: Secret, rules: Rules, character: int) -> int:
    """The most income that it would bring any rival."""
    return largest(table.income[rules.income_colour[character]], rivals(table, rules))


@feature
def mine(table: Table, secret: Secret, rules: Rules, character: int) -> bool:
    """You hold it."""
    return has(secret.characters, character)


@feature
def held_chance(table: Table, secret: Secret, rules: Rules, sheet: Sheet) -> None:
    """The chance that a rival holds it this round, from what you saw in the draft and if rivals pick at
    random. For a character on offer, the chance if you pass it on."""
    tabulate_chances(table, secret, rules, rivals(table, rules), False, sheet)


@feature
def leader_chance(table: Table, secret: Secret, rules: Rules, sheet: Sheet) -> None:
    """The same chance, for the rival with the best score. Averaged over rivals who tie."""
    _tabulate_average(table, secret, rules, leading_rivals(table, rules), sheet)


@feature
def finisher_chance(table: Table, secret: Secret, rules: Rules, sheet: Sheet) -> None:
    """The same chance, for the rival nearest to finishing. Averaged over rivals who tie."""
    _tabulate_average(table, secret, rules, nearest_rivals(table, rules), sheet)


@feature
def holder_gold(table: Table, secret: Secret, rules: Rules, sheet: Sheet) -> None:
    """The gold that you can expect a rival who holds it to have, times the chance that one does."""
    tabulate_chances(table, secret, rules, rivals(table, rules), True, sheet)


@FEATURES.of_position
def assassin_chance(table: Table, secret: Secret, rules: Rules) -> float:
    """The Assassin's `held_chance`."""
    return chance_held(table, secret, rules, rivals(table, rules), Character.ASSASSIN)


@FEATURES.of_position
def thief_chance(table: Table, secret: Secret, rules: Rules) -> float:
    """The Thief's `held_chance`."""
    return chance_held(table, secret, rules, rivals(table, rules), Character.THIEF)
