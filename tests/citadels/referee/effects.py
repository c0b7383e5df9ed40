"""Whose effects act, in what order, and what their steps do."""

from tests.citadels.referee import features
from tests.support import effect_language

MOST_EXTRA_BUILDS = 10


class Owner(effect_language.Owner):
    RANGES = dict.fromkeys(["gain", "pay", "lose", "draw", "steal"], (0, 30)) | {
        "score": (-100, 100),
        "builds": (0, MOST_EXTRA_BUILDS),
        "discount": (-30, 30),
    }

    def read(self, name):
        return features.read(self.table, self.player, self.card, name)

    def purse(self):
        return self.player.gold

    def note(self, name):
        self.table.note(name)

    def gain(self, gold):
        self.player.gold += gold

    def lose(self, gold):
        self.player.gold -= min(gold, self.player.gold)

    pay = lose

    def draw(self, count):
        self.table.draw(self.player, count)

    def steal(self, gold):
        victim = max(self.table.others(self.player), key=lambda other: other.gold)
        gold = min(gold, victim.gold)
        victim.gold -= gold
        self.player.gold += gold

    def score(self, points):
        self.player.points += points

    def builds(self, count):
        turn = self.table.turn
        if not turn.may_only_gather:
            turn.extra_builds = min(MOST_EXTRA_BUILDS, turn.extra_builds + count)


def holders(table, districts, characters):
    """The text of each one's effects, by name, in the order in which they act. Two copies do not stack."""
    if not table.effects:
        return {}
    names = {district.name for district in districts}
    return {name: text for name, text in table.effects.items() if name in names or name in characters}


def set_off(table, player, trigger, characters, card=None, districts=None):
    """For the whole city, unless `districts` says otherwise."""
    for name, text in holders(table, player.city if districts is None else districts, characters).items():
        Owner(table, player, card).set_off(trigger, name, text)


def after_building(turn, district):
    table, player = turn.table, turn.player
    earlier = [each for each in player.city if each is not district]
    set_off(table, player, "built", [], district.card, [district])
    set_off(table, player, "build", [turn.character], district.card, earlier)


def discount(turn, card):
    """Of a card that is still in the hand."""
    owner = Owner(turn.table, turn.player, card)
    others = [district for district in turn.player.city if district.name != card.name]
    return sum(
        owner.amount(*step)
        for text in holders(turn.table, others, [turn.character]).values()
        for effect in owner.that_hold(text, "price")
        for step in effect.steps
    )


def actions(turn):
    """The moves whose condition holds and whose first step can be paid, used or not."""
    owner = Owner(turn.table, turn.player)
    return [
        f"use {name}"
        for name, text in holders(turn.table, turn.player.city, [turn.character]).items()
        for effect in owner.that_hold(text, "action")
        if effect.steps[0][0] != "pay" or owner.amount(*effect.steps[0]) <= owner.purse()
    ]


def use(turn, move):
    name = move.removeprefix("use ")
    Owner(turn.table, turn.player).set_off("action", name, turn.table.effects[name])
