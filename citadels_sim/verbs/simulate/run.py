"""The verb `simulate`, which measures who wins at one table, from which seat, and how the games go."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from citadels_sim.engine.cards import Columns
from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.engine.options import WholeNumber
from citadels_sim.engine.rules import RulesSpec, with_setting
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.schemas import Row
from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.estimates import Rows, columns, figures_of, health_rows, level_tables, widest
from citadels_sim.runner.ledger import Tally
from citadels_sim.runner.plan import Plan, Variant
from citadels_sim.runner.runner import Runner
from citadels_sim.stats.blocks import Measured
from citadels_sim.store.specs import Findings, Job
from citadels_sim.training.roster import Roster
from citadels_sim.verbs.arguments import Number, PathLike, Players, PositionSpec, Setup
from citadels_sim.verbs.execution import verb
from citadels_sim.verbs.findings import describe_run, idle_changes
from citadels_sim.verbs.levels import with_skill_levels
from citadels_sim.verbs.simulate import VERB

_MOST_OPTIONS, _REACH = 3, 3  # of the remedies for uneven seats


def progress_tables(blocks: Any, deals: int, plan: Plan, confidence: float) -> dict[str, Rows]:
    """Build the tables `spread` and `leaders` from the observer's counts."""
    progress, (_, health) = plan.game.progress, plan.game.observers["health"]
    assert progress
    counts = blocks.view(health.dtype)[:, 0]
    counts = counts[counts["games"] > 0]

    def share(part: Any, whole: Any) -> dict[str, float]:
        return columns(Measured.ratio(part, whole, deals, plan.learners).rate(confidence))

    spread = [
        {"metric": metric, "value": bins[place], **share(counts[field][:, place], counts["games"] * each)}
        for metric, field, bins, each in (
            ("length", "lengths", progress.lengths, 1),
            ("score", "scores", progress.scores, plan.seats),
        )
        for place in np.flatnonzero(counts[field].sum(0)).tolist()
    ]
    leaders = [
        {
            "round": int(ended),
            "games": int(counts["led"][:, ended].sum()),
            "metric": "leader_wins",
            **share(counts["leader_wins"][:, ended] / WHOLE_WIN, counts["led"][:, ended]),
        }
        for ended in np.flatnonzero(counts["led"].sum(0))
    ]
    return {"spread": spread, **({"leaders": leaders} if plan.seats > 1 and leaders else {})}


def remedies(variant: Variant, seats: Sequence[Row]) -> list[str]:
    """Return values for `--vary`: a handicap for each of the weakest seats, or else the game's first numbers."""
    numbers = {
        name: each for name, each in variant.ruleset.game.options.items() if isinstance(each, WholeNumber)
    }
    wins = sorted((row for row in seats if row["metric"] == "win_rate"), key=lambda row: row["estimate"])
    own = ([name for name in numbers if name.startswith(f"seat_{row['seat']}_")] for row in wins[:-1])
    names = [each[0] for each in own if each] or list(numbers)
    return list(_playable(variant, {name: numbers[name] for name in names[:_MOST_OPTIONS]}))


def _playable(variant: Variant, options: dict[str, WholeNumber]) -> Iterator[str]:
    for name, option in options.items():
        now = int(variant.ruleset.options[name])
        ends = max(now - _REACH, option.low), min(now + _REACH, option.high)
        try:
            for end in ends:
                Variant("", with_setting(variant.ruleset, name, end)[0], variant.scripts)
        except InputError:
            continue
        if ends[0] < ends[1]:
            yield f"{name}={ends[0]}..{ends[1]}"


def _every_figure(tables: Mapping[str, Rows]) -> Rows:
    def subject(row: Mapping[str, Any]) -> str:
        return f"seat {row['seat']}" if "seat" in row else row.get("strategy", "")

    return [
        {"subject": subject(row), **{key: row[key] for key in ("metric", "estimate", "low", "high")}}
        for name in ("health", "seats", "strategies", "metrics")
        for row in tables.get(name, ())
    ]


@verb(VERB)
@with_skill_levels(_every_figure)
def simulate(
    game: str,
    players: Players = None,
    *,
    rules: RulesSpec | None = None,
    skill_levels: bool = False,
    games: Number | None = None,
    precision: Number | None = None,
    seed: Number | None = None,
    confidence: Number = 0.95,
    seating: str = "balanced",
    cards: PathLike | None = None,
    columns: Columns = None,
    powers_by_name: bool = True,
    from_: PositionSpec | None = None,
    records: bool = False,
    workers: Number | None = None,
    scheduler: object = None,
    out: PathLike | None = None,
    quiet: bool = False,
) -> Job:
    """Play many games at one table, and return the tables `strategies`, `seats`, `metrics` and those of health.

    Args:
        game: Its name, such as "citadels".
        players: A number of players, or a list of names, script files, mappings and functions. Players who are not
            named are "master" under a preset, and otherwise "learned", who first learn the rules.
        rules: A preset, a file or a mapping, as in "standard:duplicates=allowed".
        skill_levels: Ask the same of "random", "balanced" and "learned" players, in the table `levels`.
        games: How many to play: 100,000 by default. It is rounded up to whole deals.
        precision: Play until every win rate is known to ± this. `games` is then the cap: 100 million by default.
        seed: The same seed gives the same tables. Without one, one is drawn and recorded in `run`.
        confidence: Of every interval.
        seating: "balanced" rotates a random order through the seats; "fixed" keeps the listed order.
        cards: A card file, in place of the game's own.
        columns: Which heading of a card file holds which column, as in {"name": "nombre", "ignore": ["notas"]}.
        powers_by_name: Whether a card that is named after one of the game's own gets its power and value.
        from_: A position to play on from, as a file or a mapping; or a saved game.
        records: Save a row for each game and seat too, in Parquet.
        workers: Threads; one for each core by default. It never changes a result.
        scheduler: The address of a Dask scheduler, or a `Client`, to play on its workers instead.
        out: A new or empty folder, in which the run is saved as it goes.
        quiet: Show no progress.

    Raises:
        InputError: For any bad argument, before a game is played.
        Interrupted: After Ctrl-C, with the partial result.
    """
    setup = Setup.of(locals())
    table, sampling = setup.plan(players), setup.sampling()

    def play(runner: Runner, roster: Roster) -> Findings:
        plan = roster.trained(table, sampling.amount.in_all(table))

        def work_on(deals: range) -> DealSums:
            return DealSums(plan, deals, "health" if setup.game.progress else None, records)

        tally = runner.sample(
            work_on, sampling.amount, lambda so_far: width_of(plan, so_far, sampling.confidence)
        )
        figures = figures_of(plan, tally)
        tables = level_tables(plan, figures, sampling.confidence)
        run = describe_run(
            "simulate", plan, tally.done, sampling, widest([*tables["strategies"], *tables["seats"]])
        )
        if health := health_rows(plan, figures, sampling.confidence):
            tables["health"] = health
            if health[1]["low"] > 0 and from_ is None:
                run["remedies"] = remedies(table.variants[0], tables["seats"])
        if setup.game.progress:
            watched = min(tally.done, work_on(range(0)).observed_deals)
            tables |= progress_tables(tally.total["counts"], watched, plan, sampling.confidence)
            run["watched"] = {"games": watched * plan.rotations, "length_unit": setup.game.progress.unit}
        run |= idle_changes(plan, (), tally.done, runner)
        return Findings(run | {"records": bool(records)}, tables)

    return Job([table.variants[0].ruleset], play, table, bool(table.learners))


def width_of(plan: Plan, tally: Tally, confidence: float) -> float:
    tables = level_tables(plan, figures_of(plan, tally), confidence)
    return widest([*tables["strategies"], *tables["seats"]])
