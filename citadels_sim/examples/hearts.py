"""One hand of Hearts, a traditional trick-taking game for four players.

Each player passes three cards, unless this is a hand without passing, and the 2 of clubs leads. Each heart taken costs
a point, and the queen of spades 13. Whoever takes all 26 gives them to each of the others instead.
"""

from citadels_sim.tabletop import (
    NOBODY,
    OWNER,
    Card,
    Cards,
    Game,
    Player,
    Players,
    Zone,
    announce,
    metric,
    switch,
)

NAMES = {face + suit: rank for rank, face in enumerate("23456789TJQKA", 2) for suit in "CDHS"}
POINTS = {name: 13 if name == "QS" else int("H" in name) for name in NAMES}
CARDS = Cards([{"name": it, "rank": NAMES[it], "suit": it[1], "points": POINTS[it]} for it in NAMES])

BALANCED = """
summary = "Passes high cards, and then plays low."
pass = [{ best = "rank + points" }]
play = [{ best = "-rank" }]
"""


class Hand(Player):
    hand = Zone(seen_by=OWNER)
    passed = Zone(seen_by=OWNER)


class Hearts(Game):
    players = Players(Hand, 4)
    lowest_wins = True
    scripts = {"balanced": BALANCED}
    passing = switch(True, "Pass to the left, across, to the right or not at all, by lot.")
    moon = switch(True, "Whoever takes every penalty card gives the points to the others.")
    deck = Zone(CARDS, seen_by=NOBODY)
    trick = Zone()
    played = Zone()
    pass_to = 0
    is_broken = False

    def play(self) -> None:
        self.pass_to = self.roll(4) - 1 if self.passing else 0
        self.deck.shuffle()
        for player in self.players:
            self.deck.deal(13, to=player.hand)
        if self.pass_to:
            self.pass_cards()
        leader = announce(next(p for p in self.players if any(card.name == "2C" for card in p.hand)))
        for number in self.rounds(13):
            leader = self.play_trick(leader, is_first=number == 1)
        if self.moon and any(player.score == 26 for player in self.players):
            for player in self.players:
                player.score = 26 - player.score

    def pass_cards(self) -> None:
        for player in self.players:
            for _ in range(3):
                player.choose("pass", player.hand).move_to(player.passed)
        for player in self.players:
            player.passed.move_all(to=self.players[(player.seat + self.pass_to) % 4].hand)

    def play_trick(self, taker: Hand, is_first: bool) -> Hand:
        best = None
        for player in self.players.starting_with(taker):
            card = player.choose("play", self.playable(player.hand, best, is_first))
            card.move_to(self.trick)
            self.is_broken |= card.points > 0
            if best is None or (card.suit == best.suit and card.rank > best.rank):
                best, taker = card, player
        taker.score += sum(card.points for card in self.trick)
        self.trick.move_all(to=self.played)
        return taker

    def playable(self, hand: Zone, best: Card | None, is_first: bool) -> list[Card]:
        if best is None and is_first:
            return [card for card in hand if card.name == "2C"]
        if best is None:
            return [card for card in hand if self.is_broken or card.suit != "H"] or list(hand)
        following = [card for card in hand if card.suit == best.suit]
        return following or [card for card in hand if not (is_first and card.points)] or list(hand)

    @metric
    def moon_shot(self) -> bool:
        """The share of hands in which someone shoots the moon."""
        return sum(player.score for player in self.players) > 26
