"""The verb `replay`, which tells what happened in one game and why."""

import os
from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import partial
from html import escape
from pathlib import Path
from typing import TYPE_CHECKING, Any

from citadels_sim.catalogue import all_games, is_game_file
from citadels_sim.engine.cards import Columns
from citadels_sim.engine.events import Telling
from citadels_sim.engine.rules import RulesSpec
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context, printable_lines
from citadels_sim.inputs.files import check_ending, looks_like_a_file, user_path, write_new_file
from citadels_sim.inputs.names import find, look_up
from citadels_sim.inputs.outputs import check_new_file
from citadels_sim.reporting.encoding import Printable
from citadels_sim.reporting.exports import json_text
from citadels_sim.reporting.run_record import Run
from citadels_sim.runner.plan import MAX_GAMES, Plan, Variant
from citadels_sim.runner.playthrough import Playthrough
from citadels_sim.runner.runner import local_runner
from citadels_sim.store.documents import read_learners
from citadels_sim.store.saved_run import SavedRun, SavedSource
from citadels_sim.store.trust import trusting
from citadels_sim.training.roster import Roster
from citadels_sim.verbs import VERBS, arguments
from citadels_sim.verbs.arguments import PathLike, Players, PositionSpec, Setup, file_name
from citadels_sim.verbs.chronicle import tellings_of
from citadels_sim.verbs.findings import describe_table
from citadels_sim.verbs.judge import Judge
from citadels_sim.verbs.page import in_a_frame, page_of
from citadels_sim.verbs.replay.chances import chances
from citadels_sim.verbs.replay.page import content
from citadels_sim.verbs.replay.report import commentary, ending, opening
from citadels_sim.verbs.replay.saves import read_save

if TYPE_CHECKING:  # Matplotlib is slow to import
    from citadels_sim.reporting.canvas import Plot

FORMAT = 1  # the format version of the JSON document


class Replay(Printable):
    """One game, with its set-up in `run`, and its `events` and `outcome`.

    It prints as a commentary, and a notebook shows its page.
    """

    _html: str | None = None
    _summary = ""  # which the command prints in place of the commentary, once it has written the page

    def __init__(
        self,
        run: Run,
        events: list[dict[str, Any]],
        outcome: dict[str, Any],
        tellings: Mapping[str, Telling],
        deal_again: Callable[[], Playthrough] | None = None,
    ) -> None:
        self.run, self.events, self.outcome, self._tellings = run, events, outcome, tellings
        self._deal_again = deal_again

    def plot(self, *, quiet: bool = False) -> "Plot":
        """Return a Figure of each seat's chance to win through the game, with the turning points. It takes seconds."""
        from citadels_sim.verbs.replay.plot import plot

        if not self._deal_again:
            raise InputError("this replay was stored as text. To plot the game, call `replay` for it.")
        with local_runner(quiet) as runner:
            game = self._deal_again()
            rollouts = Judge(game, self.run["seed"] or 0, runner)
            points = chances(game, rollouts, runner)
        return plot(self.run, self.outcome, rollouts, points)

    def html(self, *, quiet: bool = False) -> str:
        """Return the game as one page, which needs no other file and no network. It takes seconds."""
        if self._html is None:
            if not self._deal_again:
                raise InputError("this replay was stored as text. To draw the game, call `replay` for it.")
            with local_runner(quiet) as runner:
                self._html = page_of(content(self.run, self._deal_again(), runner))
        return self._html

    def __getstate__(self) -> dict[str, Any]:
        """A pickled replay leaves out its players, some of which cannot be pickled."""
        return vars(self) | {"_deal_again": None}

    def to_json(self) -> str:
        """Return the document that `--json` prints."""
        return json_text({"format": FORMAT, "run": self.run, "events": self.events, "outcome": self.outcome})

    def __repr__(self) -> str:
        return printable_lines(commentary(self.run, self.events, self.outcome, self._tellings))

    def _repr_html_(self) -> str:
        can_draw = self._html or self._deal_again
        return in_a_frame(self.html(quiet=True)) if can_draw else f"<pre>{escape(repr(self))}</pre>"


def replay(
    game: PathLike,
    players: Players = None,
    *,
    rules: RulesSpec | None = None,
    seed: int | str | None = None,
    index: int | str = 0,
    variant: str | None = None,
    seating: str = "balanced",
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    from_: PositionSpec | None = None,
    save: PathLike | None = None,
    at: int | str | None = None,
    plot: PathLike | None = None,
    html: PathLike | None = None,
    views: bool = False,
    trust: bool = False,
    quiet: bool = False,
) -> Replay:
    """Play one game of the run that `simulate` makes from the same arguments, or of a saved run.

    Args:
        game: Its name, or the folder of a saved `simulate` or `compare`.
        variant: Which of a saved `compare`'s variants: by default, the baseline.
        index: Which game, as in the column `index` of `Result.records()`.
        save: A new .toml file, for the position before decision `at`. In Gold Fortress, a file of any other name
            gets the whole game at the start of turn `at`.
        plot: A new .png file, for what `Replay.plot` draws.
        html: A new .html file, for the page that `Replay.html` makes.
        views: Add to each decision all that the deciding seat knew.
        trust: Run the Python of a saved run, although you did not save it.
    """
    if is_saved := _is_saved_run(game):
        is_given = any(each is not None for each in (players, rules, seed, from_, cards, columns))
        if is_given or not powers_by_name or seating != "balanced":
            raise InputError(
                "a saved run has its own players, rules and seed. Give only --index and --variant."
            )
        folder = arguments.read_folder(game)
        with trusting(trust):
            plan = SavedSource(SavedRun.read(folder, VERBS)).plan(quiet, read_learners(folder))
    else:
        plan = Setup.of(locals()).plan(players)
    with error_context("--variant"):
        variants = {each.label: each for each in plan.variants}
        label = plan.variants[0].label if variant is None else variant
        chosen = variants.get(label) or look_up(label, variants, "variant")
    request = read_save(plan.game, save, at)
    picture, page = _new_file(plot, "--plot", ".png"), _new_file(html, "--html", ".html")
    with error_context("--index"):
        number = values.whole_number(index, "the index", 0, MAX_GAMES)
    with local_runner(quiet) as runner:
        if not is_saved:
            plan = Roster(runner).trained(plan, deal=number // plan.rotations)
            [chosen] = plan.variants
        if request:
            request.carry_out(Playthrough(plan, chosen, number))
        played = replay_of(plan, number, views, chosen)
    if picture:
        write_new_file(picture, played.plot(quiet=quiet).png())
    if page:
        write_new_file(page, played.html(quiet=quiet))
        played._summary = printable_lines(
            "\n".join([opening(played.run), *ending(played.run, played.outcome)])
        )
    return played


def _new_file(name: PathLike | None, flag: str, ending: str) -> Path | None:
    if name is None:
        return None
    with error_context(flag):
        check_ending(path := user_path(file_name(name)), ending)
        check_new_file(path)
    return path


def _is_saved_run(name: object) -> bool:
    """A game's name takes precedence over a folder's. To mean the folder, a user writes ./citadels."""
    if isinstance(name, str) and any(find(name, [each.name, *each.aliases]) for each in all_games()):
        return False
    if is_game_file(name):
        return False
    return isinstance(name, str | os.PathLike) and (looks_like_a_file(os.fspath(name)) or os.path.isdir(name))  # noqa: PTH112


def replay_of(plan: Plan, index: int, views: bool, variant: Variant | None = None) -> Replay:
    variant = variant or plan.variants[0]
    playthrough = Playthrough(plan, variant, index)
    events, outcome = list(playthrough.play_out(views)), playthrough.outcome()
    run = describe_table("replay", replace(plan, variants=[variant]))
    run |= {"players": playthrough.players, "index": index, "deal": index // plan.rotations}
    return Replay(run, events, outcome, tellings_of(plan.game), partial(Playthrough, plan, variant, index))
