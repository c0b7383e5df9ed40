"""Games of placing workers, holding areas and selling wares."""

# ruff: noqa: RUF012

from citadels_sim.tabletop import Game, Player, Players, feature, number

SITES = ("forest", "quarry", "fair")


class Reeve(Player):
    wood = 0
    stone = 0

    @feature
    def houses(self):
        """How many houses you could build now."""
        return min(self.wood, self.stone, 3)


class Hamlet(Game):
    """Each player sends a worker to a free site, where goods pile up until they are taken, or builds at home.

    A house takes a wood and a stone, and the fair pays in points.
    """

    players = Players(Reeve, 3, 3)
    house = number(4, 1, 10, "The points for a house.")
    TAKINGS = 1
    piles = [0, 0, 0]

    def play(self):
        first = self.pick(self.players)
        for _ in self.rounds(9):
            for site in range(3):
                self.piles[site] += self.roll(3)
            for player in self.players.starting_with(first):
                free = [SITES[site] for site in range(3) if self.piles[site]]
                self.work(player, player.choose("site", [*free, "build"]))
            first = first.left
        return max(self.players.starting_with(first), key=lambda p: (p.score, p.wood + p.stone))

    def work(self, player, site):
        if site == "forest":
            player.wood += self.piles[0]
            self.piles[0] = 0
        elif site == "quarry":
            player.stone += self.piles[1]
            self.piles[1] = 0
        elif site == "fair":
            player.score += self.piles[2] * self.TAKINGS
            self.piles[2] = 0
        else:
            houses = player.houses()
            player.wood -= houses
            player.stone -= houses
            player.score += houses * self.house


class HamletRichFair(Hamlet):
    """The fair pays eight times as much, so it is the best site whenever it is free."""

    TAKINGS = 8


class Alderman(Player):
    votes = [0, 0, 0, 0, 0]

    @feature
    def lead(self, number):
        """Your votes in this ward less the best rival's."""
        return self.votes[number] - max(p.votes[number] for p in self.game.players if p is not self)

    @feature
    def captures(self, number):
        """The ward's seats, if your canvassers would put you ahead there."""
        return self.game.seats[number] if -self.game.canvassers < self.lead(number) <= 0 else 0


class Wards(Game):
    """Players send a rolled number of canvassers to one of five wards, and a clear lead takes its seats.

    The most seats win, and then the most votes in the wards that were taken.
    """

    players = Players(Alderman, 3, 4, usual=3)
    seats = [0, 0, 0, 0, 0]
    canvassers = 0

    def play(self):
        self.seats = [2 + self.roll(7) for _ in range(5)]
        first = self.pick(self.players)
        for _ in self.rounds(6):
            for player in self.players.starting_with(first):
                self.canvassers = 1 + self.roll(3)
                player.votes[player.choose("ward", range(5))] += self.canvassers
            first = first.left
        for player in self.players:
            player.score = sum(self.seats[ward] for ward in range(5) if player.lead(ward) > 0)
        best = max(self.standing(p) for p in self.players)
        return [p for p in self.players if self.standing(p) == best]

    def standing(self, player):
        return 100 * player.score + sum(player.votes[ward] for ward in range(5) if player.lead(ward) > 0)


class WardsHeadCount(Wards):
    """Only the number of wards taken counts, and nothing breaks a tie."""

    def standing(self, player):
        return sum(player.lead(ward) > 0 for ward in range(5))


class Potter(Player):
    clay = 3


class Potters(Game):
    """A potter digs clay or throws a pot, and then carries the pot to one of two markets.

    A market's custom grows until somebody sells there.
    """

    players = Players(Potter, 3, 3)
    bowl = 0
    vase = 0
    town = 0
    harbour = 0

    def play(self):
        first = self.pick(self.players)
        for _ in self.rounds(9):
            for player in self.players.starting_with(first):
                self.bowl, self.vase = self.roll(6), 2 + self.roll(10)
                self.town += self.roll(3) - 1
                self.harbour += self.roll(3) - 1
                jobs = [job for job, clay in (("dig", 0), ("bowl", 1), ("vase", 3)) if clay <= player.clay]
                job = player.choose("job", jobs)
                if job == "dig":
                    player.clay += 3
                else:
                    player.clay -= 1 if job == "bowl" else 3
                    player.score += self.bowl if job == "bowl" else self.vase
                    self.sell(player, player.choose("market", ["town", "harbour"]))
            first = first.left
        return max(self.players.starting_with(first), key=lambda p: (p.score, p.clay))

    def sell(self, player, market):
        if market == "town":
            player.score += self.town
            self.town = 0
        else:
            player.score += self.harbour
            self.harbour = 0


class PottersOneMarket(Potters):
    """A pot earns the mean of both markets' custom, so it makes no difference where it is taken."""

    def sell(self, player, market):
        player.score += (self.town + self.harbour) // 2
        self.town = self.harbour = 0
