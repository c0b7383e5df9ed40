"""Races, and games of timing."""

from citadels_sim.tabletop import Game, Player, Players, feature, number


class Rower(Player):
    breath = 3


class Regatta(Game):
    """Two boats race on a changing stream, in which a hard pull costs breath and resting restores it.

    Both get the same number of turns, and whoever is further past the line wins.
    """

    players = Players(Rower, 2, 2)
    course = number(45, 20, 90, "The length of the course.")
    stream = 0

    def play(self):
        first = self.pick(self.players)
        self.line_up()
        for _ in self.rounds():
            for player in self.players.starting_with(first):
                self.stream = self.roll(6)
                strokes = ["rest", "paddle", "pull"] if player.breath >= 2 else ["rest", "paddle"]
                stroke = player.choose("stroke", strokes)
                if stroke == "rest":
                    player.breath += 2
                    player.score += 1
                elif stroke == "paddle":
                    player.score += 1 + self.stream
                else:
                    player.breath -= 2
                    player.score += 2 * self.stream
            if max(p.score for p in self.players) >= self.course:
                break
        return max(self.players.starting_with(first), key=lambda p: (p.score, p.breath))

    def line_up(self):
        for player in self.players:
            player.score = 0


class RegattaStaggered(Regatta):
    """The second seat starts five lengths ahead, to make up for a disadvantage that it does not have."""

    def line_up(self):
        for player in self.players:
            player.score = 5 * player.seat


class Courier(Player):
    oats = 10
    road = 0


class Couriers(Game):
    """Four riders share out their oats over eight stages, and oats carry a horse further on a good road.

    After each stage the last rider finds a short cut.
    """

    players = Players(Courier, 4, 4)

    def play(self):
        first = self.pick(self.players)
        for _ in self.rounds(8):
            for player in self.players:
                player.road = self.roll(6)
            feeds = self.players.choose_together("feed", lambda p: range(min(3, p.oats) + 1))
            for player in self.players:
                player.oats -= feeds[player]
                player.score += 2 + feeds[player] * player.road
            self.short_cut(sorted(self.players.starting_with(first), key=lambda p: p.score))
            first = first.left
        return max(self.players.starting_with(first), key=lambda p: p.score)

    def short_cut(self, last_to_first):
        last_to_first[0].score += 2


class CouriersOpenRoad(Couriers):
    """The leader finds the short cut, and a long one, so an early lead only grows."""

    def short_cut(self, last_to_first):
        last_to_first[-1].score += 6


class Heir(Player):
    tokens = 4

    @feature
    def lead(self):
        """Your points less your rival's."""
        return self.score - self.left.score


class WhiteElephants(Game):
    """Ten heirlooms, each a burden, go to and fro until one heir accepts.

    To refuse costs a token, which goes to whoever accepts, and each token is worth a point at the end.
    """

    players = Players(Heir, 2, 2)
    FEE = 1
    burden = 0
    sweetener = 0

    def play(self):
        player = self.pick(self.players)
        for _ in self.rounds(10):
            self.burden = self.roll(7)
            while player.tokens >= self.FEE and player.choose("answer", ["accept", "refuse"]) == "refuse":
                player.tokens -= self.FEE
                self.sweetener += self.FEE
                player = player.left
            player.score -= self.burden
            player.tokens += self.sweetener
            self.sweetener = 0
            player = player.left
        for heir in self.players:
            heir.score += heir.tokens
        return max(self.players.starting_with(player), key=lambda p: (p.score, p.tokens))


class WhiteElephantsFreeRefusal(WhiteElephants):
    """Refusing is free, so heirs who know better never accept."""

    FEE = 0


class Vintner(Player):
    casks = 1
    grapes = 0
    price = 0


class Vintners(Game):
    """In each season a vintner either stores the grapes on offer or sells the whole cellar at the price on offer.

    Wine is dearer in the later seasons.
    """

    players = Players(Vintner, 2, 2)
    cellar = number(6, 2, 12, "The casks that a cellar holds.")
    demand = 0

    def play(self):
        first = self.pick(self.players)
        for season in self.rounds(12):
            self.demand = self.demand_in(season)
            for player in self.players.starting_with(first):
                player.grapes, player.price = self.roll(4), self.roll(5)
                if player.choose("work", ["store", "sell"]) == "store":
                    player.casks = min(self.cellar, player.casks + player.grapes)
                else:
                    player.score += player.casks * player.price * self.demand
                    player.casks = 0
        return max(self.players.starting_with(first), key=lambda p: (p.score, p.casks))

    def demand_in(self, season):
        return 2 if season <= 6 else 3


class VintnersGlut(Vintners):
    """Demand collapses after the sixth season, so the second half hardly counts."""

    def demand_in(self, season):
        return 8 if season <= 6 else 1
