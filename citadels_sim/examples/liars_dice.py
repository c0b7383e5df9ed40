"""One round of Liar's Dice, a traditional game of bluff for two.

Each player rolls in secret. They take turns to make a higher claim about all the dice, such as "three fours", until one
calls the other a liar. Sixes count as any face.
"""

from citadels_sim.tabletop import Game, Player, Players, number, secret


class Bluffer(Player):
    dice = secret([])


class LiarsDice(Game):
    players = Players(Bluffer, 2)
    dice_each = number(2, 1, 5, "The dice that each player rolls.")

    def play(self) -> Bluffer:
        for player in self.players:
            player.dice = [self.roll(6) for _ in range(self.dice_each)]
        player, claim = self.players[0], (0, 6)
        for _ in self.rounds():
            higher = [
                (n, face)
                for n in range(1, 2 * self.dice_each + 1)
                for face in range(1, 7)
                if (n, face) > claim
            ]
            answer = player.choose("claim", higher + (["liar"] if claim[0] else []))
            if answer == "liar":
                break
            player, claim = player.left, answer
        wanted, face = claim
        found = sum(die in (face, 6) for each in self.players for die in each.dice)
        return player.right if found >= wanted else player
