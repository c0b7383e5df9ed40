"""Goofspiel, a game of pure bidding by Merrill Flood.

Prizes are turned up one at a time. All bid a card for each, at once, and the highest bid wins unless it is tied.
"""

from citadels_sim.tabletop import NOBODY, OWNER, Cards, Game, Player, Players, Zone

CARDS = Cards([{"name": str(value), "value": value} for value in range(1, 14)])


class Bidder(Player):
    hand = Zone(CARDS, seen_by=OWNER)
    spent = Zone()


class Goofspiel(Game):
    players = Players(Bidder, 2, 4, usual=2)
    prizes = Zone(CARDS, seen_by=NOBODY)
    shown = Zone()

    def play(self) -> None:
        self.prizes.shuffle()
        for _ in self.rounds(len(self.prizes)):
            self.prizes.deal(1, to=self.shown)
            bids = self.players.choose_together("bid", lambda player: player.hand)
            for player, card in bids.items():
                card.move_to(player.spent)
            highest = max(card.value for card in bids.values())
            best = [player for player in self.players if bids[player].value == highest]
            if len(best) == 1:
                best[0].score += self.shown.top.value
