"""The short answer of `compare`."""

from collections import Counter
from collections.abc import Mapping, Sequence

from citadels_sim.reporting.concerns import TOPICS, concern_of
from citadels_sim.reporting.extremes import matters
from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.shortening import MOST_ROWS
from citadels_sim.reporting.wording import (
    Reading,
    joined,
    label,
    method,
)
from citadels_sim.runs.commands import Request
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.network.untrained import MOST_LEARNERS
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.compare import page, page_causes

_MOST_TOLD, _MOST_CHANGES = 3, 6
_VERDICTS = {
    "negligible": "hardly changed",
    "slight": "changed slightly",
    "changes": "changed too",
    "undecided": "remained uncertain",
}


def answer(run: Run, tables: Tables) -> Page:
    variants = page.by_variant(run, tables["effects"])
    changes = {name: page.leading_changes(run, rows) for name, rows in variants.items()}
    if len(variants) == 1:
        [(name, rows)] = variants.items()
        findings, shown = _of_one(run, tables, name, rows), changes[name][:_MOST_CHANGES]
    else:
        moved = sorted(variants, key=lambda name: not changes[name])
        findings = [page.headline(run, name, variants[name]) for name in moved[:_MOST_TOLD]]
        each = max(MOST_ROWS // len(variants), 1)
        shown = [change for name in moved for change in changes[name][:each]][:MOST_ROWS]
    rows = [row for listed in variants.values() for row in listed]
    closing = [*_the_rest(run, rows, shown), *_unmoved(changes)]
    grids = [_grid(run, shown, list(variants))] * bool(shown)
    return Page(findings, grids, [page.setting(run), method(run, page.EACH)], closing=closing)


def _of_one(run: Run, tables: Tables, name: str, rows: Sequence[Row]) -> list[str]:
    first, others = page.largest(run, rows)[0], page.leading_changes(run, rows)[1:_MOST_TOLD]
    return [
        page.headline(run, name, rows),
        *(f"It also {page.in_words(each)}." for each in others),
        *page_causes.main_causes(run, tables, first),
        *page_causes.after_adapting(run, tables, first),
    ]


def _grid(run: Run, shown: Sequence[Reading], names: Sequence[str]) -> Grid:
    rows = [
        [
            *[each.row["variant"]] * (len(names) > 1),
            each.title,
            each.level(each.row["baseline"]),
            each.level(each.row["baseline"] + each.row["estimate"]),
            each.change,
        ]
        for each in shown
    ]
    headings = [
        *["variant"] * (len(names) > 1),
        "what changes",
        *(
            ["before", "after"]
            if run["varied"] == "rules" or len(names) > 1
            else [page.baseline(run), *names]
        ),
        "change (pp: percentage points)",
    ]
    return Grid("", headings, rows, [len(headings) - 3, len(headings) - 2])


def _the_rest(run: Run, rows: Sequence[Row], shown: Sequence[Reading]) -> list[str]:
    """Account for every figure that is not shown, and name the main concerns that have no clear change."""
    told = {(each.row["variant"], label(each.row)) for each in shown}
    others = [Reading(run, row) for row in rows if (row["variant"], label(row)) not in told]
    verdicts = Counter(
        "slight" if each.row["verdict"] == "changes" and not matters(each) else each.row["verdict"]
        for each in others
    )
    found = {
        topic: {row["verdict"] for row in rows if concern_of(Reading(run, row)) == concern}
        for concern, topic in TOPICS.items()
    }
    settled = [topic for topic, some in found.items() if some == {"negligible"}]
    uncertain = [topic for topic, some in found.items() if some - {"negligible"} == {"undecided"}]
    counts = [f"{verdicts[verdict]} {words}" for verdict, words in _VERDICTS.items() if verdicts[verdict]]
    sentences = [
        *[f"No change that matters in {' or '.join(settled)}."] * bool(settled),
        *[f"It is uncertain whether anything changes in {' or '.join(uncertain)}."] * bool(uncertain),
        *[f"Of the {'other ' * bool(shown)}figures, {joined(counts)}."] * bool(counts),
    ]
    return [" ".join(sentences)] * bool(sentences)


def _unmoved(changes: Mapping[str, Sequence[Reading]]) -> list[str]:
    names = [name for name, listed in changes.items() if not listed]
    if len(changes) <= _MOST_TOLD or not names:
        return []
    return [
        f"No clear change under {joined(names) if len(names) <= _MOST_CHANGES else f'{len(names)} variants'}."
    ]


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    seats, rows = len(run["players"]), tables["effects"]
    if "idle" in run:
        return None
    if set(run.get("not_adapting", ())) == set(run["players"]):
        return request.again("ask players who adapt to the rules", players=seats)
    if any(row["verdict"] == "undecided" and concern_of(Reading(run, row)) in TOPICS for row in rows):
        purpose = "narrow what is uncertain"
        if "learning" not in run:
            return request.again(purpose, games=4 * run["games"], precision=None)
        if set(run["players"]) == {LEARNED}:
            return request.again(purpose, players=f"{seats}x{LEARNED}:runs={MOST_LEARNERS}")
    if run["varied"] == "rules":
        return request.levels()
    if seats == 1 or "from" in run:
        return None
    entrants = request.arguments["strategies"]
    return request.then("try them against each other", VERBS["tournament"], strategies=entrants, seats=seats)
