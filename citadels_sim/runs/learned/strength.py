"""The check that a learner is no weaker than the scripts that come with its game."""

from citadels_sim.runner.plan import Plan
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.training.learners import Task
from citadels_sim.runner.work.deals import Blocking
from citadels_sim.runner.work.race import SEARCH_DEALS
from citadels_sim.stats.ratios import Estimate
from citadels_sim.strategies.lookup import best_script, read_script, script_names
from citadels_sim.strategies.model import Script
from citadels_sim.strategies.network.policy import NetworkPolicy

_GAMES = 400, 8000  # at each table. The second number is played only if the first leaves a doubt
_CONFIDENCE = 0.95


def stronger_script(task: Task, player: Script, runner: Runner) -> Script | None:
    """Return the script that beats the player by most, if any clearly does so by more than the margin."""
    game = task.ruleset.game
    if isinstance(task.start.policy, NetworkPolicy):  # `master` is far ahead of the lesser scripts
        scripts = [best_script(game)]
    else:
        scripts = [read_script(game, name) for name in script_names(game)]
    leads = [(_lead(task, player, each, runner), each) for each in scripts]
    margin = game.metrics.by_name[task.aim].margin
    beaten = [(lead, each) for lead, each in leads if lead.high < 0 and lead.estimate < -margin]
    return min(beaten, key=lambda pair: pair[0].estimate)[1] if beaten else None


def _lead(task: Task, player: Script, script: Script, runner: Runner) -> Estimate:
    """Return how much more the player gets than the script would in its seat.

    A lone outsider may suffer from a table's habits, so this is the mean over a table of each.
    """
    plan = Plan(
        [*task.challenges(player, script, script), *task.challenges(player, script, player)], task.seed
    )
    is_rate = plan.game.metrics.by_name[task.aim].is_rate
    for games in _GAMES:
        deals = range(SEARCH_DEALS, SEARCH_DEALS + games // plan.rotations)
        work = Blocking(plan, deals, only=task.aim)
        part = runner.probe(work, deals, is_announced=False)
        first, second, third, fourth = (work.measured(part, each, len(deals)) for each in range(4))
        lead = ((first - second + third - fourth) * (plan.sign_of(task.aim) / 2)).difference(
            _CONFIDENCE, is_rate
        )
        if lead.low > 0:
            break
    return lead
