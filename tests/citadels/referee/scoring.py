"""What a city is worth."""

from tests.citadels.referee.box import COLOURS


def score(table, player):
    """The score so far, or the final one once the game is over."""
    points = player.points + sum(district.value for district in player.city)
    if player.seat == table.first_finisher:
        points += table.rules.first_bonus
    elif player.is_complete:
        points += table.rules.finish_bonus
    return max(0, points + sum(bonuses(table, player).values()))


def bonuses(table, player):
    """The points that each power adds. Powers do not stack."""
    ways = (colour_bonuses(table, player, colours) for colours in colourings(table, player))
    points = max(ways, key=lambda way: sum(way.values()))
    if player.has("basilica"):
        points["basilica"] = sum(district.cost % 2 for district in player.city)
    if player.has("museum"):
        points["museum"] = len(player.district_with("museum").tucked)
    if table.is_over:
        at_the_end = {
            "imperial-treasury": player.gold,
            "map-room": len(player.hand),
            "statue": 5 if table.crown == player.seat else 0,
        }
        points |= {power: worth for power, worth in at_the_end.items() if player.has(power)}
        vaults = [table.cards[name] for name in player.hand if "secret-vault" in table.cards[name].powers]
        points["secret-vault"] = sum(
            vault.value for vault in (vaults if table.rules.vaults_stack else vaults[:1])
        )
    return points


def colourings(table, player):
    """The city's colours as printed, and then with one Haunted City as each colour."""
    printed = [district.colour for district in player.city]
    yield printed
    for place, district in enumerate(player.city):
        if "haunted-city" in district.powers and not is_too_late_to_change(table, district):
            for colour in COLOURS:
                yield [*printed[:place], colour, *printed[place + 1 :]]


def is_too_late_to_change(table, haunted):
    """Until the game is over, a score counts any Haunted City at its best."""
    return table.is_over and haunted.round_built == table.round and not table.rules.haunted_last_round


def colour_bonuses(table, player, colours):
    points = {}
    if len(set(colours)) == len(COLOURS):
        points["all colours"] = table.rules.colour_bonus
    if player.has("capitol") and max(map(colours.count, COLOURS)) >= 3:
        points["capitol"] = 3
    if player.has("ivory-tower") and colours.count("purple") == 1:
        points["ivory-tower"] = 5
    if player.has("wishing-well"):
        points["wishing-well"] = colours.count("purple")
    return points


def powers_that_scored(table, player):
    powers = [power for power, points in bonuses(table, player).items() if points and power != "all colours"]
    totals = [sum(colour_bonuses(table, player, colours).values()) for colours in colourings(table, player)]
    if max(totals) > totals[0]:
        powers.append("haunted-city")
    if player.has_named("Dragon Gate"):
        powers.append("dragon-gate")
    return powers
