"""The search for the costliest choices of a finished game."""

from collections.abc import Sequence
from dataclasses import dataclass

from citadels_sim.engine.hooks import Known
from citadels_sim.runner.rollouts import Move
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.ratios import Estimate
from citadels_sim.verbs.judge import Judge

# Each stage has deals of its own, and keeps so many choices for each mistake that is wanted. So picking them does not
# inflate the final figures.
_STAGES = ((range(150), 3), (range(150, 1500), 1))
_FINAL_DEALS = range(1500, 7500)
_COMPLETING_GAMES = 6000
_CLEARLY = 0.25  # the share of a loss that must remain at the low end of its interval


@dataclass(frozen=True)
class PlayedChoice:
    number: int  # as the page or the terminal counts them
    frame: int  # that it led to
    decision: str
    known: Known
    action: int


@dataclass(frozen=True)
class Mistake:
    choice: PlayedChoice
    chosen: str
    better: str
    loss: Estimate

    def in_words(self, judge: Judge) -> str:
        return f'chose "{self.chosen}", but "{self.better}" was better by {judge.reading(self.loss).change}'


def costliest(choices: Sequence[PlayedChoice], judge: Judge, runner: Runner, most: int) -> list[Mistake]:
    """Return the choices that clearly cost most, the worst first. Each action is judged by its best whole move."""
    suspects = [(each, each.action) for each in choices]  # each with the action that seems best
    for deals, kept in _STAGES:
        judged: list[tuple[float, PlayedChoice, int]] = []
        for choice, _ in suspects:
            runner.progress.report("Looking back over the choices", len(judged) / len(suspects))
            ranking = judge.rank(runner, choice.known, deals)
            judged.append((ranking.loss(Move(choice.action)).estimate, choice, ranking.order[0].action))
        judged.sort(key=lambda each: -each[0])
        suspects = [(choice, best) for loss, choice, best in judged[: kept * most] if loss > 0]
    mistakes = []
    for choice, best in suspects:
        moves = judge.moves(choice.known)
        better, chosen = moves.best(runner, judge.aim, _COMPLETING_GAMES, (best, choice.action))
        loss = judge.rank(runner, choice.known, _FINAL_DEALS, (better, chosen)).gain(better, over=chosen)
        mistakes.append(Mistake(choice, moves.words(Move(choice.action)), moves.words(better), loss))
    clear = (each for each in mistakes if each.loss.low > _CLEARLY * each.loss.estimate > 0)
    # A choice that only put off the better move is not blamed for what was then done in its place.
    in_order = sorted(clear, key=lambda each: each.choice.number)
    distinct = {(int(each.choice.known.table.seat), each.better): each for each in in_order}
    return sorted(distinct.values(), key=lambda each: -each.loss.estimate)
