"""The report of `guide`: its page and its hint."""

from collections.abc import Iterator
from itertools import count
from operator import itemgetter

from citadels_sim.engine.views import spaced
from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import (
    BRIEF,
    FULL,
    Block,
    Finding,
    Grid,
    Hint,
    Note,
    Paragraph,
    full,
)
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    counted,
    fair_share,
    left_out,
    method_notes,
    percent,
    rivals,
)
from citadels_sim.verbs.guide.wording import IF_POSSIBLE
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

EACH = " for each figure"  # follows the number of games in the method note
NOBODY = "nobody"  # the rival in a game for one
_MOST_RULES = 5  # in the short answer
_ONE_LEARNER = (
    "The rules were drafted from the first learner alone, and the figures against it are for that one."
)
_HOW = (
    "At each decision, go down its rules and follow the first that you can. If several options fit that rule "
    "equally, or no rule applies, choose as you like: the figures are for choosing at random."
)
_NEVER = (
    'A rule that says "never" only strikes options out, unless that leaves none. Then go on to the next rule.'
)


def headline(run: Run, tables: Tables) -> str:
    seats, rules = len(run["players"]), counted(len(tables["advice"]), "rule")
    rules += " and common sense" if tables.get("common_sense") else ""
    first, *others = (row for row in tables["strength"] if row["metric"] == run["aim"])

    def outcome(row: Row) -> str:
        return f"{Reading(run, row)}{rivals({'players': [row['rival']] * seats})}"

    share = f" A fair share is {percent(fair)}." if (fair := fair_share(run, seats)) else ""
    verb = "wins" if run["aim"] == "win_rate" else "scores"
    return f"Following {rules} {verb} {', and '.join(map(outcome, [first, *others]))}.{share}"


def _common_sense(run: Run, tables: Tables) -> Iterator[Block]:
    """Each such rule is the first or the last of its decision."""
    decisions, rows = list(run["questions"]), tables.get("common_sense", [])
    seconds = {row["decision"] for row in (*tables["advice"], *rows) if row["order"] == 2}
    groups: dict[str, list[str]] = {"Before any other rule": [], "Where no numbered rule applies": []}
    firsts, lasts = groups.values()
    for row in sorted(rows, key=lambda row: decisions.index(row["decision"])):
        told = row["rule"][0].lower() + row["rule"][1:-1]
        if row["order"] == 1 and row["decision"] in seconds:
            firsts.append(told.removesuffix(IF_POSSIBLE) + IF_POSSIBLE)
        else:
            lasts.append(told)
    if sentences := [f"{start}: {'; '.join(told)}." for start, told in groups.items() if told]:
        yield Finding(" ".join(["Common sense.", *sentences]))


def _advice(run: Run, tables: Tables) -> Iterator[Block]:
    numbers = count(1)
    for decision, asked in run["questions"].items():
        rows = sorted(
            (row for row in tables["advice"] if row["decision"] == decision), key=itemgetter("order")
        )
        if cells := [[str(next(numbers)), row["rule"], Reading(run, row).change] for row in rows]:
            yield Grid(f"{spaced(decision).capitalize()}: {asked}", ["", "rule", "worth"], cells, [2])


def _in_brief(run: Run, tables: Tables) -> Iterator[Block]:
    best = sorted(tables["advice"], key=lambda row: -row["estimate"])[:_MOST_RULES]
    if cells := [[spaced(row["decision"]), row["rule"], Reading(run, row).change] for row in best]:
        yield Grid(
            "The rules that matter most", ["decision", "rule", "what it adds"], cells, [2], shown=BRIEF
        )
        yield from left_out(len(cells), len(tables["advice"]), "lesser rule", ", which the guide needs too")
        yield Paragraph("Read the whole guide before you play from it.", shown=BRIEF)


def _doubts(run: Run, tables: Tables) -> Iterator[Block]:
    rules = [*tables["advice"], *tables.get("common_sense", [])]
    if not rules:
        yield Finding(
            f"No rule showed a clear worth in {counted(run['games'], 'game')}. More games may find some."
        )
    elif doubtful := sum(row["low"] <= 0 for row in rules):
        yield Finding(f"The fresh deals leave the worth of {counted(doubtful, 'rule')} in doubt.")


def page(run: Run, tables: Tables) -> Iterator[Block]:
    yield Finding(headline(run, tables))
    yield from _in_brief(run, tables)
    yield Finding(f"{_HOW} {_NEVER}" if run.get("has_prohibitions") else _HOW, shown=FULL)
    yield from full([*_common_sense(run, tables), *_advice(run, tables)])
    if definitions := run.get("definitions"):
        yield Grid("", ["what the words mean"], [[each] for each in definitions], shown=FULL)
    yield from _doubts(run, tables)
    against = f" against {run['against']}" if run["against"] else ""
    notes = [
        f"A rule's worth is how much worse the page does{against} without it.",
        f"The rules were drafted from {run['strategy']}'s choices under {run['rules_name']} rules, and then edited "
        f"to do well{against}, in about {counted(run['searched'], 'other game')}.",
    ]
    if "common_sense" in tables:  # earlier releases gave each rule an interval of its own
        notes.insert(
            1,
            "The worths are from deals that had no part in picking the rules, and their intervals hold all at once.",
        )
    yield from full(map(Note, notes))
    yield from method_notes(run, EACH)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    return request.saving("write the same guide again and keep it as a script", "guide.toml")


REPORT = Report(
    page, hint, learners_note=lambda run: _ONE_LEARNER, players=lambda run: f"the guide's rules{rivals(run)}"
)
