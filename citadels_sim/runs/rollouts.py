"""`Rollouts`, which judges the decisions of one game for `play` and `replay`."""

from collections.abc import Sequence
from functools import cache

from citadels_sim.engine.optional.positions import Known
from citadels_sim.engine.positions.position import Position
from citadels_sim.runner.plan import Plan, Variant, runs_python
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.work.trying import Trying
from citadels_sim.runs.arguments import default_metric, read_sampling
from citadels_sim.runs.estimates import describe_run
from citadels_sim.runs.learned.training import one_player
from citadels_sim.runs.players import default_player, told_apart
from citadels_sim.runs.ranking import Ranking

CONFIDENCE = 0.95


class Rollouts:
    """Each seat plays on as it is seated. The default player stands in for a person, and for any slow strategy."""

    def __init__(self, game: Playthrough, seed: int, runner: Runner, person: int | None = None) -> None:
        ruleset, seats = game.variant.ruleset, len(game.players)
        fast = {each.label: each for each in game.variant.scripts if not (each.searches or runs_python(each))}
        kept = [None if seat == person else fast.get(label) for seat, label in enumerate(game.players)]
        strong = cache(lambda: one_player(default_player([ruleset], [seats]), ruleset, seats, runner))
        scripts = told_apart([each or strong() for each in kept])
        self._plan = Plan([Variant(ruleset.label, ruleset, scripts)], seed, is_seating_random=False)
        self.aim = default_metric(self._plan)
        self.run = describe_run("advise", self._plan, 0, read_sampling(game.game, None, None, CONFIDENCE), 0)

    def rank(self, runner: Runner, known: Known, deals: range, only: Sequence[int] = ()) -> Ranking:
        """Play each action out in each deal. What the deciding seat does not know is drawn afresh."""
        work = Trying(self._plan, deals, Position(self._plan.game, known), only)
        return Ranking(work, runner.probe(work, deals, is_announced=False), self.aim, CONFIDENCE)
