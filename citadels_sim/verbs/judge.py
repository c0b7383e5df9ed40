"""`Judge`, which judges the decisions of one game for `play` and `replay`."""

from collections.abc import Sequence
from functools import cache

from citadels_sim.engine.hooks import Known
from citadels_sim.engine.positions import Position
from citadels_sim.reporting.wording import Reading
from citadels_sim.runner.estimates import columns
from citadels_sim.runner.plan import Plan, Variant, default_metric, runs_python
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.rollouts import Move, Ranking, Rollouts
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.ratios import Estimate
from citadels_sim.strategies.players import default_player, told_apart
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import Setup
from citadels_sim.verbs.findings import describe_run
from citadels_sim.verbs.moves import Moves

CONFIDENCE = 0.95


class Judge:
    """Each seat plays on as it is seated. The default player stands in for a person, and for any slow strategy."""

    def __init__(self, game: Playthrough, seed: int, runner: Runner, person: int | None = None) -> None:
        ruleset, seats = game.variant.ruleset, len(game.players)
        fast = {each.label: each for each in game.variant.scripts if not (each.searches or runs_python(each))}
        kept = [None if seat == person else fast.get(label) for seat, label in enumerate(game.players)]
        strong = cache(lambda: Roster(runner).one_player(default_player([ruleset]), ruleset, seats))
        scripts = told_apart([each or strong() for each in kept])
        self._plan = Plan([Variant(ruleset.label, ruleset, scripts)], seed, is_seating_random=False)
        self.aim = default_metric(self._plan)
        self.run = describe_run(
            "advise", self._plan, 0, Setup(game.game, confidence=CONFIDENCE).sampling(), 0
        )

    def moves(self, known: Known) -> Moves:
        return Moves(self._plan, Position(self._plan.game, known))

    def rank(self, runner: Runner, known: Known, deals: range, only: Sequence[Move] = ()) -> Ranking:
        """Play each move out in each deal. What the deciding seat does not know is drawn afresh."""
        work = Rollouts(self._plan, deals, Position(self._plan.game, known), only)
        return Ranking(work, runner.probe(work, deals, is_announced=False), self.aim, CONFIDENCE)

    def reading(self, figure: Estimate) -> Reading:
        return Reading(self.run, {"metric": self.aim, **columns(figure)})
