"""The report of `compare`: its full page, its short answer and its hint."""

import math
from collections import Counter
from collections.abc import Mapping, Sequence

from citadels_sim.reporting.headlines import (
    TOPICS,
    WIDENED,
    concern_of,
    leading_change,
    matters,
    picked_change,
)
from citadels_sim.reporting.pages import Grid, Hint, Page, Row, Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import (
    MOST_ROWS,
    Reading,
    as_rate,
    caveats,
    game_caveat,
    is_solo,
    joined,
    label,
    line_up,
    method,
    never_acted,
    rivals,
    saved_position,
)
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.network.policy import MOST_LEARNERS
from citadels_sim.strategies.players import CHALLENGER
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request

_MOST_INTERACTIONS = 10


def how_often(run: Run, tables: Tables, name: str) -> list[str]:
    if "learning" in run:  # other learners play nearly every deal differently, whatever the rules
        return []
    play, winner = (as_rate(run, row) for row in tables["differences"] if row["variant"] == name)
    variant = next(each for each in run["variants"] if each["name"] == name)
    told = f"It changes the play in {play} of deals, and the winner in {winner}."
    if examples := variant["examples"]["winner_differs"] or variant["examples"]["play_differs"]:
        told += f" To see how, replay index {', '.join(map(str, examples))}."
    if (gain := variant["pairing_gain"]) and gain >= 1.05:
        saved = float(f"{(gain - 1) * run['games']:.2g}")
        told += f" For the win rates, sharing deals saved about {saved:,.0f} games of each variant."
    return [told]


def shares_of(tables: Tables, effect: Row) -> list[Row]:
    keys = ("variant", "subject", "metric")
    return [row for row in tables.get("attribution", []) if all(row[key] == effect[key] for key in keys)]


def main_causes(run: Run, tables: Tables, effect: Row) -> list[str]:
    if len(shares := shares_of(tables, effect)) < 2:
        return []
    largest = sorted(shares, key=lambda row: -abs(row["estimate"]))[:3]
    parts = [f"{row['option']} {Reading(run, picked_change(run, row, shares)).change}" for row in largest]
    return [f"Of the change in {Reading(run, effect).phrase}, the largest shares are {joined(parts)}."]


def after_adapting(run: Run, tables: Tables, effect: Row) -> list[str]:
    keys = ("variant", "subject", "metric")
    return [
        f"Once the players adapt, the change in {Reading(run, effect).phrase} is {Reading(run, row).change}, "
        f"against {Reading(run, effect).change} before."
        for row in tables.get("adapted", [])
        if all(row[key] == effect[key] for key in keys)
    ]


def cause_grids(run: Run, tables: Tables, name: str, effects: Sequence[Row]) -> list[Grid]:
    shares = [
        [label(row), row["option"], *_cells(run, row)]
        for effect in effects
        for row in shares_of(tables, effect)
    ]
    notable = [
        row
        for row in tables.get("interactions", [])
        if row["variant"] == name and row["verdict"] == "changes"
    ]
    notable.sort(key=lambda row: -abs(row["estimate"]) / Reading(run, row).margin)
    pairs = [
        [label(row), f"{row['option']} × {row['other_option']}", *_cells(run, row)]
        for row in notable[:_MOST_INTERACTIONS]
    ]
    found = [
        Grid(
            "Each option's share, in the largest changes",
            ["figure", "option", "share", "verdict"],
            shares,
            [2],
        ),
        Grid(
            "What two options do together, beyond their sum",
            ["figure", "options", "extra", "verdict"],
            pairs,
            [2],
        ),
    ]
    return [grid for grid in found if grid.rows]


def _cells(run: Run, row: Row) -> list[str]:
    return [Reading(run, row).change, row["verdict"]]


def cause_notes(run: Run, tables: Tables) -> list[str]:
    found = []
    if "attribution" in run:
        sampled = " They come from a sample of the combinations." * ("sampled" in run["attribution"].values())
        is_quiet = all(row["verdict"] != "changes" for row in tables.get("interactions", []))
        found.append(
            f"Shares are Shapley values, and add up to the change.{sampled}"
            + " No two options clearly interact." * is_quiet
        )
    if adapted := run.get("adapted"):
        found.append(
            f"To adapt, {joined(adapted['tuned'])} had {adapted['budget']:,} games each under each variant, "
            f"{adapted['tunings']} times over. Those intervals include the tuner's own noise."
        )
    return found


# The page of `compare`: its findings, grids and notes.


EACH = " for each variant"  # follows the number of games in the method note
_MOST_TOLD = 3


def page(run: Run, tables: Tables) -> Page:
    variants, findings, grids = by_variant(run, tables["effects"]), [], saved_position(run)
    for name, rows in variants.items():
        main = largest(run, rows)
        findings += _findings(run, name, rows)
        findings += [
            *main_causes(run, tables, main[0]),
            *after_adapting(run, tables, main[0]),
        ]
        findings += seat_gap(run, tables, name)
        findings += how_often(run, tables, name)
        grids += [
            _grid(run, f"{name} less {baseline(run)}", rows),
            *cause_grids(run, tables, name, main),
        ]
    for name, rows in by_variant(run, tables.get("adapted", [])).items():
        grids.append(_grid(run, f"{name} less {baseline(run)}, once the players adapt", rows))
    notes = [
        "pp: percentage points. negligible: the whole interval is within the margin. "
        "changes: significant after Holm's correction, and not shown to be negligible. "
        f"undecided: neither, so {'train more learners' if 'learning' in run else 'play more games'}.",
        WIDENED,
        *cause_notes(run, tables),
        *caveats(run, tables["metrics"]),
        method(run, EACH),
    ]
    return Page([*findings, setting(run), *game_caveat(run)], grids, notes)


def setting(run: Run) -> str:
    if run["varied"] == "strategy":
        return f"Each plays as the challenger{rivals(run)}, under {run['rules_name']} rules."
    return f"This holds for {'the player' if is_solo(run) else 'a table of'} {line_up(run)}."


def baseline(run: Run) -> str:
    return str(run["variants"][0]["name"])


def by_variant(run: Run, effects: Sequence[Row]) -> dict[str, list[Row]]:
    """Group the rows to show by variant. A lone player's seat is left out, since it repeats the strategy."""
    variants: dict[str, list[Row]] = {}
    for row in effects:
        if not (math.isnan(row["estimate"]) or (is_solo(run) and row["subject"] == "seat 0")):
            variants.setdefault(row["variant"], []).append(row)
    return variants


def telling(run: Run, rows: Sequence[Row]) -> list[Row]:
    """Leave out the figures that only repeat a script's habits, and so say nothing of the rule."""
    return [row for row in rows if not Reading(run, row).is_habit]


def largest(run: Run, rows: Sequence[Row]) -> list[Row]:
    """Return the few largest clear changes or, if there are none, the largest estimates."""
    by_size = sorted(telling(run, rows), key=lambda row: -abs(row["estimate"]) / Reading(run, row).margin)
    return ([each.row for each in leading_changes(run, rows)] or by_size)[:_MOST_TOLD]


def _changes(run: Run, rows: Sequence[Row]) -> list[Reading]:
    """Return the changes that matter, without repeats: the challenger's, then by concern, then by size."""
    listed = [] if rows and never_acted(run, rows[0]["variant"]) else telling(run, rows)
    changes = {
        (row["baseline"], row["estimate"]): leading_change(run, row, listed)
        for row in reversed(listed)
        if matters(Reading(run, row))
    }

    def interest(each: Reading) -> tuple[bool, bool, bool, int, float]:
        is_asked = run["varied"] == "strategy" and each.row["subject"] == run["players"][0]
        is_own_score = each.row["metric"] == "score" and bool(each.row["subject"])
        return (
            is_asked,
            not each.is_foregone,
            is_asked
            or is_solo(run)
            or not is_own_score,  # each player's score mostly repeats the winning score
            -concern_of(each),
            abs(each.row["estimate"]) / each.margin,
        )

    return sorted(changes.values(), key=interest, reverse=True)


def leading_changes(run: Run, rows: Sequence[Row]) -> list[Reading]:
    """Return the clear changes, with the largest of each concern first. So one concern cannot crowd out the others."""
    changes = _changes(run, rows)
    firsts = {concern_of(each): each for each in reversed(changes)}.values()
    return sorted(changes, key=lambda each: each not in firsts)


def in_words(reading: Reading) -> str:
    row = reading.row
    verb, sign = ("raises", 1) if row["estimate"] > 0 else ("lowers", -1)
    low, high = sorted([sign * row["low"], sign * row["high"]])
    size = f"{reading.number(abs(row['estimate']))} {reading.difference_unit}"
    if reading.is_length:
        what = f"{'lengthens' if sign > 0 else 'shortens'} the game"
    elif row.get("subject") == CHALLENGER:
        figure = Reading(reading.run, {**row, "subject": ""}).phrase
        what = f"{verb} its own {figure.removeprefix('the ')}"
    else:
        what = f"{verb} {reading.phrase}"
    return f"{what} by {size} ({reading.number(low)} to {reading.number(high)})"


def headline(run: Run, name: str, rows: Sequence[Row]) -> str:
    start = f"Compared with {baseline(run)}, {name}"
    if idle := never_acted(run, name):
        return idle[0]
    if changes := _changes(run, rows):
        return f"{start} {in_words(changes[0])}."
    unsettled = [row for row in rows if row["verdict"] != "negligible"]
    habits = [row for row in unsettled if Reading(run, row).is_habit]
    aside = ", apart from these players' own choices" * any(row["verdict"] == "changes" for row in habits)
    if not unsettled or (aside and unsettled == habits):
        return f"{start} moves no figure by more than its margin{aside}."
    more = "games and learners" if "learning" in run else "games"
    return (
        f"{start} shows no clear change beyond a margin{aside}, but these {more} are too few to rule one out."
    )


def _findings(run: Run, name: str, rows: Sequence[Row]) -> list[str]:
    verdicts = Counter(row["verdict"] for row in rows)
    others = [in_words(each) for each in leading_changes(run, rows)[1:_MOST_TOLD]]
    tally = ", ".join(f"{verdicts[each]} {each}" for each in ("changes", "negligible", "undecided"))
    return [
        headline(run, name, rows),
        *([f"It also {joined(others)}."] if others else []),
        f"Verdicts on its {len(rows)} figures: {tally}.",
    ]


def seat_gap(run: Run, tables: Tables, name: str) -> list[str]:
    gaps = (
        row
        for row in tables.get("health_effects", ())
        if (row["variant"], row["metric"]) == (name, "seat_gap")
    )
    return [
        f"It {in_words(Reading(run, row))}, from {Reading(run, row).number(row['baseline'])}."
        for row in gaps
        if row["low"] > 0 or row["high"] < 0
    ]


def _grid(run: Run, title: str, rows: Sequence[Row]) -> Grid:
    def cells(row: Row) -> list[str]:
        reading = Reading(run, row)
        difference = reading.number(row["estimate"], "+") + ("" if reading.unit else " pp")
        return [label(row), reading.level(row["baseline"]), difference, reading.interval("+"), row["verdict"]]

    return Grid(
        title, ["figure", "baseline", "change", "interval", "verdict"], list(map(cells, rows)), [1, 2, 3]
    )


# The short answer of `compare`.


_MOST_CHANGES = 6
_VERDICTS = {
    "negligible": "hardly changed",
    "slight": "changed slightly",
    "changes": "changed too",
    "undecided": "remained uncertain",
}


def answer(run: Run, tables: Tables) -> Page:
    variants = by_variant(run, tables["effects"])
    changes = {name: leading_changes(run, rows) for name, rows in variants.items()}
    if len(variants) == 1:
        [(name, rows)] = variants.items()
        findings, shown = _of_one(run, tables, name, rows), changes[name][:_MOST_CHANGES]
    else:
        moved = sorted(variants, key=lambda name: not changes[name])
        findings = [headline(run, name, variants[name]) for name in moved[:_MOST_TOLD]]
        each = max(MOST_ROWS // len(variants), 1)
        shown = [change for name in moved for change in changes[name][:each]][:MOST_ROWS]
    rows = [row for listed in variants.values() for row in listed]
    closing = [*_the_rest(run, rows, shown), *_unmoved(changes)]
    grids = [_brief_grid(run, shown, list(variants))] * bool(shown)
    return Page(findings, grids, [setting(run), method(run, EACH)], closing=closing)


def _of_one(run: Run, tables: Tables, name: str, rows: Sequence[Row]) -> list[str]:
    first, others = largest(run, rows)[0], leading_changes(run, rows)[1:_MOST_TOLD]
    return [
        headline(run, name, rows),
        *(f"It also {in_words(each)}." for each in others),
        *main_causes(run, tables, first),
        *after_adapting(run, tables, first),
    ]


def _brief_grid(run: Run, shown: Sequence[Reading], names: Sequence[str]) -> Grid:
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
        *(["before", "after"] if run["varied"] == "rules" or len(names) > 1 else [baseline(run), *names]),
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
