"""Whose effects act, in what order, and what their steps do."""

from tests.bloody_inn.referee import features
from tests.support import effect_language


class Owner(effect_language.Owner):
    RANGES = dict.fromkeys(["gain", "pay", "lose"], (0, 200)) | {"bank": (0, 10)}

    def read(self, name):
        return features.read(self.table, self.player, self.card, name)

    def purse(self):
        return self.player.cash

    def note(self, name):
        self.table.annexes_acted[name] += 1

    def gain(self, francs):
        self.table.add_cash(self.player, francs)

    def lose(self, francs):
        self.player.cash -= min(francs, self.player.cash)

    pay = lose

    def bank(self, checks):
        self.player.checks += checks


def set_off(table, player, trigger, card=None, annexes=None):
    """For every copy of the player's annexes, unless `annexes` says otherwise."""
    acting = [annex for annex in (player.annexes if annexes is None else annexes) if annex.effect]
    in_file = list(table.cards)
    for annex in sorted(acting, key=lambda annex: (annex.rank, annex.money, in_file.index(annex.name))):
        Owner(table, player, card).set_off(trigger, annex.name, annex.effect)
