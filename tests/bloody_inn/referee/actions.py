"""One action of the night: its targets, the accomplices who pay for it, and what a new annex does."""

from tests.bloody_inn.referee import effects
from tests.bloody_inn.referee.table import CHECK, PEASANT


def take_action(table, player):
    actions = {each.kind: each(table, player) for each in (Bribe, Build, Kill, Bury)}
    possible = [kind for kind, action in actions.items() if action.first_targets()]
    if trades(table, player):
        possible.append("launder")
    kind = table.ask(player, "action", ["pass", *possible])
    if kind == "pass":
        table.expect("pass", seat=player.seat)
    elif kind == "launder":
        launder(table, player)
    else:
        table.action = actions[kind]
        table.action.carry_out()
        table.action = None
    table.agenda.settle()
    table.actions_taken += 1


def trades(table, player):
    possible = {
        "buy": player.cash >= CHECK,
        "sell": player.checks > 0 and player.cash + CHECK <= table.rules.cash_cap,
    }
    return [trade for trade in possible if possible[trade]]


def launder(table, player):
    trade = table.ask(player, "launder", trades(table, player))
    checks = 1 if trade == "buy" else -1
    while True:
        player.checks += checks
        player.cash -= checks * CHECK
        table.expect(f"{trade}_check", seat=player.seat)
        if trade not in trades(table, player) or table.ask(player, "launder", [trade, "stop"]) == "stop":
            return


class Action:
    """An action on cards. A subclass says which cards it may take, and what becomes of them."""

    kind = None
    aptitude = None  # the colour of the accomplices who stay
    discount_power = None
    many_targets_power = None

    def __init__(self, table, player):
        self.table = table
        self.player = player
        self.card = None
        self.targets = []
        self.rank = 0
        self.played = 0
        self.used = []

    def carry_out(self):
        target = self.ask(self.first_targets())
        while target != "none":
            rank = self.rank_of(target)
            self.deal_with(target)
            self.targets.append(target)
            self.rank += rank
            if rank != target.rank:
                self.table.annexes_acted["step discount"] += 1
            further = self.further_targets()
            target = self.ask([*further, "none"]) if further else "none"
        if len(self.targets) > 1:
            self.credit_many_targets()
        self.pay()

    def first_targets(self):
        return self.affordable()

    def further_targets(self):
        return self.affordable() if self.player.annexes_with(self.many_targets_power) else []

    def credit_many_targets(self):
        self.credit(self.many_targets_power)

    # Accomplices

    def rank_of(self, card):
        """Of a card that has not yet moved."""
        if card is PEASANT and self.kind != "bury":
            return 0
        return max(0, card.rank - effects.discount(self.table, self.player, self.kind, card))

    def least_to_play(self, rank):
        return max(0, rank - self.table.discount(self.player, self.discount_power))

    def free_accomplices(self):
        free = list(self.player.hand)
        for card in self.used:
            free.remove(card)
        return free

    def affordable(self):
        free = len(self.free_accomplices())
        return [
            card for card in self.candidates() if self.least_to_play(self.rank + self.rank_of(card)) <= free
        ]

    def pay(self):
        while self.played < self.rank:
            options = self.free_accomplices()
            if self.played >= self.least_to_play(self.rank):
                options.append("none")
            accomplice = self.table.ask_if_several(self.player, "pay", options)
            if accomplice == "none":
                self.credit(self.discount_power)
                return
            self.played += 1
            if self.keeps(accomplice):
                self.used.append(accomplice)
                self.expect("play", card=accomplice.name)
            else:
                self.table.send_away(self.player, accomplice)
                self.expect("spend", card=accomplice.name)

    def keeps(self, accomplice):
        return accomplice.colour == self.aptitude

    # Shorthand

    def ask(self, options):
        return self.table.ask(self.player, self.kind, options)

    def place(self, card, decision, places):
        """The room that a target comes from, or the player whose annex it goes under."""
        self.card = card
        place = self.table.ask_if_several(self.player, decision, places)
        self.card = None
        return place

    def take_from_room(self, guest):
        room = self.place(guest, "room", [room for room in self.table.rooms if room.guest == guest])
        room.guest = None
        self.expect(self.kind, card=guest.name, room=str(room))

    def expect(self, kind, **fields):
        self.table.expect(kind, seat=self.player.seat, **fields)

    def set_off(self, card):
        effects.set_off(self.table, self.player, self.kind, card)
        effects.set_off_rivals(self.table, self.player, self.kind, card)

    def credit(self, power):
        self.table.credit(self.player.annexes_with(power)[:1])


class Bribe(Action):
    kind = "bribe"
    aptitude = "blue"
    discount_power = "parlor"
    many_targets_power = "store"

    def candidates(self):
        return self.table.guests()

    def first_targets(self):
        return self.affordable() + ([PEASANT] if self.table.bistro else [])

    def further_targets(self):
        if PEASANT not in self.targets:
            return super().further_targets()
        limit = 4 if self.player.annexes_with("brewery") else 2
        return [PEASANT] if self.table.bistro and len(self.targets) < limit else []

    def credit_many_targets(self):
        if PEASANT not in self.targets:
            self.credit("store")
        elif len(self.targets) > 2:
            self.credit("brewery")

    def deal_with(self, card):
        if card is PEASANT:
            self.table.bistro -= 1
            self.expect("hire")
        else:
            self.take_from_room(card)
            self.used.append(card)
        self.player.hand.append(card)
        if card is not PEASANT:
            self.set_off(card)


class Kill(Action):
    kind = "kill"
    aptitude = "police"
    many_targets_power = "butchers-shop"

    def candidates(self):
        return self.table.guests()

    def first_targets(self):
        return self.affordable() + ([PEASANT] if self.table.rules.kill_peasants and self.table.bistro else [])

    def further_targets(self):
        return [] if PEASANT in self.targets else super().further_targets()

    def deal_with(self, card):
        if card is PEASANT:
            self.table.bistro -= 1
            self.expect("kill_peasant")
        else:
            self.take_from_room(card)
        self.player.corpses.append(card)
        self.player.tally["kills"] += 1
        self.set_off(card)


class Bury(Action):
    kind = "bury"
    aptitude = "purple"
    discount_power = "cellar"
    many_targets_power = "crypt"

    def sites(self):
        return [owner for owner in self.table.players if owner.space() > 0]

    def candidates(self):
        return self.player.corpses if self.sites() else []

    def deal_with(self, corpse):
        owner = self.place(corpse, "site", self.sites())
        self.player.corpses.remove(corpse)
        self.player.tally["burials"] += 1
        owner.buried += 1
        self.expect("bury", card=corpse.name, owner=owner.seat)
        sharers = [owner] if owner is self.player else [self.player, owner]
        for sharer in sharers:
            self.table.earn(sharer, corpse.money // len(sharers), "burial")
        self.set_off(corpse)

    def keeps(self, accomplice):
        if super().keeps(accomplice):
            return True
        self.credit("chapel")
        return bool(self.player.annexes_with("chapel"))


class Build(Action):
    kind = "build"
    aptitude = "red"
    discount_power = "workshop"

    def affordable(self):
        others = len(self.player.hand) - 1
        return [
            card
            for card in self.player.hand
            if card.annex and self.least_to_play(self.rank_of(card)) <= others
        ]

    def deal_with(self, card):
        self.player.hand.remove(card)
        self.card = card

    def carry_out(self):
        super().carry_out()
        self.table.action = None
        self.player.annexes.append(self.card)
        self.expect("build", card=self.card.name)
        self.open_annex(self.card)

    def open_annex(self, annex):
        table, player = self.table, self.player
        francs = annex.at_once
        if annex.has("per-annex"):
            francs += annex.amount * sum(each.colour == annex.colour for each in player.annexes)
        table.earn(player, francs, "annex")
        if francs and (annex.has("none") or annex.has("per-annex")):
            table.credit([annex])

        effects.set_off(table, player, "built", annex, annexes=[annex])
        effects.set_off(table, player, "build", annex, annexes=player.annexes[:-1])
        effects.set_off_rivals(table, player, "build", annex)

        white = [room for room in table.rooms if room.owner is None]
        if annex.has("room") and white:
            room = table.ask(player, "key", white)
            room.owner = player
            self.expect("key", room=str(room))
            table.credit([annex])

        unserved = [room for room in table.rooms if room.service is None]
        if annex.has("room-service") and unserved:
            room = table.ask(player, "serve", unserved)
            room.service = player
            self.expect("serve", room=str(room))
