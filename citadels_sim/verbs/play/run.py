"""The verb `play`, in which a person plays one game against the strategies."""

from dataclasses import replace
from functools import cached_property
from typing import Any

from citadels_sim.engine.card_columns import EFFECT
from citadels_sim.engine.cards import Columns
from citadels_sim.engine.positions import Position
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.engine.views import Facts, facts
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import narrow, normal
from citadels_sim.inputs.values import as_builtin
from citadels_sim.reporting.encoding import for_stdout
from citadels_sim.runner.playthrough import Bookmark, Playthrough
from citadels_sim.runner.runner import local_runner
from citadels_sim.strategies.lookup import RANDOM
from citadels_sim.strategies.players import groups_of, is_unnamed
from citadels_sim.strategies.scripts import DEFAULT
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import Number, PathLike, Players, PositionSpec, Setup
from citadels_sim.verbs.judge import Judge
from citadels_sim.verbs.play import report as wording
from citadels_sim.verbs.play.review import PlayedChoice, costliest
from citadels_sim.verbs.replay.report import ending, sentence_of

YOU = "you"
_HINT_GAMES = 20_000  # shared among the actions


def play(
    game: str,
    players: Players = None,
    *,
    rules: RulesSpec | None = None,
    seed: Number | None = None,
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    from_: PositionSpec | None = None,
) -> None:
    """Take a seat, and play one game by typing. The players sit in the listed order, and one of them is "you"."""
    setup = Setup.of(locals(), seating="fixed")
    if is_unnamed(players):
        plan = setup.plan(players)
        start = plan.variants[0].loaded
        mine = start.seat if isinstance(start, Position) else 0  # a position is your own view
    else:
        with error_context("--players"):
            listed, mine = _without_you(players)
        plan = setup.table(listed)
    first, you = plan.variants[0], replace(RANDOM, label=YOU)  # a placeholder that never makes your choices
    plan = plan.with_players([*first.scripts[:mine], you, *first.scripts[mine + 1 :]])
    with local_runner(quiet=False) as runner:
        plan = Roster(runner).trained(plan, deal=0)
        table = Playthrough(plan, plan.variants[0], 0)
    _say(
        f"{setup.game.title} under {first.label} rules, seed {plan.seed}.", *filter(None, [setup.game.caveat])
    )
    _say(", ".join(f"P{seat} is {name}" for seat, name in enumerate(table.players)) + ".")
    _say(f"Type an option's number or name, {wording.COMMANDS}.")
    sitting = _Sitting(table, mine, plan.seed)
    if sitting.play_out():
        _say("", *ending({"players": table.players}, table.outcome()), "", sep="\n")
        sitting.review()


def _without_you(players: object) -> tuple[list[Any], int]:
    """Return the players, with a placeholder in your seat, and that seat's number."""
    groups = groups_of(as_builtin(players))
    listed = [spec for number, spec in groups for _ in range(min(number, 99))]
    mine = [seat for seat, spec in enumerate(listed) if isinstance(spec, str) and normal(spec) == YOU]
    if not mine and listed and all(spec == DEFAULT for spec in listed):
        mine = [0]
    if len(mine) != 1:
        raise InputError(f'list "{YOU}" once, as in {YOU},{DEFAULT}.')
    return [DEFAULT if seat in mine else spec for seat, spec in enumerate(listed)], mine[0]


class _Sitting:
    def __init__(self, table: Playthrough, seat: int, seed: int) -> None:
        self._table, self._seat, self._seed = table, seat, seed
        self._cards = wording.described_cards(table.variant.ruleset)
        self._made: list[tuple[PlayedChoice, Bookmark]] = []  # each with the game as it was just before

    @cached_property
    def _rollouts(self) -> Judge:
        with local_runner(quiet=False) as runner:
            return Judge(self._table, self._seed, runner, self._seat)

    def play_out(self) -> bool:
        """Return whether the game was played to its end."""
        table, is_shown = self._table, False
        if table.game.overview:
            self._tell_events()
        while not table.is_over:
            if table.table.seat != self._seat or len(table.legal) == 1:
                is_shown &= bool(table.table.seat == self._seat)
                self._apply(table.decide())
                continue
            if not is_shown:
                _say("", *wording.position(self._facts()), sep="\n")
            if (action := self._ask()) is None:
                return False
            choice = PlayedChoice(len(self._made) + 1, table.decision, table.known(), action)
            self._made.append((choice, table.snapshot()))
            self._apply(action)
            is_shown = True
        return True

    def review(self) -> None:
        rollouts = self._rollouts
        with local_runner(quiet=False) as runner:
            choices = [choice for choice, _ in self._made]
            mistakes = costliest(choices, rollouts, runner)
        _say(*wording.review(mistakes, rollouts, self._seat), sep="\n")

    def _facts(self) -> Facts:
        return facts(self._table.view(self._seat))

    def _apply(self, action: int) -> None:
        before = self._facts()
        self._table.apply(action)
        if self._table.game.overview:
            self._tell_events()
            return
        for event in self._table.new_events():  # any other event may hold a secret
            if event["event"] == EFFECT and self._table.game.effects:
                _say(f"  · P{event['seat']}, by the {event['source']}: {event['words']}")
        if news := wording.changes(before, self._facts()):
            _say(f"  · {news}")

    def _tell_events(self) -> None:
        table = self._table
        tellings = {event.name.lower(): telling for event, telling in table.game.tellings.items()}
        for event in table.new_events(self._seat):
            telling = tellings[event["event"]]
            _say(("\n" if telling.is_heading else "  · ") + sentence_of(event, telling))
        if table.is_over:
            _say("", *wording.position(facts(table.overview())), sep="\n")

    def _ask(self) -> int | None:
        """Return the action that the user types, or None to stop."""
        by_text = self._offer()
        while True:
            try:
                typed = normal(narrow(input(f"P{self._seat}> ")))
            except EOFError:
                return None
            if typed in by_text or typed == "quit":
                return by_text.get(typed)
            if typed in ("hint", "?"):
                self._hint()
            elif typed == "look":
                now = self._facts()
                _say(*wording.position(now), *wording.cards_in_sight(now, self._cards), sep="\n")
            elif typed == "undo":
                self._undo()
                by_text = self._offer()
            else:
                _say(f"Type an option's number or name, {wording.COMMANDS}.")

    def _offer(self) -> dict[str, int]:
        """Print the question, and return the actions by what may be typed for them."""
        table, actions = self._table, self._table.legal
        _say(f"Choice {len(self._made) + 1}. {table.game.questions[table.table.decision].help}")
        names = [table.vocabulary.names[action] for action in actions]
        _say(*wording.menu(names, self._cards), sep="\n")
        by_name = {
            normal(name): action
            for name, mask in table.vocabulary.words.items()
            for action in actions
            if mask == 1 << action
        }
        return by_name | dict(zip(wording.keys_of(names), actions, strict=True))

    def _undo(self) -> None:
        if not self._made:
            _say("You have made no choice yet.")
            return
        choice, snapshot = self._made.pop()
        self._table.restore(snapshot)
        _say(f"You take back {self._table.vocabulary.names[choice.action]}.")
        _say("", *wording.position(self._facts()), sep="\n")

    def _hint(self) -> None:
        rollouts, games = self._rollouts, _HINT_GAMES // len(self._table.legal)
        with local_runner(quiet=False) as runner:
            ranking = rollouts.rank(runner, self._table.known(), range(games))
        _say(*wording.hint(ranking, rollouts, self._seat, games), sep="\n")


def _say(*texts: str, sep: str = " ") -> None:
    print(for_stdout(sep.join(texts)))
