"""Games of dice and of pushing your luck."""

# ruff: noqa: RUF012

from citadels_sim.tabletop import Game, Player, Players, feature, number


class Diver(Player):
    @feature
    def lead(self):
        """Your pearls less your rival's."""
        return self.score - self.left.score


class PearlDivers(Game):
    """Each dive finds more pearls and meets a stronger current, which may sweep the whole catch away.

    The pearls are finer as the season goes on.
    """

    players = Players(Diver, 2, 2)
    catch = 0
    current = 0

    def play(self):
        first = self.pick(self.players)
        for day in self.rounds():
            for player in self.players.starting_with(first):
                self.outing(player, day)
            first = first.left
            if self.season_ends(day):
                break
        return max(self.players.starting_with(first), key=lambda p: p.score)

    def outing(self, player, day):
        self.catch = self.roll(6) + day
        self.current = self.roll(6)
        while player.choose("move", ["dive", "surface"]) == "dive":
            if self.roll(8) <= self.current:
                return
            self.catch += self.roll(6) + day
            self.current += 1
        player.score += self.catch

    def season_ends(self, day):
        return day == 8


class PearlDiversMonsoon(PearlDivers):
    """The season ends on a roll of 1 on an eight-sided die, so it may last one day or thirty."""

    def season_ends(self, day):
        return self.roll(8) == 1


class Cook(Player):
    pot = 0

    @feature
    def room(self, number):
        """The room that this die would leave in your pot."""
        return self.game.order - self.pot - number

    @feature
    def serves(self, number):
        """Whether this die fills your pot exactly."""
        return self.pot + number == self.game.order


class SoupKitchen(Game):
    """Cooks draft dice into their pots, and serve on reaching the size of the order.

    An exact pot scores the whole order, and one that boils over scores 2.
    """

    players = Players(Cook, 2, 3, usual=3)
    dice = []
    order = 0

    def play(self):
        first = self.pick(self.players)
        for _ in self.rounds(12):
            self.order = 5 + self.roll(4)
            self.dice = sorted(self.roll(6) for _ in range(len(self.players) + 1))
            for player in self.players.starting_with(first):
                die = player.choose("die", self.dice)
                self.dice.remove(die)
                player.pot += die
                if player.pot >= self.order:
                    player.score += self.order if player.pot == self.order else 2
                    player.pot = 0
            first = first.left
        best = max(self.standing(p) for p in self.players)
        return [p for p in self.players if self.standing(p) == best]

    def standing(self, player):
        return player.score * 10 + player.pot


class SoupKitchenStars(SoupKitchen):
    """Cooks are ranked only by stars, one for every 7 points, so they often finish level."""

    def standing(self, player):
        return player.score // 7


class Sailor(Player):
    pass


class Lifeboat(Game):
    """Two sailors must row a leaking boat to shore before dark, and both lose if it fills.

    In each turn dice say how well rowing, bailing and patching would go.
    """

    players = Players(Sailor, 2, 2)
    cooperative = True
    distance = number(42, 10, 60, "How far away the shore is.")
    water = 0
    leak = 1
    oars = 0
    bucket = 0
    tar = 0

    def play(self):
        for _ in self.rounds(8):
            for player in self.players:
                self.oars, self.bucket, self.tar = self.roll(6), self.scoop(), self.roll(4) - 1
                task = player.choose("task", ["row", "bail", "patch"])
                if task == "row":
                    self.distance -= self.oars
                elif task == "bail":
                    self.water = max(0, self.water - self.bucket)
                else:
                    self.leak = max(0, self.leak - self.tar)
            self.water += self.leak
            self.leak += 1
            if self.water > 12:
                return False
        return self.distance <= 0

    def scoop(self):
        return 3 + self.roll(6)


class LifeboatThimble(Lifeboat):
    """Bailing removes no more than one water, so it is never worth a turn."""

    def scoop(self):
        return self.roll(2) - 1


class Prospector(Player):
    stamina = 12

    @feature
    def ore(self, number):
        """The ore that lies at this depth."""
        return self.game.seams[number]


class Prospectors(Game):
    """Each day shows the ore at four depths, and a seam that is dug is gone.

    Digging costs as much stamina as the depth, and a die adds a few stray nuggets.
    """

    players = Players(Prospector, 2, 2)
    seams = [0, 0, 0, 0]

    def play(self):
        first = self.pick(self.players)
        for _ in self.rounds(10):
            self.seams = [self.roll(3 + 3 * depth) for depth in range(4)]
            for player in self.players.starting_with(first):
                depth = player.choose("depth", range(min(3, player.stamina) + 1))
                player.stamina -= depth
                player.score += self.seams[depth] + self.nuggets()
                self.seams[depth] = 0
            first = first.left
        return max(self.players.starting_with(first), key=lambda p: (p.score, p.stamina))

    def nuggets(self):
        return self.roll(3) - 1


class ProspectorsMotherLode(Prospectors):
    """One dig in four, at any depth, strikes a lode that is worth more than all the careful digging."""

    def nuggets(self):
        return 40 + self.roll(60) if self.roll(4) == 1 else 0
