"""Games of bidding and pricing."""

from citadels_sim.tabletop import Game, Player, Players, feature, number


class SaltBuyer(Player):
    coins = number(12, 1, 30, "The coins that each player starts with.")


class SaltAuction(Game):
    """Nine loads of salt are sold by sealed bids, from purses that are never refilled.

    Equal bids go to whoever is nearest the gavel, which starts anywhere and moves on after each sale.
    """

    players = Players(SaltBuyer, 3, 3)
    load = 0
    gavel = 0

    def play(self):
        self.gavel = self.roll(3) - 1
        for _ in self.rounds(9):
            self.load = self.roll(9)
            bids = self.players.choose_together("bid", lambda p: range(min(p.coins, 6) + 1))
            buyer = max(self.precedence(), key=lambda p: bids[p])
            buyer.coins -= bids[buyer]
            buyer.score += self.load
            self.gavel = (self.gavel + 1) % 3
        return max(self.precedence(), key=lambda p: (p.score, p.coins))

    def precedence(self):
        return list(self.players.starting_with(self.players[self.gavel]))


class SaltAuctionFixedGavel(SaltAuction):
    """Equal bids always go to the earlier seat."""

    def precedence(self):
        return list(self.players)


class Fishmonger(Player):
    coins = 7


class FishQuay(Game):
    """The price of each crate falls until someone buys it, and those who miss out get a coin or so back.

    The most fish win, and then the most coins.
    """

    players = Players(Fishmonger, 3, 3)
    rebate = number(1, 0, 5, "The coins for each player who does not get a crate that is sold.")
    crate = 0
    price = 0

    def play(self):
        first = self.pick(self.players)
        for _ in self.rounds(6):
            self.crate = self.roll(9)
            self.sell(first)
            first = first.left
        return max(self.players.starting_with(first), key=lambda p: (p.score, p.coins))

    def sell(self, first):
        for price in (7, 4, 2):
            self.price = price
            for player in self.players.starting_with(first):
                if player.coins >= price and player.choose("call", ["buy", "wait"]) == "buy":
                    player.coins -= price
                    player.score += self.crate
                    self.console(player)
                    return

    def console(self, buyer):
        for player in self.players:
            if player is not buyer:
                player.coins += self.rebate


class FishQuayLostRebate(FishQuay):
    """The rebate is paid only after a sale at a price under 2, and there is no such price."""

    def console(self, buyer):
        for player in self.players:
            if player is not buyer and self.price < 2:
                player.coins += self.rebate


class Contractor(Player):
    outlay = 0

    @feature
    def margin(self, number):
        """What you would earn at this price."""
        return number - self.outlay


class Tenders(Game):
    """Four builders, each with a newly rolled outlay, name their prices for a job.

    The two lowest prices are hired, and everyone's other business brings in a little.
    """

    players = Players(Contractor, 4, 4)
    SIDELINE = 2

    def play(self):
        first = self.pick(self.players)
        for _ in self.rounds(8):
            for player in self.players:
                player.outlay = self.roll(6)
            prices = self.players.choose_together("price", lambda p: range(3, 10))
            ranked = sorted(self.players.starting_with(first), key=lambda p: prices[p])
            for player in ranked[:2]:
                player.score += prices[player] - player.outlay
            for player in self.players:
                player.score += self.roll(self.SIDELINE)
            first = first.left
        return max(self.players.starting_with(first), key=lambda p: p.score)


class TendersWindfalls(Tenders):
    """Other business brings in up to 30 a round, which drowns the profit on the jobs."""

    SIDELINE = 30
