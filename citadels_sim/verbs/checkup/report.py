"""The report of `checkup`: the few lines of its short answer, its tables, and its page with pictures."""

from collections.abc import Iterator

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import (
    BRIEF,
    FULL,
    Block,
    Finding,
    Fold,
    Grid,
    Heading,
    Hint,
    Note,
    Notice,
    Paragraph,
    Verdict,
)
from citadels_sim.reporting.formats import picture_of
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading, capitalised, counted, game_caveat, joined, percent
from citadels_sim.verbs.checkup import group
from citadels_sim.verbs.checkup.checks import (
    FINE,
    LEVELS,
    PROBLEM,
    STRONG,
    TOPICS,
    VERDICTS,
    WATCH,
)
from citadels_sim.verbs.checkup.summary import (
    first_faults,
    headline,
    is_flagged,
    of_topic,
    scorecard,
    told,
    topic_of,
)
from citadels_sim.verbs.reports import Report

_MOST_TOLD = 5  # findings under one topic
_FOR_BEGINNERS = {
    FINE: " Beginners would hardly notice it.",
    **dict.fromkeys((PROBLEM, WATCH), " It holds for beginners too."),
}
_NOT_CHECKED = {
    "Fairness": "a game with no rivals and no way to lose",
    "Tension": "a game with no rivals, or one for stakes with no running score",
    "Cards": "a game with no deck that a player can be given a card from",
    "Choices": "a game with no common decision",
    "Exploits": "a game whose actions have no lasting names",
}


def _text(row: Row, tables: Tables) -> str:
    """Add to a finding where else it holds."""
    if not is_flagged(row):
        return str(row["finding"]) + (
            " Among beginners it is a problem." if row["beginners"] == PROBLEM else ""
        )
    same = (
        each
        for each in tables["checks"]
        if (each["check"], each["subject"]) == (row["check"], row["subject"])
    )
    others = joined([str(each["seats"]) for each in same if each is not row and is_flagged(each)])
    elsewhere = f" It shows with {others} players too." if others else ""
    return f"{row['finding']}{elsewhere}{_FOR_BEGINNERS.get(row['beginners'], '')}"


def _verdict(row: Row, tables: Tables, title: str, has_hint: bool = True) -> Verdict:
    hint = Hint(row["purpose"], row["command"]) if has_hint else None
    return Verdict(row["verdict"], title, _text(row, tables), hint)


def _first(run: Run, tables: Tables) -> list[Verdict]:
    return [_verdict(row, tables, topic_of(row)) for row in first_faults(run, tables)]


def _by_verdict(run: Run, tables: Tables) -> str:
    rows = scorecard(run, tables).rows
    topics = {verdict: [row[0].lower() for row in rows if row[1] == verdict] for verdict in VERDICTS}
    topics["not checked"] = [topic.lower() for topic in TOPICS if not of_topic(tables, topic)]
    return " ".join(
        f"{capitalised(verdict)}: {', '.join(names)}." for verdict, names in topics.items() if names
    )


def _players(run: Run) -> str:
    if "stand_in" in run:
        return f"the script {run['stand_in']}"
    return "learned players" if "learning" in run else run["players"][0]


def _tables_checked(run: Run) -> str:
    seats = run["checkup"]["seats"]
    listed = (
        f"{seats[0]} to {seats[-1]}"
        if len(seats) == seats[-1] - seats[0] + 1 > 2
        else joined(list(map(str, seats)))
    )
    return f"{listed} player{'' if seats == [1] else 's'}"


def _method(run: Run) -> str:
    return (
        f"{run['checkup']['played']:,} games of {_tables_checked(run)}, by {_players(run)}. "
        f"Rules: {run['rules_name']}. Seed {run['seed']}, {run['confidence'] * 100:g}% intervals."
    )


def _every_check(run: Run, tables: Tables) -> Grid:
    def figure(row: Row) -> str:
        described = run["metrics"].get(row["metric"], {"help": "", "unit": None})
        reading = Reading({"metrics": {row["metric"]: described}}, row)
        return reading.change if row["check"] in ("card", "decision", "exploit") else str(reading)

    rows = [
        [
            row["check"],
            row["subject"],
            str(row["seats"]),
            row["verdict"],
            row["metric"],
            figure(row),
            row["beginners"],
        ]
        for topic in TOPICS
        for row in of_topic(tables, topic)
    ]
    return Grid(
        "Every check",
        ["check", "subject", "players", "verdict", "metric", "figure", "for beginners"],
        rows,
        shown=FULL,
    )


def page(run: Run, tables: Tables) -> Iterator[Block]:
    yield Finding(headline(run, tables))
    yield from _first(run, tables)
    card = scorecard(run, tables)
    yield Grid("", card.headings, card.rows, shown=FULL)
    yield _every_check(run, tables)
    yield Paragraph(_by_verdict(run, tables), shown=BRIEF)
    yield from map(Paragraph, group.findings(run, tables))
    yield Note(_method(run))


# The page.


def article(run: Run, tables: Tables) -> list[Block]:
    from citadels_sim.verbs.checkup.plot import pictures  # Matplotlib is slow to import

    designer = f"Designed by {run['checkup']['designer']}. " if run["checkup"]["designer"] else ""
    blocks: list[Block] = [
        Heading(1, f"{run['title']}: a checkup"),
        Note(
            f"{designer}This report comes from {run['checkup']['played']:,} simulated games "
            f"of {_tables_checked(run)}."
        ),
        *map(Notice, game_caveat(run)),
        Finding(headline(run, tables)),
    ]
    if first := _first(run, tables):
        blocks += [Heading(2, "What to look at first"), *first]
    blocks.append(Heading(2, "Scorecard"))
    blocks += [Verdict(verdict, topic, finding) for topic, verdict, finding in scorecard(run, tables).rows]
    for topic in (*TOPICS, group.PLAYTESTS):
        if section := list(_section(run, tables, topic)):
            drawn = [picture_of(name, plot) for name, plot in pictures(run, tables, topic).items()]
            blocks += [Heading(2, topic), *section, *drawn]
    every = _every_check(run, tables)
    return [
        *blocks,
        Heading(2, "How this was made"),
        *_how(run, tables),
        Fold(f"All {len(every.rows)} checks", [every]),
    ]


def _section(run: Run, tables: Tables, topic: str) -> Iterator[Block]:
    if topic == group.PLAYTESTS:
        yield from map(Paragraph, group.findings(run, tables))
        return
    rows, commands = told(run, tables, topic), set[str]()
    for row in rows[:_MOST_TOLD]:
        yield _verdict(row, tables, "", row["command"] not in commands)
        commands.add(row["command"])
    if len(rows) > _MOST_TOLD:
        yield Paragraph(f"{len(rows) - _MOST_TOLD} more are in the list of all checks, at the end.")
    endings = [row for row in tables.get("endings", ()) if row["seats"] == len(run["players"])]
    if topic == "Length" and len(endings) == 1:
        yield Paragraph(f"Every game ends when {endings[0]['ending']}.".replace("`", ""))


def _how(run: Run, tables: Tables) -> Iterator[Block]:
    strong = f"The strong player is {_players(run)}."
    if learning := run.get("learning"):
        strong = (
            f"The strong players are {learning['runs']} networks at each table, which each learned the game from "
            f"{learning['budget']:,} games against itself. Their differences are in every interval."
        )
        if learning.get("is_unfinished"):
            strong += " They were still improving when their training ended."
    slips = joined(
        [
            f"a {level} player for {percent(slip)}"
            for level, slip in LEVELS.items()
            if level != STRONG and slip < 1
        ]
    )
    yield Paragraph(
        f"{strong} Weaker players are the same, but choose at random for a share of the time: {slips}. "
        "People may find plans that these players do not, and no simulation can say whether a game is fun."
    )
    usual = f"Cards, choices, exploits, skill and rules are checked with {counted(len(run['players']), 'player')}. "
    yield Paragraph(
        (usual if len(run["checkup"]["seats"]) > 1 else "")
        + "A problem is large enough to need mending, and too clear to be chance, even among so many checks. "
        "A thing to watch is real, but smaller or less sure. "
        "Fine means that anything serious is ruled out, and undecided that it is not."
    )
    if missing := [topic for topic in TOPICS if not of_topic(tables, topic)]:
        is_stopped = not of_topic(tables, "Luck against skill")
        reasons = [
            topic.lower() if is_stopped else f"{topic.lower()}, in {_NOT_CHECKED.get(topic, 'this game')}"
            for topic in missing
        ]
        yield Paragraph(
            f"Not checked{', since most games do not end' if is_stopped else ''}: {'; '.join(reasons)}."
        )
    yield Note(f"{_method(run)} Made with citadels-sim {run['version']}.")


REPORT = Report(
    page,
    article=article,
    scorecard=scorecard,
    learners_note=lambda run: (
        f"Each table has {run['learning']['runs']} learners, whose spread is in every interval."
    ),
)
