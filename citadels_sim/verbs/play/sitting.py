"""One person's game against the strategies, whether it is played in a terminal or in a browser."""

from functools import cached_property

from citadels_sim.engine.views import spaced
from citadels_sim.reporting.wording import joined
from citadels_sim.runner.playthrough import Bookmark, Playthrough
from citadels_sim.runner.rollouts import BEST, CLOSE
from citadels_sim.runner.runner import local_runner
from citadels_sim.verbs.chronicle import Chronicle
from citadels_sim.verbs.judge import Judge
from citadels_sim.verbs.review import Mistake, PlayedChoice, costliest

_HINT_GAMES = 20_000  # shared among the actions, after as many to find the best move of each
_MOST_MISTAKES = 3
_MARKS = {BEST: "suggested", CLOSE: "too close to call"}


class Sitting:
    """The game always stands at one of the person's choices, or at its end."""

    def __init__(self, game: Playthrough, seat: int, seed: int) -> None:
        self.game, self.seat, self._seed = game, seat, seed
        self.chronicle = Chronicle(game, [seat])
        self.made: list[tuple[PlayedChoice, Bookmark]] = []  # each with the game as it was just before
        self._play_on()

    @property
    def is_over(self) -> bool:
        return self.game.is_over or self._has_stalled

    def _play_on(self) -> None:
        game, self._has_stalled = self.game, False
        for _ in range(game.variant.most_steps):
            if game.is_over or (game.table.seat == self.seat and len(game.legal) > 1):
                return
            self.chronicle.apply(game.decide())
        self._has_stalled = True

    @property
    def question(self) -> str:
        game = self.game
        asked = game.game.questions[game.table.decision].help
        if not (asking := game.view(self.seat).get("asking")):
            return asked
        return f"{asked} {asking['source']}: {self.chronicle.stage.faces[asking['source']]['text']}"

    @property
    def options(self) -> dict[int, str]:
        names = self.game.vocabulary.names
        return {action: names[action] for action in self.game.legal}

    def choose(self, action: int) -> None:
        game = self.game
        choice = PlayedChoice(
            len(self.made) + 1, len(self.chronicle.frames), game.decision, game.known(), action
        )
        self.made.append((choice, game.snapshot()))
        self.chronicle.apply(action, {"number": choice.number, "seat": self.seat})
        self._play_on()

    def undo(self) -> str:
        """Take back the last choice, and return its name."""
        choice, bookmark = self.made.pop()
        self.game.restore(bookmark)
        del self.chronicle.frames[choice.frame :]
        self._has_stalled = False
        return self.options[choice.action]

    @cached_property
    def _judge(self) -> Judge:
        with local_runner(quiet=False) as runner:
            return Judge(self.game, self._seed, runner, self.seat)

    def hint(self) -> tuple[dict[int, str], str]:
        """Return what each action's best move is worth, the best first, and how that was found."""
        judge, known, games = self._judge, self.game.known(), _HINT_GAMES // len(self.game.legal)
        moves, verb = judge.moves(known), "wins" if judge.aim == "win_rate" else "scores"
        with local_runner(quiet=False) as runner:
            ranking = judge.rank(runner, known, range(games), moves.best(runner, judge.aim, _HINT_GAMES))
        told = {
            move.action: f"{moves.words(move)}: {verb} {judge.reading(ranking.value(move))}"
            + (f" ← {_MARKS[standing]}" if (standing := ranking.standing(move)) in _MARKS else "")
            for move in ranking.order
        }
        return told, f"Each is from {games:,} imagined games, in which {self._going_on()}."

    def review(self) -> tuple[list[tuple[Mistake, str]], str]:
        """Return the costliest choices, each with a sentence, and how they were found."""
        judge = self._judge
        with local_runner(quiet=False) as runner:
            mistakes = costliest([choice for choice, _ in self.made], judge, runner, _MOST_MISTAKES)
        told = [
            (
                each,
                f"Choice {each.choice.number} ({spaced(each.choice.decision)}): you {each.in_words(judge)}.",
            )
            for each in mistakes
        ]
        found = "They are" if told else "None of your choices was found to cost you anything. They are"
        return told, f"{found} judged on what you knew then, in imagined games in which {self._going_on()}."

    def _going_on(self) -> str:
        players = self._judge.run["players"]
        rivals = joined(list(dict.fromkeys(name for other, name in enumerate(players) if other != self.seat)))
        return f"you go on as {players[self.seat]}" + (f", against {rivals}" if rivals else "")
