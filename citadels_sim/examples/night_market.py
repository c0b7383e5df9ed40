"""Night Market, a small game of buying and building for two to four players.

In each round all bid in secret for the turn order. In that order each gains coins, takes a card from the market or a
coin, and may play a card. Stalls stay in play, and events act once. The most points win, and then the most coins.
"""

from citadels_sim.tabletop import NOBODY, OWNER, Card, Cards, Game, Player, Players, Zone, metric, number


class Trader(Player):
    hand = Zone(seen_by=OWNER)
    stalls = Zone()
    coins = number(3, 0, 20, "The coins that each player starts with.")

    def bonus(self, power: str) -> int:
        return sum(card.amount for card in self.stalls if card.power == power)

    def price(self, card: Card) -> int:
        return max(0, card.cost - self.bonus("discount"))

    def score(self) -> int:
        points = sum(card.points for card in self.stalls) + self.bonus("per_3_coins") * (self.coins // 3)
        for card in self.stalls:
            if card.power == "per_colour":
                points += card.amount * sum(other.colour == card.colour for other in self.stalls)
        return points

    @metric
    def stalls_built(self) -> int:
        return len(self.stalls)


class NightMarket(Game):
    players = Players(Trader, 2, 4)
    length = number(8, 1, 30, "The number of rounds.")
    income = number(2, 0, 10, "The coins that a player gains in each turn.")
    hand_limit = number(4, 1, 10, "The cards that a player may keep.")
    deck = Zone(Cards("night_market.csv"), seen_by=NOBODY)
    market = Zone()
    discard = Zone()

    def play(self) -> list[Trader]:
        self.deck.shuffle()
        for player in self.players:
            self.draw(3, player.hand)
        for _ in self.rounds(self.length):
            self.draw(len(self.players) + 1, self.market)
            bids = self.players.choose_together("bid", lambda player: range(min(3, player.coins) + 1))
            for player in self.players:
                player.coins -= bids[player]
            for player in sorted(self.players, key=lambda player: -bids[player]):
                self.take_turn(player)
            self.market.move_all(to=self.discard)
        best = max((player.score(), player.coins) for player in self.players)
        return [player for player in self.players if (player.score(), player.coins) == best]

    def draw(self, number: int, zone: Zone) -> None:
        for _ in range(number):
            if not self.deck:
                self.discard.move_all(to=self.deck)
                self.deck.shuffle()
            self.deck.deal(1, to=zone)

    def take_turn(self, player: Trader) -> None:
        player.coins += self.income + player.bonus("income")
        card = player.choose("take", [*self.market, "coin"])
        if card == "coin":
            player.coins += 1
        else:
            card.move_to(player.hand)
        card = player.choose(
            "play", [c for c in player.hand if player.price(c) <= player.coins], optional=True
        )
        if card:
            player.coins -= player.price(card)
            card.move_to(player.stalls)
            if card.type == "event":
                self.resolve(player, card)
                card.move_to(self.discard)
        while len(player.hand) > self.hand_limit:
            player.choose("discard", player.hand).move_to(self.discard)

    def resolve(self, player: Trader, card: Card) -> None:
        rivals = [other for other in self.players if other is not player]
        if card.power == "coins":
            player.coins += card.amount
        elif card.power == "draw":
            self.draw(card.amount, player.hand)
        elif card.power == "steal":
            victim = player.choose("victim", rivals)
            loot = min(card.amount, victim.coins)
            victim.coins -= loot
            player.coins += loot
        elif card.power == "raid":
            for rival in rivals:
                if rival.hand:
                    rival.choose("discard", rival.hand).move_to(self.discard)
        elif card.power == "salvage" and self.discard:
            player.choose("salvage", self.discard).move_to(player.hand)
