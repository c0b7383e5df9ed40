from citadels_sim.tabletop import NOBODY, OWNER, Cards, Game, Player, Players, Zone, announce, number

CARDS = Cards("bazaar.csv")


class Trader(Player):
    deck = Zone(CARDS, copies="starter", seen_by=NOBODY)
    hand = Zone(seen_by=OWNER)
    discard = Zone()
    gold = 2

    def draw(self):
        if not self.deck:
            self.discard.move_all(to=self.deck)
            self.deck.shuffle()
        self.deck.deal(1, to=self.hand)


class Bazaar(Game):
    players = Players(Trader, 2, 4)
    hand_size = number(4, 1, 5, "Cards drawn each round.")
    supply = Zone(CARDS, seen_by=NOBODY)
    market = Zone()

    def play(self):
        self.supply.shuffle()
        for player in self.players:
            player.deck.shuffle()
        for _ in self.rounds(8):
            self.supply.deal(5 - len(self.market), to=self.market)
            for player in self.players:
                while len(player.hand) < self.hand_size:
                    player.draw()
            bids = self.players.choose_together("bid", lambda p: range(min(p.gold, 5) + 1))
            first = max(self.players, key=lambda p: bids[p])
            first.gold -= bids[first]
            for player in self.players.starting_with(first):
                player.gold += announce(sum(card.coins for card in player.hand))
                player.hand.move_all(to=player.discard)
                card = player.choose("buy", [c for c in self.market if c.cost <= player.gold], optional=True)
                if card:
                    player.gold -= card.cost
                    player.score += card.points
                    card.move_to(player.discard)
