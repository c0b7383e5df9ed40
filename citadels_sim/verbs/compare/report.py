"""The report of `compare`: its page and its hint."""

import math
from collections import Counter
from collections.abc import Iterator, Mapping, Sequence

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.document import FULL, Block, Finding, Grid, Hint, Note, Paragraph, brief, full
from citadels_sim.reporting.headlines import (
    TOPICS,
    WIDENED,
    concern_of,
    leading_change,
    matters,
    picked_change,
)
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import GAME, Kind, Subject
from citadels_sim.reporting.wording import (
    MOST_ROWS,
    Reading,
    as_rate,
    baseline,
    caveats,
    change_grid,
    is_solo,
    joined,
    label,
    line_up,
    method_notes,
    never_acted,
    rivals,
    saved_position,
    setting_blocks,
)
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.strategies.network.policy import MOST_LEARNERS
from citadels_sim.strategies.players import CHALLENGER
from citadels_sim.verbs import VERBS
from citadels_sim.verbs.hints import Request
from citadels_sim.verbs.reports import Report

EACH = " for each variant"  # follows the number of games in the method note
_MOST_TOLD, _MOST_CHANGES, _MOST_INTERACTIONS = 3, 6, 10
_VERDICTS = {
    "negligible": "hardly changed",
    "slight": "changed slightly",
    "changes": "changed too",
    "undecided": "remained uncertain",
}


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


def _about(effect: Row, rows: Sequence[Row]) -> list[Row]:
    """Return the rows that are about the same figure and variant as this one."""
    keys = ("variant", "subject", "metric")
    return [
        row for row in rows if all(row[key] == effect[key] for key in keys) and not row["subject"].is_repeat
    ]


def shares_of(tables: Tables, effect: Row) -> list[Row]:
    return _about(effect, tables.get("attribution", []))


def main_causes(run: Run, tables: Tables, effect: Row) -> list[str]:
    if len(shares := shares_of(tables, effect)) < 2:
        return []
    largest = sorted(shares, key=lambda row: -abs(row["estimate"]))[:3]
    parts = [f"{row['option']} {Reading(run, picked_change(run, row, shares)).change}" for row in largest]
    return [f"Of the change in {Reading(run, effect).phrase}, the largest shares are {joined(parts)}."]


def after_adapting(run: Run, tables: Tables, effect: Row) -> list[str]:
    return [
        f"Once the players adapt, the change in {Reading(run, effect).phrase} is {Reading(run, row).change}, "
        f"against {Reading(run, effect).change} before."
        for row in _about(effect, tables.get("adapted", []))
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
        if row["variant"] == name and row["verdict"] == "changes" and not row["subject"].is_repeat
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
        note = "Shares are Shapley values, and add up to the change."
        if "sampled" in run["attribution"].values():
            note += " They come from a sample of the combinations."
        if all(row["verdict"] != "changes" for row in tables.get("interactions", [])):
            note += " No two options clearly interact."
        found.append(note)
    if adapted := run.get("adapted"):
        found.append(
            f"To adapt, {joined(adapted['tuned'])} had {adapted['budget']:,} games each under each variant, "
            f"{adapted['tunings']} times over. Those intervals include the tuner's own noise."
        )
    return found


def page(run: Run, tables: Tables) -> Iterator[Block]:
    variants = by_variant(run, tables["effects"])
    moved = {name: leading_changes(run, rows) for name, rows in variants.items()}
    yield from saved_position(run)
    for name, rows in variants.items():
        told, grids = _of_variant(run, tables, name, rows, moved[name])
        yield from told if len(variants) == 1 else full(told)
        yield from full(grids)
    yield from brief(_summary(run, variants, moved))
    if added := run.get("added_cards"):
        cards = joined(added) if len(added) <= _MOST_TOLD else f"the {len(added)} new cards"
        yield Finding(
            f"Every player is as likely to get {cards}, so this cannot show whether a card is too strong."
        )
    for name, rows in by_variant(run, tables.get("adapted", [])).items():
        yield from full([_grid(run, f"{name} less {baseline(run)}, once the players adapt", rows)])
    yield from setting_blocks(setting(run))
    verdicts = (
        "negligible: the whole interval is within the margin. "
        "changes: significant after Holm's correction, and not shown to be negligible. "
        f"undecided: neither, so {'train more learners' if 'learning' in run else 'play more games'}."
    )
    yield from full(
        map(Note, [verdicts, WIDENED, *cause_notes(run, tables), *caveats(run, tables["metrics"])])
    )
    yield from method_notes(run, EACH)


def _of_variant(
    run: Run, tables: Tables, name: str, rows: Sequence[Row], changes: Sequence[Reading]
) -> tuple[list[Block], list[Grid]]:
    main, verdicts = largest(run, rows), Counter(row["verdict"] for row in rows)
    tally = ", ".join(f"{verdicts[each]} {each}" for each in ("changes", "negligible", "undecided"))
    told: list[Block] = [
        Finding(headline(run, name, rows)),
        *(Finding(f"It also {in_words(each)}.") for each in changes[1:_MOST_TOLD]),
        Finding(f"Verdicts on its {len(rows)} figures: {tally}.", shown=FULL),
        *map(Finding, [*main_causes(run, tables, main[0]), *after_adapting(run, tables, main[0])]),
        *full(map(Finding, [*seat_gap(run, tables, name), *how_often(run, tables, name)])),
    ]
    return told, [_grid(run, f"{name} less {baseline(run)}", rows), *cause_grids(run, tables, name, main)]


def setting(run: Run) -> str:
    if run["varied"] == "strategy":
        return f"Each plays as the challenger{rivals(run)}, under {run['rules_name']} rules."
    return f"This holds for {'the player' if is_solo(run) else 'a table of'} {line_up(run)}."


def by_variant(run: Run, effects: Sequence[Row]) -> dict[str, list[Row]]:
    """Group the rows to show by variant."""
    variants: dict[str, list[Row]] = {}
    for row in effects:
        if not (math.isnan(row["estimate"]) or row["subject"].is_repeat):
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
        is_asked = _is_challengers(each) or each.subject.kind is Kind.TEAM
        # Each player's score mostly repeats the winning score.
        is_own_score = each.row["metric"] == "score" and each.subject != GAME
        return (
            is_asked,
            not each.is_foregone,
            is_asked or is_solo(run) or not is_own_score,
            -concern_of(each),
            abs(each.row["estimate"]) / each.margin,
        )

    return sorted(changes.values(), key=interest, reverse=True)


def _is_challengers(reading: Reading) -> bool:
    return reading.run["varied"] == "strategy" and reading.subject == Subject(Kind.STRATEGY, CHALLENGER)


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
    elif _is_challengers(reading):
        figure = Reading(reading.run, {**row, "subject": GAME}).phrase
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
    aside = (
        ", apart from these players' own choices"
        if any(row["verdict"] == "changes" for row in habits)
        else ""
    )
    if not unsettled or (aside and unsettled == habits):
        return f"{start} moves no figure by more than its margin{aside}."
    more = "games and learners" if "learning" in run else "games"
    return (
        f"{start} shows no clear change beyond a margin{aside}, but these {more} are too few to rule one out."
    )


def headlines(run: Run, tables: Tables) -> list[str]:
    return [headline(run, name, rows) for name, rows in by_variant(run, tables["effects"]).items()]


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
    changes = [([label(row)], Reading(run, row)) for row in rows]
    return change_grid(title, ["figure"], changes, [row["verdict"] for row in rows])


def _summary(
    run: Run, variants: Mapping[str, Sequence[Row]], moved: Mapping[str, Sequence[Reading]]
) -> Iterator[Block]:
    """Show the leading changes of all the variants together."""
    names = sorted(variants, key=lambda name: not moved[name])
    if len(names) == 1:
        shown = moved[names[0]][:_MOST_CHANGES]
        sides = ["before", "after"] if run["varied"] == "rules" else [baseline(run), *names]
        grid = change_grid("", ["what changes"], [([each.title], each) for each in shown], sides=sides)
    else:
        yield from (Finding(headline(run, name, variants[name])) for name in names[:_MOST_TOLD])
        shown = [each for name in names for each in moved[name][: max(MOST_ROWS // len(names), 1)]][
            :MOST_ROWS
        ]
        changes = [([each.row["variant"], each.title], each) for each in shown]
        grid = change_grid("", ["variant", "what changes"], changes)
    if shown:
        yield grid
    if rest := " ".join(_the_rest(run, [row for rows in variants.values() for row in rows], shown)):
        yield Paragraph(rest)
    if len(names) > _MOST_TOLD and (unmoved := [name for name in names if not moved[name]]):
        listed = joined(unmoved) if len(unmoved) <= _MOST_CHANGES else f"{len(unmoved)} variants"
        yield Paragraph(f"No clear change under {listed}.")


def _the_rest(run: Run, rows: Sequence[Row], shown: Sequence[Reading]) -> Iterator[str]:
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
    if settled := [topic for topic, some in found.items() if some == {"negligible"}]:
        yield f"No change that matters in {' or '.join(settled)}."
    if uncertain := [topic for topic, some in found.items() if some - {"negligible"} == {"undecided"}]:
        yield f"It is uncertain whether anything changes in {' or '.join(uncertain)}."
    if counts := [
        f"{verdicts[verdict]} {words}" for verdict, words in _VERDICTS.items() if verdicts[verdict]
    ]:
        yield f"Of the {'other figures' if shown else 'figures'}, {joined(counts)}."


def hint(run: Run, tables: Tables, request: Request) -> Hint | None:
    seats, rows = len(run["players"]), tables["effects"]
    if "idle" in run:
        return None
    if "added_cards" in run:
        priced = {"rules": request.arguments["rules"][-1], "costs": run["intervention"]["costs"]}
        return request.then("find what each new card should cost", VERBS["cards"], **priced)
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


def _challengers(run: Run) -> list[str]:
    return [each["name"] for each in run["variants"]] if run["varied"] == "strategy" else []


def _players(run: Run) -> str:
    return f"each of {joined(names)}{rivals(run)}" if (names := _challengers(run)) else line_up(run)


def _strategies(run: Run) -> list[str]:
    return [*(_challengers(run) or run["players"][:1]), *run["players"][1:]]


REPORT = Report(page, hint, players=_players, strategies=_strategies, headlines=headlines)
