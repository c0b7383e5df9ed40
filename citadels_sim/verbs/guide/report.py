"""The report of `guide`: its page and its hint."""

from collections.abc import Iterator

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import BRIEF, FULL, Block, Finding, Grid, Hint, Note, Paragraph, full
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
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

EACH = " for each figure"  # follows the number of games in the method note
NOBODY = "nobody"  # the rival in a game for one
_MOST_RULES = 5
_ONE_LEARNER = (
    "The rules were drafted from the first learner alone, and the figures against it are for that one."
)
_HOW = "At each decision, follow the first rule that you can. Where none applies, or several actions fit, take any."


def headline(run: Run, tables: Tables) -> str:
    seats, rules = len(run["players"]), counted(len(tables["advice"]), "rule")
    first, *others = (row for row in tables["strength"] if row["metric"] == run["aim"])

    def outcome(row: Row) -> str:
        return f"{Reading(run, row)}{rivals({'players': [row['rival']] * seats})}"

    share = f" A fair share is {percent(fair)}." if (fair := fair_share(run, seats)) else ""
    verb = "wins" if run["aim"] == "win_rate" else "scores"
    return f"Following {rules} {verb} {', and '.join(map(outcome, [first, *others]))}.{share}"


def by_decision(tables: Tables) -> dict[str, list[Row]]:
    """The decision with the most valuable rule comes first. Its rules are in the order in which to try them."""
    advice = tables["advice"]
    decisions = dict.fromkeys(row["decision"] for row in advice)
    return {
        each: sorted((row for row in advice if row["decision"] == each), key=lambda row: row["order"])
        for each in decisions
    }


def page(run: Run, tables: Tables) -> Iterator[Block]:
    best, cells = sorted(tables["advice"], key=lambda row: -row["estimate"])[:_MOST_RULES], []
    yield from [Finding(headline(run, tables)), Finding(_HOW, shown=FULL)]
    for decision, rows in by_decision(tables).items():
        name = decision.replace("_", " ")
        rules = [[str(row["order"]), row["rule"], Reading(run, row).change] for row in rows]
        yield Grid(
            f"{name.capitalize()}: {run['questions'][decision]}",
            ["", "rule", "worth"],
            rules,
            [2],
            shown=FULL,
        )
        cells += [[name, *rule[1:]] for row, rule in zip(rows, rules, strict=True) if row in best]
    yield Grid("The rules that matter most", ["decision", "rule", "what it adds"], cells, [2], shown=BRIEF)
    yield from left_out(len(cells), len(tables["advice"]), "lesser rule", ", which the guide needs too")
    yield Paragraph("Read the whole guide before you play from it.", shown=BRIEF)
    against = f" against {run['against']}" if run["against"] else ""
    notes = [
        "A rule's worth is what the page loses without it. The decisions that matter most come first.",
        f"The rules were drafted from {run['strategy']}'s choices under {run['rules_name']} rules, and then edited "
        f"to do well{against}, in up to {counted(run['searched'], 'other game')}.",
    ]
    yield from full(map(Note, notes))
    yield from method_notes(run, EACH)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    return request.saving("write the same guide again and keep it as a script", "guide.toml")


REPORT = Report(
    page, hint, learners_note=lambda run: _ONE_LEARNER, players=lambda run: f"the guide's rules{rivals(run)}"
)
