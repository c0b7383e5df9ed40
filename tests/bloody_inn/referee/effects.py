"""Whose effects act, in what order, and what their steps do."""

from tests.bloody_inn.referee import features
from tests.support import effect_language


class Owner(effect_language.Owner):
    RANGES = dict.fromkeys(["gain", "pay", "lose", "they pay"], (0, 200)) | {
        "bank": (0, 10),
        "discount": (-7, 7),
    }

    def has_feature(self, name):
        return not name.startswith(("their_", *effect_language.OVER_RIVALS))

    def feature(self, player, name):
        return features.read(self.table, player, self.subject, name)

    def is_possible(self, word, amount):
        return word != "pay" or amount <= self.player.cash

    def note(self, name):
        self.table.annexes_acted[name] += 1

    def gain(self, francs):
        self.table.add_cash(self.player, francs)

    def lose(self, francs):
        self.player.cash -= min(francs, self.player.cash)

    pay = lose

    def they_pay(self, francs):
        francs = min(francs, self.rival.cash)
        self.rival.cash -= francs
        self.gain(francs)

    def bank(self, checks):
        self.player.checks += checks


def owners(table, player, card=None, rival=None, annexes=None):
    """One for every copy of the player's annexes, unless `annexes` says otherwise, in the order of acting."""
    acting = [annex for annex in (player.annexes if annexes is None else annexes) if annex.effect]
    in_file = list(table.cards)
    acting.sort(key=lambda annex: (annex.rank, annex.money, in_file.index(annex.name)))
    return [Owner(table, player, annex.name, annex.effect, card, rival) for annex in acting]


def set_off(table, player, trigger, card=None, rival=None, annexes=None):
    for owner in owners(table, player, card, rival, annexes):
        owner.set_off(trigger)


def set_off_rivals(table, player, trigger, card):
    for other in table.others(player):
        set_off(table, other, f"rival_{trigger}", card, player)


def discount(table, player, kind, card):
    """Of a card that has not yet moved."""
    return sum(sum(owner.rule_changes(kind, "discount")) for owner in owners(table, player, card))
