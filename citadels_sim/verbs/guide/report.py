"""The report of `guide`: its full page, its short answer and its hint."""

from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    counted,
    fair_share,
    game_caveat,
    left_out,
    method,
    percent,
)
from citadels_sim.verbs.hints import Request

EACH = " for each figure"  # follows the number of games in the method note
NOBODY = "nobody"  # the rival in a game for one
_HOW = "At each decision, follow the first rule that you can. Where none applies, or several actions fit, take any."


def headline(run: Run, tables: Tables) -> str:
    seats, rules = len(run["players"]), counted(len(tables["advice"]), "rule")
    first, *others = (row for row in tables["strength"] if row["metric"] == run["aim"])

    def outcome(row: Row) -> str:
        rivals = "" if seats == 1 else f" against {f'{seats - 1} × ' * (seats > 2)}{row['rival']}"
        return f"{Reading(run, row)}{rivals}"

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


def notes(run: Run) -> list[str]:
    rivals = f" against {run['against']}" if run["against"] else ""
    return [
        "A rule's worth is what the page loses without it. The decisions that matter most come first.",
        f"The rules were drafted from {run['strategy']}'s choices under {run['rules_name']} rules, and then edited "
        f"to do well{rivals}, in up to {counted(run['searched'], 'other game')}.",
        *game_caveat(run),
        method(run, EACH),
    ]


def page(run: Run, tables: Tables) -> Page:
    grids = [
        Grid(
            f"{decision.replace('_', ' ').capitalize()}: {run['questions'][decision]}",
            ["", "rule", "worth"],
            [[str(row["order"]), row["rule"], Reading(run, row).change] for row in rows],
            [2],
        )
        for decision, rows in by_decision(tables).items()
    ]
    return Page([headline(run, tables), _HOW], grids, notes(run))


# The short answer of `guide`.


_MOST_RULES = 5


def answer(run: Run, tables: Tables) -> Page:
    """Keep the most valuable rules, in the order in which the whole guide tries them."""
    best = sorted(tables["advice"], key=lambda row: -row["estimate"])[:_MOST_RULES]
    cells = [
        [decision.replace("_", " "), row["rule"], Reading(run, row).change]
        for decision, rows in by_decision(tables).items()
        for row in rows
        if row in best
    ]
    grid = Grid("The rules that matter most", ["decision", "rule", "what it adds"], cells, [2])
    closing = [
        *left_out(len(cells), len(tables["advice"]), "lesser rule", ", which the guide needs too"),
        "Read the whole guide before you play from it.",
    ]
    return Page([headline(run, tables)], [grid], [method(run, EACH)], closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    return request.saving("write the same guide again and keep it as a script", "guide.toml")
