"""One player's gold, cards, city and memory."""

from dataclasses import dataclass, field


class District:
    """One card in a city. Two copies are different districts."""

    def __init__(self, card, round_built):
        self.card = card
        self.name = card.name
        self.colour = card.colour
        self.powers = card.powers
        self.round_built = round_built
        self.artists_gold = 0
        self.tucked = []  # (the seat that put it there, the card)

    @property
    def cost(self):
        return self.card.cost + self.artists_gold

    @property
    def value(self):
        return self.card.value + self.artists_gold


def by_name(districts):
    """The copy that each name stands for: a plain one before a beautified one, and then the newer."""
    return {district.name: district for district in sorted(districts, key=lambda each: -each.artists_gold)}


@dataclass(eq=False)
class Player:
    seat: int
    gold: int
    hand: list = field(default_factory=list)
    drawn: list = field(default_factory=list)
    city: list = field(default_factory=list)
    powers: set = field(default_factory=set)
    points: int = 0  # from effects
    is_complete: bool = False
    seen: dict | None = None

    def begin_round(self):
        self.characters = []
        self.set_aside = []
        self.revealed = []
        self.offered = []
        self.passed = []
        self.gave = self.got = None

    def gain(self, district):
        self.city.append(district)
        self.powers.update(district.powers)

    def lose(self, district):
        self.city.remove(district)
        self.powers = {power for each in self.city for power in each.powers}

    def has(self, power):
        return power in self.powers

    def has_named(self, name):
        return any(district.name == name for district in self.city)

    def district_with(self, power):
        [district] = by_name(each for each in self.city if power in each.powers).values()
        return district

    def size(self):
        """How far the city is toward completion."""
        return len(self.city) + self.has("monument")
