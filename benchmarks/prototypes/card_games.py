"""Games of building, drafting and taking tricks."""

# ruff: noqa: RUF012

from citadels_sim.tabletop import NOBODY, OWNER, Cards, Game, Player, Players, Zone, feature, number


def floats(dragon_points):
    rows = [
        ("Kite", 1, 2, "red"),
        ("Drum", 1, 2, "blue"),
        ("Banner", 2, 5, "green"),
        ("Stilts", 2, 5, "red"),
        ("Dragon", 3, dragon_points, "blue"),
        ("Maypole", 3, 8, "green"),
        ("Phoenix", 4, 11, "red"),
        ("Galleon", 4, 11, "blue"),
        ("Giant", 5, 14, "green"),
    ]
    return Cards([{"name": n, "copies": 4, "cost": c, "points": p, "colour": k} for n, c, p, k in rows])


class Reveller(Player):
    hand = Zone(seen_by=OWNER)
    street = Zone()
    coins = 2

    @feature
    def in_fashion(self, card):
        """Whether the card has today's colour."""
        return card.colour == self.game.fashion


class Parade(Game):
    """Players pay for floats from their hands, and earn extra for one in the day's colour.

    The most points win, and then the most coins.
    """

    players = Players(Reveller, 3, 3)
    applause = number(
        2, 0, 10, "The extra points, for each coin of its cost, for a float in the day's colour."
    )
    deck = Zone(floats(8), seen_by=NOBODY)
    fashion = "red"

    def play(self):
        self.deck.shuffle()
        for player in self.players:
            self.deck.deal(5, to=player.hand)
        first = self.pick(self.players)
        for _ in self.rounds(8):
            self.fashion = self.pick(["red", "blue", "green"])
            for player in self.players.starting_with(first):
                player.coins += 1
                card = player.choose(
                    "show", [c for c in player.hand if c.cost <= player.coins], optional=True
                )
                if card:
                    card.move_to(player.street)
                    player.coins -= card.cost
                    player.score += card.points
                    if card.colour == self.fashion:
                        player.score += self.applause * card.cost
                    self.deck.deal(1, to=player.hand)
            first = first.left
        return max(self.players.starting_with(first), key=lambda p: (p.score, p.coins))


class ParadeGreatDragon(Parade):
    """The Dragon scores 17 points, where its peer scores 8."""

    deck = Zone(floats(17), seen_by=NOBODY)


def troops(lancer_strength):
    rows = [
        ("Scout", 1, 4),
        ("Slinger", 1, 4),
        ("Archer", 2, 5),
        ("Pikeman", 2, 5),
        ("Rider", 3, 6),
        ("Lancer", 3, lancer_strength),
        ("Knight", 4, 7),
        ("Catapult", 4, 7),
    ]
    return Cards([{"name": n, "copies": 3, "cost": c, "strength": s} for n, c, s in rows])


class Captain(Player):
    hand = Zone(seen_by=OWNER)
    field = Zone()
    force = [0, 0, 0]

    @feature
    def edge(self, number):
        """Your strength at this ford less your rival's."""
        return self.force[number] - self.left.force[number]

    @feature
    def captures(self, number):
        """The ford's toll, if your latest troop would put you ahead there."""
        if self.field and -self.field.top.strength < self.edge(number) <= 0:
            return self.game.tolls[number]
        return 0


class ThreeFords(Game):
    """Two captains take turns to send five troops each to three fords, and the stronger at a ford takes its toll.

    Troops are paid out of the winnings, at three points for each coin of their cost.
    """

    players = Players(Captain, 2, 2)
    deck = Zone(troops(6), seen_by=NOBODY)
    tolls = [0, 0, 0]

    def play(self):
        self.deck.shuffle()
        self.tolls = [10 + self.roll(8) for _ in range(3)]
        for player in self.players:
            self.deck.deal(5, to=player.hand)
        first = self.pick(self.players)
        for _ in self.rounds(5):
            for player in self.players.starting_with(first):
                card = player.choose("troop", player.hand)
                card.move_to(player.field)
                player.force[player.choose("ford", range(3))] += card.strength
            first = first.left
        for player in self.players:
            player.score = sum(self.tolls[i] for i in range(3) if player.force[i] > player.left.force[i])
            player.score -= 3 * sum(card.cost for card in player.field)
        best = max((p.score, max(p.force)) for p in self.players)
        return [p for p in self.players if (p.score, max(p.force)) == best]


class ThreeFordsLameLancer(ThreeFords):
    """The Lancer costs 3 and has a strength of 1, where its peer has 6."""

    deck = Zone(troops(1), seen_by=NOBODY)


LANTERNS = Cards(
    [
        {"name": f"{suit.title()} {rank}", "suit": suit, "rank": rank}
        for suit in ("amber", "jade", "rose")
        for rank in range(1, 6)
    ]
)


class Lamplighter(Player):
    hand = Zone(seen_by=OWNER)

    @feature
    def suit_strength(self, word):
        """The weight of your cards in this suit."""
        return sum(3 + card.rank for card in self.hand if card.suit == word)

    @feature
    def prize_taken(self, card):
        """The prize, if this card beats all those in the trick so far."""
        game = self.game
        return game.prize if all(game.power(card) > game.power(c) for c in game.trick) else 0


class Lanterns(Game):
    """Each player in turn names trumps for a deal of five tricks, in which all must follow suit.

    A die gives each trick a prize or a penalty before it is led.
    """

    players = Players(Lamplighter, 3, 3)
    deck = Zone(LANTERNS, seen_by=NOBODY)
    trick = Zone()
    played = Zone()
    trumps = "amber"
    led = ""
    prize = 0

    def play(self):
        dealer = self.pick(self.players)
        for _ in self.rounds(3):
            self.played.move_all(to=self.deck)
            self.deck.shuffle()
            for player in self.players:
                self.deck.deal(5, to=player.hand)
            self.name_trumps(dealer)
            leader = dealer = dealer.left
            for _ in range(5):
                leader = self.play_trick(leader)
        return max(self.players.starting_with(leader), key=lambda p: p.score)

    def name_trumps(self, dealer):
        self.trumps = dealer.choose("trumps", ["amber", "jade", "rose"])

    def power(self, card):
        return card.rank + (20 if card.suit == self.trumps else 10 if card.suit == self.led else 0)

    def play_trick(self, leader):
        self.prize = self.pick([-3, -2, 1, 2, 3, 5])
        self.led = ""
        taker = leader
        for player in self.players.starting_with(leader):
            card = player.choose("play", [c for c in player.hand if c.suit == self.led] or player.hand)
            card.move_to(self.trick)
            self.led = self.trick[0].suit
            if all(self.power(card) >= self.power(c) for c in self.trick):
                taker = player
        taker.score += self.prize
        self.trick.move_all(to=self.played)
        return taker


class LanternsDeafTable(Lanterns):
    """The dealer names trumps, but they stay amber whatever is said."""

    def name_trumps(self, dealer):
        dealer.choose("trumps", ["amber", "jade", "rose"])


def plants(fern_power):
    rows = [
        ("Oak", 4, "", 0),
        ("Daisy", 2, "per_same", 2),
        ("Clover", 1, "per_same", 3),
        ("Fern", 1, fern_power, 1),
        ("Thistle", 6, "per_same", -3),
        ("Orchid", 7, "per_kind", -1),
    ]
    return Cards([{"name": n, "copies": 7, "points": p, "power": w, "amount": a} for n, p, w, a in rows])


class Botanist(Player):
    album = Zone()

    @feature
    def worth(self, card):
        """What the card would score in your album now."""
        if card.power == "per_same":
            return card.points + card.amount * sum(c.name == card.name for c in self.album)
        if card.power == "per_kind":
            return card.points + card.amount * len({c.name for c in self.album})
        return card.points


class Herbarium(Game):
    """Botanists draft plants from an open row, and each plant scores by what is already in their album."""

    players = Players(Botanist, 4, 4)
    deck = Zone(plants("per_kind"), seen_by=NOBODY)
    row = Zone()
    compost = Zone()

    def play(self):
        self.deck.shuffle()
        first = self.pick(self.players)
        for _ in self.rounds(8):
            self.deck.deal(5, to=self.row)
            for player in self.players.starting_with(first):
                card = player.choose("press", self.row)
                player.score += player.worth(card)
                card.move_to(player.album)
            self.row.move_all(to=self.compost)
            first = first.left
        return max(self.players.starting_with(first), key=lambda p: p.score)


class HerbariumMisprint(Herbarium):
    """The Fern's power was left blank, so its amount is never added."""

    deck = Zone(plants(""), seen_by=NOBODY)
