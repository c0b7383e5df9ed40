"""`Rollouts`, which judges the decisions of one game for `play` and `replay`."""

from collections.abc import Sequence

from citadels_sim.engine.optional.positions import Known
from citadels_sim.engine.positions.position import Position
from citadels_sim.runner.plan import Plan, Variant, runs_python
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.trying import Trying
from citadels_sim.runs.arguments import default_metric, read_sampling
from citadels_sim.runs.estimates import describe_run
from citadels_sim.runs.ranking import Ranking
from citadels_sim.strategies.lookup import best_player

CONFIDENCE = 0.95


class Rollouts:
    """Each seat plays on as it is seated. The best player stands in for a person, and for any slow strategy."""

    def __init__(self, game: Playthrough, seed: int, person: int | None = None) -> None:
        ruleset, best = game.variant.ruleset, best_player(game.game)
        fast = {each.label: each for each in game.variant.scripts if not (each.searches or runs_python(each))}
        scripts = [
            best if seat == person else fast.get(label, best) for seat, label in enumerate(game.players)
        ]
        self._plan = Plan([Variant(ruleset.label, ruleset, scripts)], seed, is_seating_random=False)
        self.aim = default_metric(self._plan)
        self.run = describe_run("advise", self._plan, 0, read_sampling(game.game, None, None, CONFIDENCE), 0)

    def rank(self, runner: Runner, known: Known, deals: range, only: Sequence[int] = ()) -> Ranking:
        """Play each action out in each deal. What the deciding seat does not know is drawn afresh."""
        work = Trying(self._plan, deals, Position(self._plan.game, known), only)
        return Ranking(work, runner.probe(work, deals, is_announced=False), self.aim, CONFIDENCE)
