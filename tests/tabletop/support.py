"""Small games, written as the body of `play`."""

from pathlib import Path
from textwrap import dedent, indent

import pytest

import citadels_sim as cs
from citadels_sim.catalogue import find_game
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.verbs.arguments import Setup
from tests.support.command import ROOT

EXAMPLES = {
    name: str(ROOT / "citadels_sim" / "examples" / f"{name}.py")
    for name in ("night_market", "hearts", "goofspiel", "liars_dice")
}
BAZAAR = str(ROOT / "tests" / "stored" / "plain_python" / "bazaar.py")

_FRAME = """\
from citadels_sim.tabletop import *
CARDS = Cards([{{"suit": s, "rank": n, "copies": 2}} for s in ("red", "blue") for n in (1, 2, 3)])
{top}
class Person(Player):
    hand = Zone(seen_by=OWNER)
    gold = 0
{player}
class Small(Game):
    players = Players(Person, {seats})
    deck = Zone(CARDS, seen_by=NOBODY)
    pile = Zone()
{game}
    def play(self):
        self.deck.shuffle()
        for each in self.players:
            self.deck.deal(2, to=each.hand)
        a, b = self.players[0], self.players[-1]
{rules}
"""


def small(rules, top="", player="", game="", seats=3, name="small.py"):
    """Write a game in which each player has two cards. `a` is the first player, and `b` the last."""
    parts = {"player": (player, 4), "game": (game, 4), "rules": (rules, 8), "top": (top, 0)}
    filled = {key: indent(dedent(text).strip("\n"), " " * depth) for key, (text, depth) in parts.items()}
    Path(name).write_text(_FRAME.format(seats=seats, **filled), "utf-8")
    return name


def refusal(file):
    with pytest.raises(cs.InputError) as caught:
        find_game(file)
    return str(caught.value)


def marked_places(file):
    """Return the place of each line that ends in `# here`."""
    lines = enumerate(Path(file).read_text("utf-8").split("\n"), 1)
    return [f"{file}:{number}" for number, line in lines if line.endswith("# here")]


def playthroughs(file, games, seats=None, rules=None):
    game = find_game(file)
    plan = Setup(game, rules, seed=1).plan(f"{seats or game.usual_players}xrandom")
    return (Playthrough(plan, plan.variants[0], index) for index in range(games))


def at_random(file, seats=3, games=4000, **more):
    return cs.simulate(file, f"{seats}xrandom", games=games, seed=1, quiet=True, **more)


def metrics_of(result):
    return result.tables["metrics"].set_index("metric").estimate


def win_rates(result):
    return result.tables["seats"].query("metric == 'win_rate'").estimate.tolist()
