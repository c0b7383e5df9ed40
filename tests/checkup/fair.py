"""A sound little game, with an option for each flaw. Its script plays it well, so no test waits for learners."""

from citadels_sim.tabletop import NOBODY, Cards, Game, Player, Players, Zone, metric, number, switch

WARES = [
    {"name": name, "cost": cost, "points": cost, "power": power, "amount": 1 if power else 0, "copies": 3}
    for name, cost, power in [
        ("Apple", 1, ""),
        ("Bread", 2, ""),
        ("Cheese", 3, ""),
        ("Duck", 4, ""),
        ("Eel", 2, "tip"),
        ("Fig", 3, "tip"),
    ]
]


class Seller(Player):
    basket = Zone()
    takings = 0
    days_off = 0

    @metric
    def rests(self):
        """The days off."""
        return self.days_off


class Fair(Game):
    players = Players(Seller, 2, 3, usual=2)
    scripts = {"balanced": 'act = [{ when = "takings >= 5", choose = "sell" }, { choose = "rest" }]'}  # noqa: RUF012
    head_start = number(0, 0, 20, "The first player's points.")
    pension = number(4, 0, 20, "The points for resting.")
    luck = number(2, 1, 200, "The sides of a die that adds to every turn.")
    interest = number(0, 0, 3, "Each round adds so many times a score to it.")
    coarseness = number(1, 1, 99, "Final scores are divided by this.")
    has_tie_break = switch(True, "A tie is settled by lot.")
    has_storms = switch(False, "The fair ends by a die roll.")
    has_banners = switch(False, "Players choose a banner.")
    is_endless = switch(False, "The fair never ends.")
    deck = Zone(Cards(WARES), seen_by=NOBODY)

    def play(self):
        self.deck.shuffle()
        for player in self.players:
            self.deck.deal(1, to=player.basket)
        self.players[0].score += self.head_start
        for day in self.rounds():
            for player in self.players:
                self.trade(player)
            if self.has_storms:
                if self.roll(8) == 1:
                    break
            elif day == 6 and not self.is_endless:
                break
        for player in self.players:
            for card in player.basket:
                player.score += card.points - card.cost + (card.amount if card.power == "tip" else 0)
            player.score //= self.coarseness
        best = [player for player in self.players if player.score == max(each.score for each in self.players)]
        return [self.pick(best)] if self.has_tie_break else best

    def trade(self, player):
        player.takings = self.roll(8)
        if self.has_banners:
            player.choose("banner", ["red", "blue"])
        if player.choose("act", ["sell", "rest"]) == "sell":
            player.score += player.takings
        else:
            player.score += self.pension
            player.days_off += 1
        player.score += self.roll(self.luck) + self.interest * player.score
