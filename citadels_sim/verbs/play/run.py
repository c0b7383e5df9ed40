"""The verb `play`, in which a person plays one game against the strategies."""

from dataclasses import replace
from typing import Any

from citadels_sim.engine.game import Game
from citadels_sim.engine.reading_rules import RulesSpec
from citadels_sim.engine.settings.cards import EFFECT
from citadels_sim.engine.views import facts
from citadels_sim.games import find_game
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import narrow, normal
from citadels_sim.inputs.values import as_builtin
from citadels_sim.jit.bits import members
from citadels_sim.runner.plan import Variant
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.progress import show_progress
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.threads import available_cores
from citadels_sim.runs import arguments
from citadels_sim.runs.arguments import Number, PathLike, Players
from citadels_sim.runs.learned.training import trained
from citadels_sim.runs.players import groups_of
from citadels_sim.runs.positions import PositionSpec
from citadels_sim.strategies.lookup import RANDOM, SEARCH, read_script
from citadels_sim.strategies.model import DEFAULT
from citadels_sim.strategies.scratch import thread_scratch
from citadels_sim.strategies.strategy import Strategy
from citadels_sim.verbs.play import page as wording
from citadels_sim.verbs.replay.page import ending

YOU = "you"
_HINT = f"{SEARCH}:iterations=4000"


def play(
    game: str,
    players: Players = None,
    *,
    rules: RulesSpec | None = None,
    seed: Number | None = None,
    cards: PathLike | None = None,
    powers_by_name: bool = False,
    from_: PositionSpec | None = None,
) -> None:
    """Take a seat, and play one game by typing. The players sit in the listed order, and one of them is "you"."""
    found = find_game(game)
    with error_context("--players"):
        listed, mine = _without_you(found, players)
    plan = arguments.read_plan(
        found, [rules], listed, cards, seed, "fixed", from_, powers_by_name=powers_by_name
    )
    first, you = plan.variants[0], replace(RANDOM, label=YOU)  # a placeholder that never makes your choices
    variant = Variant(
        first.label, first.ruleset, [*first.scripts[:mine], you, *first.scripts[mine + 1 :]], first.save
    )
    with show_progress(quiet=False) as progress:
        plan = trained(replace(plan, variants=[variant]), Runner(available_cores(), progress))
        table = Playthrough(plan, plan.variants[0], 0)
    print(f"{found.title} under {first.label} rules, seed {plan.seed}.", *filter(None, [found.caveat]))
    print(", ".join(f"P{seat} is {name}" for seat, name in enumerate(table.players)) + ".")
    print("Type an option's number or name, `hint`, `look` or `quit`.")
    if _Sitting(table, mine).play_out():
        print("\n" + "\n".join(ending({"players": table.players}, table.outcome())))


def _without_you(game: Game, players: object) -> tuple[list[Any], int]:
    """Return the players, with a placeholder in your seat, and that seat's number."""
    groups = groups_of(game.usual_players if players is None else as_builtin(players))
    listed = [spec for number, spec in groups for _ in range(min(number, 99))]
    mine = [seat for seat, spec in enumerate(listed) if isinstance(spec, str) and normal(spec) == YOU]
    if not mine and listed and all(spec == DEFAULT for spec in listed):
        mine = [0]
    if len(mine) != 1:
        raise InputError(f'list "{YOU}" once, as in {YOU},{DEFAULT}.')
    return [DEFAULT if seat in mine else spec for seat, spec in enumerate(listed)], mine[0]


class _Sitting:
    def __init__(self, table: Playthrough, seat: int) -> None:
        self._table, self._seat = table, seat
        self._cards = wording.described_cards(table.variant.ruleset)
        self._hint_strategy = Strategy(read_script(table.game, _HINT), table.variant.ruleset)

    def play_out(self) -> bool:
        """Return whether the game was played to its end."""
        table, shown = self._table, None
        seen = facts(table.view(self._seat))
        while not table.is_over:
            actions = list(members(int(table.secrets[self._seat].legal)))
            if table.table.seat != self._seat or len(actions) == 1:
                action, shown = table.decide(), shown if table.table.seat == self._seat else None
            else:
                print(*["", *wording.position(seen)] if shown is None else [], sep="\n")
                if (action := self._ask(actions)) < 0:
                    return False
                shown = seen
            table.apply(action)
            for event in table.new_events():  # any other event may hold a secret
                if event["event"] == EFFECT and table.game.effects:
                    print(f"  · P{event['seat']}, by the {event['source']}: {event['words']}")
            before, seen = seen, facts(table.view(self._seat))
            if news := wording.changes(before, seen):
                print(f"  · {news}")
        return True

    def _ask(self, actions: list[int]) -> int:
        """Return the action that the user types, or -1 to stop."""
        table, names = self._table, self._table.vocabulary.names
        print(table.game.questions[table.table.decision].help)
        print(*wording.menu([names[action] for action in actions], self._cards), sep="\n")
        by_text = {
            normal(name): action
            for name, mask in table.vocabulary.words.items()
            for action in actions
            if mask == 1 << action
        }
        by_text |= {str(number): action for number, action in enumerate(actions, 1)}
        while True:
            try:
                typed = normal(narrow(input(f"P{self._seat}> ")))
            except EOFError:
                return -1
            if typed in by_text or typed == "quit":
                return by_text.get(typed, -1)
            if typed in ("hint", "?"):
                self._hint(actions)
            elif typed == "look":
                now = facts(table.view(self._seat))
                print(*wording.position(now), *wording.cards_in_sight(now, self._cards), sep="\n")
            else:
                print(f"Type a number from 1 to {len(actions)}, an option's name, `hint`, `look` or `quit`.")

    def _hint(self, actions: list[int]) -> None:
        table, policy = self._table, self._table.context.policies[self._seat]
        with show_progress(quiet=False):
            policy.policy_table = self._hint_strategy.address
            best = table.decide()
        for action in actions:
            results = thread_scratch().tree.forks[0].by_action[action]
            wins = f"wins {results.wins / results.games:.0%} of {results.games:,.0f} imagined games"
            lead = f"{results.leads / results.games:+.1f} {table.game.metrics.by_name['score'].unit}"
            print(f"  {table.vocabulary.names[action]}: {wins}, {lead}{'  ← suggested' * (action == best)}")
        print(f"  They suppose that everyone goes on as {DEFAULT} would. Leads are over any best rival.")
