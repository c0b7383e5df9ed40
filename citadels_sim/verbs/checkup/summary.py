"""Which of a checkup's many rows are worth telling, and in what order."""

from collections.abc import Sequence

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import Grid
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import counted
from citadels_sim.verbs.checkup.checks import FINE, PROBLEM, TOPICS, UNDECIDED, VERDICTS, WATCH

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


def faults(rows: Sequence[Row]) -> list[Row]:
    """Return what is flagged, with the worst first. One fault stands once, though it shows at several tables."""
    found: dict[tuple[str, str], Row] = {}
    for row in ranked(list(filter(is_flagged, rows))):
        is_of_a_decision = row["check"] == "action" and row["verdict"] == PROBLEM
        found.setdefault(
            (row["check"], row["subject"].partition(": ")[0] if is_of_a_decision else row["subject"]), row
        )
    return list(found.values())


def headline(run: Run, tables: Tables) -> str:
    verdicts = [row["verdict"] for row in faults(tables["checks"])]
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
    flagged = faults(of_topic(tables, topic))
    others = (
        _standing(run, tables, name) for name in TOPICS[topic] if all(row["check"] != name for row in flagged)
    )
    return [*flagged, *sorted(filter(None, others), key=lambda row: VERDICTS.index(row["verdict"]))]


def scorecard(run: Run, tables: Tables) -> Grid:
    worst = {topic: rows[0] for topic in TOPICS if (rows := told(run, tables, topic))}
    return Grid(
        "",
        ["", "verdict", "evidence"],
        [[topic, row["verdict"], row["finding"]] for topic, row in worst.items()],
    )
