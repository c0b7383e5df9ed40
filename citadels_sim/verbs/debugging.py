"""`Game.debug`, which plays one game of a run in the interpreter."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

from citadels_sim.catalogue import find_game
from citadels_sim.engine.rules import RulesSpec, read_rules
from citadels_sim.inputs import values
from citadels_sim.runner.plan import MAX_GAMES, Plan
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.runner import local_runner
from citadels_sim.tabletop import Game
from citadels_sim.tabletop.design import Design
from citadels_sim.tabletop.interpreter import Chooser, Interpreter, RandomChooser, deal_key
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import Players, Setup


class _Follower:
    """It has the run's own players choose, in a compiled game that keeps one step behind, so Python fails first."""

    def __init__(self, plan: Plan, index: int) -> None:
        self._plan, self._index, self._actions = plan, index, list[int]()

    @cached_property
    def _game(self) -> Playthrough:
        return Playthrough(self._plan, self._plan.variants[0], self._index)

    def __call__(self, seat: int, decision: str, options: Sequence[Any]) -> int:
        if self._actions:
            self._game.new_events()
            self._game.apply(self._actions[-1])
        self._actions.append(self._game.decide())
        return self._game.legal.index(self._actions[-1])


def debug(declared: type[Game], seed: int, index: int, players: Players, rules: RulesSpec | None) -> Game:
    """With random players and the usual rules it compiles nothing, so it also runs a game that cannot be compiled."""
    design, deal = Design(declared), values.whole_number(index, "the index", 0, MAX_GAMES)
    seed = values.whole_number(seed, "the seed", 0, 2**63 - 1)
    chooser: Chooser
    if players is None or isinstance(players, int):
        seats = values.whole_number(
            players or design.usual, "the number of players", design.counts[0], design.counts[-1]
        )
        chooser, ruleset = RandomChooser(seed, deal, seats), rules and read_rules(find_game(declared), rules)
    else:
        plan = Setup(find_game(declared), rules, seed).plan(players)
        seats, deal, ruleset = plan.seats, deal // plan.rotations, plan.variants[0].ruleset
        with local_runner(quiet=False) as runner:
            chooser = _Follower(Roster(runner).trained(plan, deal=deal), index)
    setting = design.setting(seats)
    if ruleset:
        options = {name: each.encode(ruleset.options[name]) for name, each in design.options.items()}
        setting = design.setting(seats, options, ruleset.cards)
    (interpreter := Interpreter(setting, deal_key(seed, deal), chooser)).play()
    return interpreter.game
