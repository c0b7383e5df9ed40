"""Games in which the players have different aims."""

# ruff: noqa: RUF012

from citadels_sim.tabletop import NOBODY, OWNER, Cards, Game, Player, Players, Zone, feature, number


class Woodsman(Player):
    role = "warden"

    @feature
    def quarry(self, number):
        """The game in this wood."""
        return self.game.woods[number]


class Poacher(Game):
    """Each night a poacher and a warden pick a wood in secret, and the poacher bags its game unless they meet.

    The warden scores a wage every night and a reward for each arrest, and loses a tie.
    """

    players = Players(Woodsman, 2, 2)
    wage = number(2, 0, 6, "The warden's points for each night.")
    reward = number(2, 0, 12, "The warden's points for an arrest.")
    woods = [0, 0, 0, 0, 0]

    def play(self):
        poacher = self.pick(self.players)
        poacher.role = "poacher"
        warden = poacher.left
        for _ in self.rounds(10):
            self.woods = [self.pick([0, 0, 1, 2, 4, 6, 8]) for _ in range(5)]
            picks = self.players.choose_together("wood", lambda p: range(5))
            warden.score += self.wage
            if picks[poacher] == picks[warden]:
                warden.score += self.reward
            else:
                poacher.score += self.woods[picks[poacher]]
        return poacher if poacher.score >= warden.score else warden


class PoacherWellPaidWarden(Poacher):
    """The warden's wage is 3, which the poacher can seldom match."""

    wage = number(3, 0, 6, "The warden's points for each night.")


FACTIONS = Cards([{"name": name, "track": i} for i, name in enumerate(["Guild", "Temple", "Garrison"])])


class Councillor(Player):
    allegiance = Zone(seen_by=OWNER)

    @property
    def role(self):
        return self.allegiance.top.name

    @feature
    def gain(self, number):
        """What this motion gives your faction, less what it gives the others."""
        effects = self.game.motions[3 * number : 3 * number + 3]
        return sum(3 * effects[card.track] for card in self.allegiance) - sum(effects)


class Council(Game):
    """Each councillor secretly serves a faction, and in turn passes one of three motions that give the factions favour.

    At the end all guess whom the next councillor serves, and a right guess adds to their own faction's favour.
    """

    players = Players(Councillor, 3, 3)
    unmasking = number(3, 0, 10, "The points for a right guess.")
    GUILD_START = 0
    factions = Zone(FACTIONS, seen_by=NOBODY)
    favour = [0, 0, 0]
    motions = [0] * 9

    def play(self):
        self.factions.shuffle()
        for player in self.players:
            self.factions.deal(1, to=player.allegiance)
        self.favour[0] = self.GUILD_START
        first = self.pick(self.players)
        for _ in self.rounds(5):
            for player in self.players.starting_with(first):
                self.motions = [self.roll(4) - 1 for _ in range(9)]
                motion = player.choose("motion", range(3))
                for track in range(3):
                    self.favour[track] += self.motions[3 * motion + track]
        guesses = self.players.choose_together("guess", lambda p: ["Guild", "Temple", "Garrison"])
        for player in self.players:
            player.score = self.favour[player.allegiance.top.track]
            if guesses[player] == player.left.role:
                player.score += self.unmasking
        return max(self.players.starting_with(first), key=lambda p: p.score)


class CouncilRichGuild(Council):
    """The Guild starts with 4 favour, and the other factions with none."""

    GUILD_START = 4
