"""The pictures of `checkup`. Each is narrow enough to be read on a phone."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial

import numpy as np
from matplotlib.axes import Axes
from matplotlib.patches import Patch
from matplotlib.ticker import MaxNLocator

from citadels_sim.inputs.schemas import Row, Tables
from citadels_sim.reporting.canvas import (
    BLUE,
    GREY,
    ORANGE,
    PALE,
    SERIES,
    Plot,
    ink,
    label_rows,
    new_plot,
)
from citadels_sim.reporting.charts import (
    Dot,
    PlotRow,
    Symbol,
    bar_chart,
    curve,
    heat_map,
    named_points,
    reference_line,
)
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.subjects import ORDINALS
from citadels_sim.reporting.wording import both_ends, capitalised, counted, fair_share, game_caveat, written
from citadels_sim.verbs.checkup import group, summary
from citadels_sim.verbs.checkup.checks import LEVELS, STRONG, TOPICS

_WIDTH, _LABEL_WIDTH = 4.7, 24  # in inches, and in letters
_MOST_BARS = 14

title = summary.headline


@dataclass(frozen=True)
class Panel:
    name: str
    title: str
    footnote: str
    height: float
    draw: Callable[[Axes], None]


def plot(run: Run, tables: Tables) -> Plot:
    panel = _leading(run, tables)
    drawn = new_plot(
        8, panel.height + 0.6, title(run, tables), f"{panel.title}. {panel.footnote}", game_caveat(run)
    )
    panel.draw(drawn.subplots())
    return drawn


def main_panel(axes: Axes, run: Run, tables: Tables) -> None:
    _leading(run, tables).draw(axes)


def pictures(run: Run, tables: Tables, topic: str) -> dict[str, Plot]:
    found = {}
    for panel in _PANELS[topic](_Findings(run, tables)):
        found[panel.name] = drawn = new_plot(_WIDTH, panel.height, panel.title, panel.footnote)
        panel.draw(drawn.subplots())
    return found


def _leading(run: Run, tables: Tables) -> Panel:
    """Return the picture of the worst finding that has one."""
    topics = dict.fromkeys([*map(summary.topic_of, summary.faults(run, tables["checks"])), *TOPICS])
    return next(panel for topic in topics for panel in _PANELS[topic](_Findings(run, tables)))


@dataclass(frozen=True)
class _Findings:
    run: Run
    tables: Tables

    @property
    def seats(self) -> int:
        return len(self.run["players"])

    @property
    def is_rate(self) -> bool:
        return self.run["aim"] == "win_rate"

    @property
    def where(self) -> str:
        return f"{counted(self.seats, 'strong player')}. Lines show {self.run['confidence']:.0%} intervals."

    @property
    def level(self) -> str:
        return "Games won (%)" if self.is_rate else "Average score"

    @property
    def unit(self) -> str:
        return "win rate (percentage points)" if self.is_rate else "score"

    def rows(self, table: str, **wanted: object) -> list[Row]:
        return [row for row in self.tables.get(table, ()) if wanted.items() <= row.items()]

    def is_flagged(self, **wanted: object) -> bool:
        return any(summary.is_flagged(row) for row in self.rows("checks", **wanted))

    def dot(
        self, row: Row, is_flagged: bool = False, expected: float | None = None, series: int | None = None
    ) -> Dot:
        """Show a level: a share, unless it is of the score."""
        is_score = row.get("metric") == "score"
        text = (
            written(row["estimate"], 2)
            if is_score
            else f"{row['estimate']:.{1 if expected or row['estimate'] < 0.1 else 0}%}"
        )
        return Dot(
            row,
            1 if is_score else 100,
            Symbol.CLEAR if is_flagged else Symbol.ESTIMATE,
            expected,
            text=text,
            series=series,
        )

    def change(self, row: Row, is_flagged: bool) -> Dot:
        factor = 100 if self.is_rate else 1
        text = written(row["estimate"] * factor, 1 if self.is_rate else 2, "+")
        return Dot(row, factor, Symbol.CLEAR if is_flagged else Symbol.ESTIMATE, text=text)


def _bars(
    name: str, title: str, footnote: str, scale: str, lines: Sequence[PlotRow], series: Sequence[str] = ()
) -> Panel:
    def draw(axes: Axes) -> None:
        bar_chart(axes, lines, _LABEL_WIDTH)
        axes.set_xlabel(scale, fontsize=9)
        if series:
            keys = [
                Patch(color=style["color"], label=each) for each, style in zip(series, SERIES, strict=False)
            ]
            axes.legend(
                handles=keys, loc="lower right", bbox_to_anchor=(1, 1), ncols=2, frameon=False, fontsize=8
            )

    tall = max(
        0.27 * max(len(series), 1), *(0.16 * -(-len(line.label) // (_LABEL_WIDTH - 4)) for line in lines)
    )
    return Panel(name, title, footnote, 0.65 + 0.3 * bool(series) + tall * len(lines), draw)


def _fairness(found: _Findings) -> Iterator[Panel]:
    rows, counts = (
        sorted(found.rows("fairness", level=STRONG), key=lambda row: row["seats"]),
        found.run["checkup"]["seats"],
    )
    seats = [row for row in rows if row["side"].removesuffix(" player") in ORDINALS]
    intervals = f"Strong players. Lines show {found.run['confidence']:.0%} intervals."

    def line(row: Row, check: str, fair: float | None = None) -> PlotRow:
        table = "" if len(counts) == 1 else "alone" if row["seats"] == 1 else f"of {row['seats']}"
        dot = found.dot(row, found.is_flagged(check=check, seats=row["seats"]), fair)
        return PlotRow(
            " ".join(
                filter(None, [row["side"].replace("everyone", "a table" if table != "alone" else ""), table])
            ),
            [dot],
        )

    def fair(row: Row) -> float:
        return float(np.mean([each["estimate"] for each in seats if each["seats"] == row["seats"]]))

    if len(seats) > _MOST_BARS:
        yield Panel(
            "seats",
            "What each seat wins beyond its fair share",
            f"In {found.unit}, among strong players.",
            0.7 + 0.33 * len(counts),
            partial(_seat_map, found, seats),
        )
    elif seats:
        lines = [line(row, "seats", fair(row) if row["metric"] == "win_rate" else None) for row in seats]
        yield _bars(
            "seats",
            "How each seat fares",
            f"{intervals} The dashed line is the fair share.",
            found.level,
            lines,
        )
    if sides := [row for row in rows if row not in seats and (row["side"] != "everyone" or not seats)]:
        lines = [
            line(row, {"everyone": "difficulty"}.get(row["side"], row["side"].partition(" ")[0]))
            for row in sides
        ]
        scale = "Games won (%)" if sides[0]["metric"] == "win_rate" else "Average score"
        yield _bars(
            "sides", "How each side fares" if seats else "How strong play fares", intervals, scale, lines
        )


def _seat_map(found: _Findings, rows: Sequence[Row], axes: Axes) -> None:
    counts = sorted({row["seats"] for row in rows})
    values = np.full((len(counts), counts[-1]), np.nan)
    for place, seats in enumerate(counts):
        own = np.array([row["estimate"] for row in rows if row["seats"] == seats])
        values[place, :seats] = (own - own.mean()) * (100 if found.is_rate else 1)
    reach = float(np.nanmax(np.abs(values))) or 1
    labels = [f"{seats} players" for seats in counts]
    heat_map(
        axes,
        values,
        labels,
        ORDINALS[: counts[-1]],
        lambda value: written(value, 1, "+"),
        (-reach, reach),
        "PuOr_r",
    )
    axes.tick_params(axis="x", labelsize=8)


def _length(found: _Findings) -> Iterator[Panel]:
    def draw(axes: Axes) -> None:
        places, shares = ([row[key] for row in rows] for key in ("length", "estimate"))
        step = min(np.diff(places), default=1)
        colour = ORANGE if found.is_flagged(check="length", seats=found.seats) else BLUE
        bars = axes.bar(places, np.multiply(shares, 100), 0.85 * step, color=colour, alpha=0.75)
        is_roomy = np.ptp(places) / step < _MOST_BARS
        labels = [
            f"{each:.0%}" if each >= 0.005 and (is_roomy or each == max(shares)) else "" for each in shares
        ]
        axes.bar_label(bars, labels, padding=2, fontsize=8.5)
        axes.set_xlim(places[0] - 2 * step, places[-1] + 2 * step)
        axes.set(xlabel=capitalised(found.run["checkup"]["unit"]), ylabel="Games (%)", ymargin=0.12)
        axes.xaxis.set_major_locator(MaxNLocator(10, integer=True))
        axes.spines[["top", "right"]].set_visible(False)

    every = found.rows("lengths", seats=found.seats)
    if rows := [row for row in every if row["estimate"] >= 0.0005] or every:
        yield Panel(
            "lengths",
            "How long games last",
            f"{counted(found.seats, 'strong player')}.",
            2.2 if rows[1:] else 1.5,
            draw,
        )
    if len(endings := found.rows("endings", seats=found.seats)) > 1:
        lines = [PlotRow(row["ending"].replace("`", ""), [found.dot(row)]) for row in endings]
        yield _bars("endings", "The game ends when…", found.where, "Games (%)", lines)


def _skill(found: _Findings) -> Iterator[Panel]:
    if not (rows := found.rows("ladder")):
        return
    rivals = [each for each in dict.fromkeys(row["rivals"] for row in rows) if each]
    fair = fair_share(found.run, found.seats) if found.is_rate else None
    lines = [
        PlotRow(
            level,
            [
                found.dot(row, False, fair, place)
                for place, row in enumerate(found.rows("ladder", level=level))
            ],
        )
        for level in LEVELS
    ]
    footnote = f"{counted(found.seats, 'player')}.{' The dashed line is the fair share.' if fair else ''}"
    yield _bars(
        "ladder",
        "How each level of skill fares",
        footnote,
        found.level,
        lines,
        [f"among {each} players" for each in rivals],
    )


def _tension(found: _Findings) -> Iterator[Panel]:
    def draw(axes: Axes) -> None:
        colour = ORANGE if found.is_flagged(check="comeback", seats=found.seats) else BLUE
        curve(axes, [row["round"] for row in rows], list(map(found.dot, rows)), color=colour, marker="o")
        axes.axhline(100 / found.seats, **reference_line())
        axes.set(xlabel="After round", ylabel="The leader wins (%)", ylim=(0, 112), yticks=range(0, 101, 25))

    if rows := found.rows("leaders", seats=found.seats):
        yield Panel(
            "leaders", "How safe a lead is", f"{found.where} The dashed line is the fair share.", 2.4, draw
        )
    if behind := found.rows("comebacks", seats=found.seats):
        lines = [PlotRow(f"{row['behind']} behind", [found.dot(row)]) for row in behind]
        yield _bars("comebacks", "The chance to come back from halfway", found.where, "Games won (%)", lines)
    if (ties := found.rows("checks", check="ties")) and (not rows or found.is_flagged(check="ties")):
        lines = [
            PlotRow(f"{row['seats']} players", [found.dot(row, summary.is_flagged(row))]) for row in ties
        ]
        yield _bars("ties", "How often games end in a tie", "Strong players.", "Games (%)", lines)


def _cards(found: _Findings) -> Iterator[Panel]:
    if not (checks := summary.of_topic(found.tables, "Cards")):
        return
    worths, line = (
        {row["card"]: row for row in found.rows("cards", metric=each)} for each in ("worth", "plain_worth")
    )
    dots = {row["subject"]: found.change(worths[row["subject"]], summary.is_flagged(row)) for row in checks}
    scale = f"Change in {found.unit}"

    def draw(axes: Axes) -> None:
        factor = 100 if found.is_rate else 1
        costs, predicted = zip(
            *sorted((row["cost"], row["estimate"] * factor) for row in line.values()), strict=True
        )
        axes.plot(costs, predicted, color=GREY, linestyle="--", linewidth=1)
        named_points(axes, [(name, worths[name]["cost"], dot) for name, dot in dots.items()])
        axes.set_xlabel(capitalised(found.run["checkup"]["cost"]), fontsize=9)
        axes.set_ylabel(scale, fontsize=9)

    if len({row["cost"] for row in worths.values()}) > 1:
        cost = found.run["checkup"]["cost"]
        footnote = f"{found.where} The dashed line is what each {cost} predicts. Diamonds are out of line."
        yield Panel("cards", "What starting with each card is worth", footnote, 4.4, draw)
    else:
        lines = [
            PlotRow(name, [dots[name]]) for name in sorted(dots, key=lambda name: -worths[name]["estimate"])
        ]
        yield _bars(
            "cards", "What starting with each card is worth", found.where, scale, both_ends(lines, _MOST_BARS)
        )


def _choices(found: _Findings) -> Iterator[Panel]:
    checks = summary.of_topic(found.tables, "Choices")
    if actions := [row for row in checks if row["check"] == "action"][:_MOST_BARS]:
        actions.sort(key=lambda row: (row["subject"].partition(": ")[0], -row["estimate"]))
        lines = [
            PlotRow(row["subject"].replace("_", " "), [found.dot(row, summary.is_flagged(row))])
            for row in actions
        ]
        yield _bars(
            "actions",
            "How often strong players take each action",
            found.where,
            "Times that it was on offer (%)",
            lines,
        )
    if decisions := [row for row in checks if row["check"] == "decision"][:_MOST_BARS]:
        decisions.sort(key=lambda row: -row["estimate"])
        lines = [
            PlotRow(row["subject"].replace("_", " "), [found.change(row, summary.is_flagged(row))])
            for row in decisions
        ]
        yield _bars(
            "decisions",
            "What it costs to make each decision at random",
            found.where,
            f"Loss of {found.unit}",
            lines,
        )


def _exploits(found: _Findings) -> Iterator[Panel]:
    if rows := sorted(found.rows("habits"), key=lambda row: -row["estimate"]):
        shown = [
            row
            for place, row in enumerate(rows)
            if place < _MOST_BARS // 2 or not row["habit"].startswith("always")
        ]
        lines = [
            PlotRow(
                row["habit"].replace("_", " "),
                [found.change(row, found.is_flagged(check="exploit", subject=row["habit"]))],
            )
            for row in shown
        ]
        yield _bars(
            "habits",
            "What the best fixed habits gain on strong play",
            found.where,
            f"Change in {found.unit}",
            lines,
        )


def _rules(found: _Findings) -> Iterator[Panel]:
    def label(row: Row) -> str:
        return (
            f"unfinished, with {row['seats']}"
            if not row["subject"]
            else row["subject"].replace("`", "").replace("_", " ")
        )

    rows = [
        row
        for row in summary.of_topic(found.tables, "Rules")
        if row["check"] != "unfinished" or row["estimate"]
    ]
    if rows:
        lines = [PlotRow(label(row), [found.dot(row, summary.is_flagged(row))]) for row in rows[:_MOST_BARS]]
        footnote = "An option comes into play if the next value would make a difference."
        yield _bars("rules", "How often each rule comes into play", footnote, "Games (%)", lines)


def _playtests(found: _Findings) -> Iterator[Panel]:
    def draw(axes: Axes) -> None:
        """Each row has its own scale, on which the simulated groups span -1 to 1."""
        for place, row in enumerate(rows):
            text = partial(group.value_of, found.run, row)
            middle, half = (row["low"] + row["high"]) / 2, (row["high"] - row["low"]) / 2 or 0.01
            at = float(np.clip((row["observed"] - middle) / half, -1.9, 1.9))
            axes.barh(place, 2, 0.3, -1, color=PALE)
            axes.plot(at, place, **(Symbol.CLEAR if row["is_unusual"] else Symbol.ESTIMATE).style)
            axes.text(
                at,
                place - 0.2,
                text("observed"),
                ha="center",
                fontsize=8.5,
                fontweight="bold",
                color=ink(),
            )
            for end, side in (("low", -1), ("high", 1)):
                axes.text(side, place + 0.2, text(end), ha="center", va="top", fontsize=7.5, alpha=0.7)
        label_rows(axes, [group.name_of(found.tables, row) for row in rows], _LABEL_WIDTH)
        axes.set(xlim=(-2.2, 2.2), xticks=[])
        axes.spines["bottom"].set_visible(False)

    if "playtests" in found.tables:
        rows, level = group.nearest_rows(found.tables), group.nearest_level(found.tables)
        groups = f"{found.run['confidence']:.0%} of {level} groups who play as many games"
        footnote = f"The mark is yours. The band holds {groups}."
        yield Panel("playtests", "Your games among simulated groups", footnote, 0.3 + 0.5 * len(rows), draw)


_PANELS: dict[str, Callable[[_Findings], Iterator[Panel]]] = dict(
    zip(
        (*TOPICS, group.PLAYTESTS),
        (_fairness, _length, _skill, _tension, _cards, _choices, _exploits, _rules, _playtests),
        strict=True,
    )
)
