"""The report of `balance`: its full page, its short answer and its hint."""

from collections.abc import Sequence

from citadels_sim.engine.metrics import RATE_MARGIN
from citadels_sim.reporting.headlines import concern_of, leading_change, matters
from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    Reading,
    counted,
    game_caveat,
    is_solo,
    joined,
    label,
    line_up,
    method,
    percent,
)
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request

EACH = " for each finalist"  # follows the number of games in the method note
_MOST_EFFECTS = 3


def finalists(tables: Tables) -> list[list[Row]]:
    """Return each one's rows, with one for each goal."""
    ranks = dict.fromkeys(row["rank"] for row in tables["candidates"])
    return [[row for row in tables["candidates"] if row["rank"] == rank] for rank in ranks]


def name(rows: Sequence[Row]) -> str:
    return str(rows[0]["changes"] or "no change")


def headline(run: Run, tables: Tables) -> str:
    best, present = finalists(tables)[0], next(each for each in finalists(tables) if not each[0]["changes"])
    figures = joined(
        [
            f"{Reading(run, new).phrase} is {Reading(run, new)}"
            + f", from {Reading(run, old).value}" * (best != present)
            for new, old in zip(best, present, strict=True)
        ]
    )
    if not best[0]["meets"]:
        return f"Nothing that was found meets the goals. The nearest is {name(best)}: {figures}."
    if not best[0]["sure"]:
        whose = "The present rules" if best == present else f"The smallest change found, {name(best)},"
        return f"{whose} may meet the goals, but these games do not show it: {figures}."
    if best == present:
        return f"The rules meet the goals as they are: {figures}."
    return f"The smallest change found that meets the goals is {name(best)}: {figures}."


def side_effects(run: Run, tables: Tables, rows: Sequence[Row]) -> list[Reading]:
    """Return the largest clear changes in other figures than the goals, and than the seats behind a goal."""
    aimed = set(map(label, rows))
    hides_seats = is_solo(run) or any(row["metric"] in ("seat_gap", "first_seat_advantage") for row in rows)
    readings = [
        Reading(run, row)
        for row in tables.get("effects", ())
        if (row["variant"], row["verdict"]) == (rows[0]["changes"], "changes") and label(row) not in aimed
        if not row["subject"].startswith("seat ") or (row["metric"] == "win_rate" and not hides_seats)
    ]
    among = [row for row in tables.get("effects", ()) if row["variant"] == rows[0]["changes"]]
    readings = [
        leading_change(run, each.row, among) for each in readings if matters(each) and not each.is_habit
    ]
    return sorted(readings, key=lambda each: (concern_of(each), -abs(each.row["estimate"]) / each.margin))[
        :_MOST_EFFECTS
    ]


def _doubts(run: Run, tables: Tables) -> list[str]:
    best, found = finalists(tables)[0], []
    if best[0]["meets"] and not best[0]["sure"]:
        sure = [each for each in finalists(tables) if each[0]["sure"]]
        found += [f"The smallest that surely does is {name(each)}." for each in sure[:1]]
    if unsettled := run["search"]["unsettled"]:
        which = counted(unsettled, "smaller candidate" if best[0]["meets"] else "other candidate")
        found.append(f"The search did not rule out {which}. A larger --budget may find a better answer.")
    return found


def findings(run: Run, tables: Tables) -> list[str]:
    best = finalists(tables)[0]
    others = [
        f"{'the length of the game' if each.is_length else each.phrase} by {each.change}"
        for each in side_effects(run, tables, best)
    ]
    told = f"It also changes {joined(others)}." if others else "It has no clear side effect."
    return [headline(run, tables), *[told] * bool(best[0]["changes"]), *_doubts(run, tables)]


def setting(run: Run) -> str:
    return f"The table is {line_up(run)}, under {run['rules_name']} rules."


def meets(rows: Sequence[Row]) -> str:
    if not rows[0]["meets"] and (share := rows[0].get("unfinished", 0)) >= RATE_MARGIN:
        return f"no: {percent(share)} unfinished"
    return "yes" if rows[0]["sure"] else "perhaps" if rows[0]["meets"] else "no"


def page(run: Run, tables: Tables) -> Page:
    ranked, search = finalists(tables), run["search"]
    cells = [
        [
            str(rows[0]["rank"]),
            name(rows),
            *(str(Reading(run, row)) for row in rows),
            meets(rows),
            "; ".join(f"{each.title} {each.change}" for each in side_effects(run, tables, rows)),
        ]
        for rows in ranked
    ]
    headings = [
        "rank",
        "changes",
        *(f"{label(row)} ({row['goal']})" for row in ranked[0]),
        "meets",
        "side effects",
    ]
    notes = [
        f"The search tried {search['tried']:,} of {counted(search['candidates'], 'candidate')}, in {run['searched']:,} "
        "other games. A change is smaller if it alters fewer things, and then if it takes fewer steps."
        + f" {search['unplayable']:,} made no game, and were left out." * bool(search["unplayable"])
        + " One learner of the present rules did the screening." * ("learning" in run),
        "The finalists' intervals hold all at once.",
        method(run, EACH),
    ]
    return Page(
        [*findings(run, tables), setting(run), *game_caveat(run)],
        [Grid("The finalists, on fresh deals", headings, cells, range(2, len(ranked[0]) + 2))],
        notes,
    )


# The short answer of `balance`.


def answer(run: Run, tables: Tables) -> Page:
    ranked = finalists(tables)
    cells = [[name(rows), *(str(Reading(run, row)) for row in rows), meets(rows)] for rows in ranked]
    headings = ["change", *(Reading(run, row).title for row in ranked[0]), "meets the goals"]
    closing = [] if ranked[0][0]["meets"] else ["Let more things change with --vary, or widen a goal."]
    grid = Grid("", headings, cells, range(1, len(headings) - 1))
    return Page(findings(run, tables), [grid], [setting(run), method(run, EACH)], closing=closing)


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    best = finalists(tables)[0][0]
    if best["meets"] and not best["sure"]:
        return request.again("measure the finalists more closely", games=4 * run["games"])
    if not (best["meets"] and best["changes"]):
        return None
    purpose, rules = "see how the mended game plays", request.rules_with(run["rules_name"], best["changes"])
    if request.saved_as:  # that file holds the cards too
        return request.then(purpose, VERBS["simulate"], rules=str(request.saved_as), cards=None, columns=None)
    return request.then(purpose, VERBS["simulate"], rules=rules) if rules else None
