"""What an effect can read. The features that are not here are not refereed."""

from tests.bloody_inn.referee.table import CHECK, PEASANT

NO_CAP = 999
COLOUR_NAMES = {"none": "colourless"}


def read(table, player, card, name):
    if name.startswith("is_"):
        return name.removeprefix("is_") in (
            COLOUR_NAMES.get(card.colour, card.colour),
            card.name.lower().replace(" ", "_"),
        )
    if name in ("rank", "money"):
        return getattr(card, name)
    if name == "has_annex":
        return card.annex is not None
    if name in OF_THE_OWNER:
        return OF_THE_OWNER[name](table, player)
    colour, place = name.split("_")
    return count_of({"crew": player.hand, "annexes": player.annexes, "exits": table.exit}[place], colour)


def count_of(cards, colour):
    return sum(card.colour == colour for card in cards)


def headroom(table, player):
    return table.rules.cash_cap - player.cash if table.rules.overflow == "lost" else NO_CAP


def lead(table, player):
    wealth = {each: each.cash + CHECK * each.checks for each in table.players}
    return wealth.pop(player) - max(wealth.values(), default=0)


OF_THE_OWNER = {
    "players": lambda table, _: len(table.players),
    "round_number": lambda table, _: table.round,
    "next_rank": lambda table, _: table.entrance[0].rank if table.entrance else 0,
    "empty_rooms": lambda table, _: len(table.rooms) - len(table.guests()),
    "police": lambda table, _: count_of(table.guests(), "police"),
    "bistro": lambda table, _: table.bistro,
    "cash": lambda _, player: player.cash,
    "checks": lambda _, player: player.checks,
    "headroom": headroom,
    "lead": lead,
    "hand_size": lambda _, player: len(player.hand),
    "peasants": lambda _, player: player.hand.count(PEASANT),
    "corpses": lambda _, player: len(player.corpses),
    "space": lambda _, player: player.space(),
    "any_space": lambda table, _: any(player.space() for player in table.players),
    "rooms": lambda table, player: sum(room.owner is player for room in table.rooms),
    "occupied_rooms": lambda table, player: sum(room.owner is player for room in table.rooms if room.guest),
    "served_rooms": lambda table, player: sum(room.service is player for room in table.rooms),
    "annexes": lambda _, player: len(player.annexes),
    "buried": lambda _, player: player.buried,
}
