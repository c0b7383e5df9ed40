"""What happened in that game, and why?"""

from collections.abc import Mapping
from html import escape
from typing import Any

from citadels_sim.engine.events import Telling
from citadels_sim.engine.rulesets import RulesSpec
from citadels_sim.experiments import arguments
from citadels_sim.experiments.arguments import MAX_GAMES, PathLike, Players
from citadels_sim.experiments.estimates import describe_table
from citadels_sim.experiments.saves import read_save
from citadels_sim.games import find_game
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import blaming
from citadels_sim.reporting.commentary import commentary
from citadels_sim.reporting.files import json_text
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.progress import show_progress

FORMAT = 1  # of the JSON document


class Replay:
    """One game: its set-up in `run`, then `events` and `outcome`. Printed, it is a commentary."""

    def __init__(
        self,
        run: dict[str, Any],
        events: list[dict[str, Any]],
        outcome: dict[str, Any],
        tellings: Mapping[str, Telling],
    ) -> None:
        self.run, self.events, self.outcome, self._tellings = run, events, outcome, tellings

    def to_json(self) -> str:
        """The document that `--json` prints."""
        return json_text({"format": FORMAT, "run": self.run, "events": self.events, "outcome": self.outcome})

    def __repr__(self) -> str:
        return commentary(self.run, self.events, self.outcome, self._tellings)

    def _repr_html_(self) -> str:
        return f"<pre>{escape(repr(self))}</pre>"


def replay(
    game: str,
    players: Players = None,
    *,
    rules: RulesSpec | None = None,
    seed: int | str | None = None,
    index: int | str = 0,
    seating: str = "balanced",
    cards: PathLike | None = None,
    from_: PathLike | None = None,
    save: PathLike | None = None,
    at: int | str | None = None,
    views: bool = False,
    quiet: bool = False,
) -> Replay:
    """Play one game of the run that `simulate` makes from the same arguments.

    Args:
        index: Which game, as in the column `index` of `Result.records()`.
        save: A new file, for the position at the start of the turn `at`.
        views: Add to each decision all that the deciding seat knew.
    """
    found = find_game(game)
    plan = arguments.read_plan(found, [rules], players, cards, seed, seating, from_=from_)
    request = read_save(found, save, at)
    with blaming("--index"):
        number = values.whole_number(index, "the index", 0, MAX_GAMES)
    with show_progress(quiet):
        if request:
            request.carry_out(Playthrough(plan, plan.variants[0], number))
        return replay_of(plan, number, views)


def replay_of(plan: Plan, index: int, views: bool) -> Replay:
    playthrough = Playthrough(plan, plan.variants[0], index)
    events, outcome = list(playthrough.play_out(views)), playthrough.outcome()
    run = describe_table("replay", plan)
    run |= {"players": playthrough.players, "index": index, "deal": index // plan.rotations}
    tellings = {event.name.lower(): telling for event, telling in plan.game.tellings.items()}
    return Replay(run, events, outcome, tellings)
