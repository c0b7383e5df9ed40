"""The verb `play`, in which a person plays one game against the strategies."""

from dataclasses import replace
from typing import Any

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.positions import Position
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import normal
from citadels_sim.inputs.values import as_builtin
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.runner import local_runner
from citadels_sim.strategies.lookup import RANDOM
from citadels_sim.strategies.players import groups_of, is_unnamed
from citadels_sim.strategies.scripts import DEFAULT
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import Number, PathLike, Players, PositionSpec, Setup
from citadels_sim.verbs.play.server import serve
from citadels_sim.verbs.play.sitting import Sitting
from citadels_sim.verbs.play.terminal import Terminal, say

YOU = "you"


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
    browser: bool = False,
) -> None:
    """Take a seat, and play one game. The players sit in the listed order, and one of them is "you".

    Args:
        browser: Play by clicking, on a page that is served to this machine alone.
    """
    browser = values.switch(browser, "`browser`")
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
    say(
        " ".join(
            filter(
                None, [f"{setup.game.title} under {first.label} rules, seed {plan.seed}.", setup.game.caveat]
            )
        )
    )
    say(", ".join(f"P{seat} is {name}" for seat, name in enumerate(table.players)) + ".")
    sitting = Sitting(table, mine, plan.seed)
    if browser:
        serve(sitting, f"You are P{mine}, under {first.label} rules")
    else:
        Terminal(sitting).play()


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
