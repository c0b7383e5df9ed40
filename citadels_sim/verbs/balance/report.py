"""The report of `balance`: its page and its hint."""

from collections.abc import Iterator, Sequence

from citadels_sim.engine.metrics import RATE_MARGIN
from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import BRIEF, FULL, Block, Finding, Grid, Hint, Note, Paragraph, full
from citadels_sim.reporting.headlines import concern_of, leading_change, matters
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import Kind
from citadels_sim.reporting.wording import (
    Reading,
    counted,
    joined,
    label,
    line_up,
    method_notes,
    percent,
    setting_blocks,
)
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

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
            + ("" if best == present else f", from {Reading(run, old).value}")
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
    aimed = {(row["metric"], row["subject"]) for row in rows}
    is_about_seats = any(row["metric"] in ("seat_gap", "first_seat_advantage") for row in rows)

    def is_news(reading: Reading) -> bool:
        metric, subject = reading.row["metric"], reading.subject
        if subject.is_repeat or reading.is_habit or (metric, subject) in aimed:
            return False
        return subject.kind is not Kind.SEAT or (metric == "win_rate" and not is_about_seats)

    among = [row for row in tables.get("effects", ()) if row["variant"] == rows[0]["changes"]]
    readings = [
        leading_change(run, row, among)
        for row in among
        if matters(each := Reading(run, row)) and is_news(each)
    ]
    readings.sort(key=lambda each: (concern_of(each), -abs(each.row["estimate"]) / each.margin))
    return readings[:_MOST_EFFECTS]


def _doubts(run: Run, tables: Tables) -> list[str]:
    best, found = finalists(tables)[0], []
    if best[0]["meets"] and not best[0]["sure"]:
        sure = [each for each in finalists(tables) if each[0]["sure"]]
        found += [f"The smallest that surely does is {name(each)}." for each in sure[:1]]
    if unsettled := run["search"]["unsettled"]:
        which = counted(unsettled, "smaller candidate" if best[0]["meets"] else "other candidate")
        found.append(f"The search did not rule out {which}. A larger --budget may find a better answer.")
    return found


def meets(rows: Sequence[Row]) -> str:
    if not rows[0]["meets"] and (share := rows[0].get("unfinished", 0)) >= RATE_MARGIN:
        return f"no: {percent(share)} unfinished"
    return "yes" if rows[0]["sure"] else "perhaps" if rows[0]["meets"] else "no"


def page(run: Run, tables: Tables) -> Iterator[Block]:
    ranked, search = finalists(tables), run["search"]
    best = ranked[0]
    yield Finding(headline(run, tables))
    if best[0]["changes"]:
        others = [
            f"{'the length of the game' if each.is_length else each.phrase} by {each.change}"
            for each in side_effects(run, tables, best)
        ]
        yield Finding(f"It also changes {joined(others)}." if others else "It has no clear side effect.")
    yield from map(Finding, _doubts(run, tables))
    yield from setting_blocks(f"The table is {line_up(run)}, under {run['rules_name']} rules.")

    cells = [[name(rows), *(str(Reading(run, row)) for row in rows), meets(rows)] for rows in ranked]
    headings = ["change", *(Reading(run, row).title for row in best), "meets the goals"]
    yield Grid("", headings, cells, range(1, len(best) + 1), shown=BRIEF)
    effects = [
        "; ".join(f"{each.title} {each.change}" for each in side_effects(run, tables, rows))
        for rows in ranked
    ]
    cells = [
        [str(rows[0]["rank"]), *each, told] for rows, each, told in zip(ranked, cells, effects, strict=True)
    ]
    headings = [
        "rank",
        "changes",
        *(f"{label(row)} ({row['goal']})" for row in best),
        "meets",
        "side effects",
    ]
    yield Grid("The finalists, on fresh deals", headings, cells, range(2, len(best) + 2), shown=FULL)

    if not best[0]["meets"]:
        yield Paragraph("Let more things change with --vary, or widen a goal.", shown=BRIEF)
    searched = (
        f"The search tried {search['tried']:,} of {counted(search['candidates'], 'candidate')}, in {run['searched']:,} "
        "other games. A change is smaller if it alters fewer things, and then if it takes fewer steps."
    )
    if search["unplayable"]:
        searched += f" {search['unplayable']:,} made no game, and were left out."
    if "learning" in run:
        searched += " One learner of the present rules did the screening."
    yield from full([Note(searched), Note("The finalists' intervals hold all at once.")])
    yield from method_notes(run, EACH)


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


REPORT = Report(page, hint)
