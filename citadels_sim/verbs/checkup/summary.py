"""Which of a checkup's many rows are worth telling, and in what order."""

import re
from collections import Counter
from collections.abc import Sequence

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import Grid
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import counted
from citadels_sim.verbs.checkup.checks import FINE, PROBLEM, TOPICS, UNDECIDED, VERDICTS, WATCH

_FIRST = 3
_ALL_FINE = {
    "card": "None of the {} cards is far out of line.",
    "action": "Of {} common actions, none is always or never right.",
    "decision": "Of {} common decisions, each matters.",
    "option": "Each of the {} options acts.",
    "effect": "Each of the {} effects acts.",
}


def is_flagged(row: Row) -> bool:
    return row["verdict"] in (PROBLEM, WATCH)


def ranked(rows: Sequence[Row]) -> list[Row]:
    return sorted(rows, key=lambda row: (VERDICTS.index(row["verdict"]), -row["severity"]))


def topic_of(row: Row) -> str:
    return next(topic for topic, names in TOPICS.items() if row["check"] in names)


def of_topic(tables: Tables, topic: str) -> list[Row]:
    return ranked([row for row in tables["checks"] if row["check"] in TOPICS[topic]])


def faults(run: Run, rows: Sequence[Row]) -> list[Row]:
    """Return what is flagged, with the worst first. A fault stands once, by its row for the usual table if it can.

    The actions of one decision are one fault.
    """
    groups: dict[tuple[str, str], list[Row]] = {}
    for row in ranked(list(filter(is_flagged, rows))):
        subject = row["subject"].partition(": ")[0] if row["check"] == "action" else row["subject"]
        groups.setdefault((row["check"], subject), []).append(row)
    return [
        next(
            (
                row
                for row in group
                if (row["seats"], row["verdict"]) == (len(run["players"]), group[0]["verdict"])
            ),
            group[0],
        )
        for group in groups.values()
    ]


def first_faults(run: Run, tables: Tables) -> list[Row]:
    """Return the few to look at first. One topic does not fill the list while another has a fault as bad."""
    found, seen = faults(run, tables["checks"]), Counter[str]()

    def place(row: Row) -> tuple[int, bool]:
        seen[topic_of(row)] += 1
        return VERDICTS.index(row["verdict"]), seen[topic_of(row)] >= _FIRST

    return sorted(found, key=place)[:_FIRST]


def headline(run: Run, tables: Tables) -> str:
    verdicts = [row["verdict"] for row in faults(run, tables["checks"])]
    problems, watched = verdicts.count(PROBLEM), verdicts.count(WATCH)
    things = f"{counted(watched, 'thing')} to watch"
    if problems:
        return f"{run['title']} has {counted(problems, 'problem')}{f', and {things}' if watched else ''}."
    if watched:
        return f"{run['title']} shows no clear problem, but has {things}."
    if open_checks := sum(row["verdict"] == UNDECIDED for row in tables["checks"]):
        return f"{run['title']} shows no problem, though these games leave {counted(open_checks, 'check')} undecided."
    return f"{run['title']} passes every check."


def _standing(run: Run, tables: Tables, name: str) -> Row | None:
    """Return one row for a kind of check: its worst or, if all are fine, the usual table's or a summary."""
    if not (rows := ranked([row for row in tables["checks"] if row["check"] == name])):
        return None
    if rows[0]["verdict"] != FINE:
        return rows[0]
    if name in _ALL_FINE and len(rows) > 1:
        return {**rows[0], "finding": _ALL_FINE[name].format(len(rows))}
    if name == "exploit" and rows[0]["subject"].startswith("always"):
        return {**rows[0], "finding": f"None of {len(tables['habits'])} fixed habits beats strong play."}
    return next((row for row in rows if row["seats"] == len(run["players"])), rows[0])


def told(run: Run, tables: Tables, topic: str) -> list[Row]:
    """Return a topic's faults, and one row for each of its other kinds of check."""
    flagged = faults(run, of_topic(tables, topic))
    others = (
        _standing(run, tables, name) for name in TOPICS[topic] if all(row["check"] != name for row in flagged)
    )
    return [*flagged, *sorted(filter(None, others), key=lambda row: VERDICTS.index(row["verdict"]))]


def scorecard(run: Run, tables: Tables) -> Grid:
    worst = {topic: rows[0] for topic in TOPICS if (rows := told(run, tables, topic))}
    return Grid(
        "",
        ["", "verdict", "evidence"],
        [[topic, row["verdict"], re.sub("`(.*?)`", r"“\1”", row["finding"])] for topic, row in worst.items()],
    )
