"""Rounds of Tower of Doubt with the towers standing as a test says."""

from citadels_sim.games.tower_of_doubt.options import Rules
from citadels_sim.games.tower_of_doubt.rules import show_towers
from citadels_sim.games.tower_of_doubt.state import State
from citadels_sim.jit.kernels import entry
from tests.support.scenario import Scenario

# Towers 1 to 6 are worth 0, 1, 2, 2, 3 and 4. Seat 0 sees the first two faces of each.
IN_ORDER = ("----", "x---", "xx--", "x-x-", "-xxx", "xxxx")


@entry
def _show_towers(state: State, rules: Rules) -> None:
    show_towers(state, state.table.now.vanished)


class Round(Scenario):
    def __init__(self, rules=None, towers=IN_ORDER):
        super().__init__("tower-of-doubt", "2xrandom", rules)
        self.stand(towers)

    def stand(self, towers=IN_ORDER):
        self.state.faces[:] = [int(faces[::-1].replace("x", "1").replace("-", "0"), 2) for faces in towers]
        _show_towers(self.state, self.rules)
        return self

    def choose(self, *towers):
        return self.play(*(f"tower {tower}" for tower in towers))

    def end_with(self, starter, second):
        """Play a round in which each player claims these two towers."""
        return self.stand().choose(1, 2, starter[0], second[0], starter[1], second[1])

    @property
    def chips(self):
        return list(self.table.scores[:2])
