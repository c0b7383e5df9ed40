"""The search for a person's costliest choices in a finished game."""

from collections.abc import Sequence
from dataclasses import dataclass

from citadels_sim.engine.hooks import Known
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.ratios import Estimate
from citadels_sim.verbs.judge import Judge

# Each stage has deals of its own, and keeps this many choices. So picking them does not inflate the final figures.
_STAGES = ((range(150), 8), (range(150, 1500), 3))
_FINAL_DEALS = range(1500, 7500)


@dataclass(frozen=True)
class PlayedChoice:
    number: int  # among the person's choices, from 1
    decision: str
    known: Known
    action: int


@dataclass(frozen=True)
class Mistake:
    choice: PlayedChoice
    chosen: str
    better: str
    loss: Estimate


def costliest(choices: Sequence[PlayedChoice], rollouts: Judge, runner: Runner) -> list[Mistake]:
    """Return up to three choices that clearly cost something, the worst first."""
    suspects = [(each, each.action) for each in choices]  # each with the action that seems best
    for deals, kept in _STAGES:
        judged: list[tuple[float, PlayedChoice, int]] = []
        for choice, _ in suspects:
            runner.progress.report("Looking back over your choices", len(judged) / len(suspects))
            ranking = rollouts.rank(runner, choice.known, deals)
            judged.append((ranking.loss(choice.action).estimate, choice, ranking.order[0]))
        judged.sort(key=lambda each: -each[0])
        suspects = [(choice, best) for loss, choice, best in judged[:kept] if loss > 0]
    mistakes = []
    for choice, best in suspects:
        ranking = rollouts.rank(runner, choice.known, _FINAL_DEALS, (best, choice.action))
        loss = ranking.gain(best, over=choice.action)
        mistakes.append(Mistake(choice, ranking.name(choice.action), ranking.name(best), loss))
    return sorted((each for each in mistakes if each.loss.low > 0), key=lambda each: -each.loss.estimate)
