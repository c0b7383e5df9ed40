"""The checks that come of watching whole tables: fairness, length, tension and games that do not end."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import permutations
from typing import Any

import numpy as np

from citadels_sim.engine.machine import NOBODY
from citadels_sim.engine.observers import ROUNDS
from citadels_sim.inputs.names import normal
from citadels_sim.reporting.subjects import seat_name
from citadels_sim.reporting.wording import percent
from citadels_sim.runner.estimates import SEAT_GAP
from citadels_sim.runner.experiments import CUT_OFF, UNFINISHED, Column
from citadels_sim.stats.blocks import Measured
from citadels_sim.stats.multiplicity import jointly
from citadels_sim.stats.ratios import Estimate
from citadels_sim.verbs.checkup.checks import BEGINNER, STRONG, WATCH, Check, Figure, Limits
from citadels_sim.verbs.checkup.remedies import span
from citadels_sim.verbs.checkup.testbed import Census, Testbed

_SEAT_GAP, _SIDE_GAP = (
    Limits(0.08, 0.2),
    Limits(0.2, 0.4),
)  # in fair shares, or in standard deviations of a score
_TOO_EASY, _TOO_HARD = Limits(0.9, 0.97), Limits(0.1, 0.03)
_UNEVEN_LENGTH = Limits(0.45, 0.65)  # its standard deviation over its mean
_TIES = Limits(0.08, 0.2)
# How far a leader's win rate lies on the way from the fair share to certainty.
_RUNAWAY, _WORTHLESS_LEAD = Limits(0.7, 0.82), Limits(0.15, 0.05)
_UNFINISHED = Limits(0.002, 0.01)
_FEWEST_LED = 0.2  # the share of games with a leader, below which the score is no guide to who is ahead
_FEWEST_SHOWN = 0.02  # the share of games that a point of a curve needs
_MOST_LENGTHS, _MOST_DEFICITS = 40, 6


def health(bed: Testbed) -> list[Check]:
    """Check the strong table, and note beside each verdict that of a table of beginners."""
    strong, weak = (
        [check for part in (_fairness, _length, _ties, _lead, unfinished) for check in part(bed, level)]
        for level in (STRONG, BEGINNER)
    )
    verdicts = {each.name: each.judgement.verdict for each in weak}
    return [replace(each, beginners=verdicts.get(each.name, "")) for each in strong]


# Fairness.


def _fairness(bed: Testbed, level: str) -> Iterator[Check]:
    games = bed.census(level)
    results = games.of_seats(bed.aim)
    seats = {f"the {seat_name(seat)}": games.mean(results[:, seat]) for seat in range(bed.seats)}
    if bed.sides == 1 and (bed.seats == 1 or not np.ptp(games.of_seats("win_rate"), axis=1).any()):
        figure = games.mean(results.mean(1))
        bed.note("fairness", bed.level(figure), level=level, seats=bed.seats, side="everyone", metric=bed.aim)
        yield from [_difficulty(bed, figure)] if bed.is_rate else ()
        return
    sides = {kind: found for kind in ("team", "role") if len(found := _sides(games, kind)) > 1}
    for figures, metric in ((seats, bed.aim), *((each, "win_rate") for each in sides.values())):
        for name, figure in figures.items():
            interval = figure.rate if metric == "win_rate" else figure.mean
            bed.note(
                "fairness",
                interval,
                level=level,
                seats=bed.seats,
                side=name.removeprefix("the "),
                metric=metric,
            )
    if not ("team" in sides and bed.sides > 1):  # fixed teams say all that their seats would
        yield _seats(bed, seats)
    for kind, figures in sides.items() if bed.is_rate else ():
        yield _uneven_sides(bed, kind, figures)


def _sides(games: Census, kind: str) -> dict[str, Measured]:
    """Return the win rate of each team or role, from the game's metrics."""
    named = {
        f"the {found[1]}": games.mean(*games.of_game(each.name))
        for each in games.plan.metrics
        if (found := re.match(f"The win rate of the ({kind} .*?): ", each.help))
    }
    return {name: figure for name, figure in named.items() if figure.deals}


def _gap(bed: Testbed, figures: Mapping[str, Measured]) -> tuple[Figure, str]:
    """Return the gap between the best and the worst, and a sentence. They are picked, so every pair counts."""
    pairs = [one - other for one, other in permutations(figures.values(), 2)]

    def gap(confidence: float) -> Estimate:
        found = [bed.change(each)(jointly(confidence, len(pairs) // 2)) for each in pairs]
        return Estimate(
            *(max(0.0, *ends) for ends in zip(*((it.estimate, it.low, it.high) for it in found), strict=True))
        )

    best, *_, worst = sorted(figures, key=lambda name: -bed.sign * figures[name].value)
    high, low = figures[best].value, figures[worst].value
    told = f"wins {high:.1%} of games, and {worst} {low:.1%}"
    if not bed.is_rate:
        told = f"scores {high:.2f}, and {worst} {low:.2f}"
    return gap, bed.here(f"{best} {told}: a gap of {bed.size(gap(bed.confidence))}.")


def _seats(bed: Testbed, seats: Mapping[str, Measured]) -> Check:
    gap, finding = _gap(bed, seats)
    values = [each.value for each in seats.values()]
    limits = _SEAT_GAP.times(max(float(np.mean(values)), 1 / bed.seats) if bed.is_rate else bed.spread)
    judgement, hint = bed.judged(gap, limits), bed.remedies.look("see every seat's figures")
    if judgement.is_flagged:
        finding += " Look at who acts first, and at whom a tie favours."
        rows = [
            {"seat": seat, "metric": "win_rate", "estimate": bed.sign * each}
            for seat, each in enumerate(values)
        ]
        fair = span(-limits.slight / 2, limits.slight / 2)
        goal = f"{SEAT_GAP}={span(0, sum(limits) / 2)}" if bed.is_rate else f"score of seat 0={fair}"
        hint = bed.remedies.mend("find a rule that evens the seats", goal, hint, seats=rows)
    return bed.check("seats", "", SEAT_GAP if bed.is_rate else "score", gap, judgement, finding, hint)


def _uneven_sides(bed: Testbed, kind: str, sides: Mapping[str, Measured]) -> Check:
    gap, finding = _gap(bed, sides)
    best, fair = (
        max(sides, key=lambda name: sides[name].value),
        float(np.mean([it.value for it in sides.values()])),
    )
    limits = _SIDE_GAP.times(fair or 1)
    judgement, hint = bed.judged(gap, limits), bed.remedies.look(f"see every {kind}'s figures")
    if judgement.is_flagged:
        metric = normal(f"{best.removeprefix('the ')}_win_rate")
        goal = f"{metric}={span(fair - limits.slight / 2, min(fair + limits.slight / 2, 1))}"
        hint = bed.remedies.mend(f"find a rule that evens the {kind}s", goal, hint)
    return bed.check(kind, best.removeprefix(f"the {kind} "), SEAT_GAP, gap, judgement, finding, hint)


def _difficulty(bed: Testbed, wins: Measured) -> Check:
    judgement = bed.judged(wins.rate, _TOO_EASY if wins.value > 0.5 else _TOO_HARD)
    finding, hint = bed.here(f"strong play wins {bed.rate(wins)}."), bed.remedies.look("see how the games go")
    if judgement.is_flagged:
        finding += f" The game is too {'easy' if wins.value > 0.5 else 'hard'}."
        hint = bed.remedies.mend("make it a fair challenge", "win_rate=0.4..0.8", hint)
    return bed.check("difficulty", "", "win_rate", wins.rate, judgement, finding, hint)


# Length.


def length_unit(bed: Testbed) -> str:
    return bed.game.progress.unit if bed.game.progress else "decisions"


def _length(bed: Testbed, level: str) -> Iterator[Check]:
    games, unit = bed.census(level), length_unit(bed)
    lengths, counted = games[Column.LENGTH if bed.game.progress else Column.DECISIONS], games.is_finished
    if not lengths[counted].any():
        return
    mean, deviation = games.share(lengths, counted), float(lengths[counted].std())
    # By the delta method, each game adds this much to the ratio of the deviation to the mean.
    off = lengths - mean.value
    influence = (off**2 - deviation**2) / (
        2 * (deviation or 1) * mean.value
    ) - deviation * off / mean.value**2
    judgement = bed.judged(games.share(deviation / mean.value + influence, counted).mean, _UNEVEN_LENGTH)
    shortest, longest = np.quantile(lengths[counted], [0.05, 0.95], method="inverted_cdf")
    finding = f"a game lasts {mean.value:.1f} {unit}, and nine in ten last from {shortest} to {longest}."
    if shortest == longest:
        finding = f"{'nearly ' if deviation else ''}every game lasts {longest} {unit}."
    bed.note("overview", mean.mean, level=level, seats=bed.seats, metric=unit)
    if level == STRONG:
        _note_lengths(bed, games, lengths)
    finding = " ".join(
        [bed.here(finding), *(["Nobody can tell how long to allow."] if judgement.is_flagged else [])]
    )
    yield bed.check(
        "length",
        "",
        unit,
        mean.mean,
        judgement,
        finding,
        bed.remedies.look("see every figure of these games"),
    )


def _note_lengths(bed: Testbed, games: Census, lengths: Any) -> None:
    """Widely spread lengths are put in bins, each of which goes by its lowest."""
    counted = games.is_finished
    step = 1 + int(np.ptp(np.quantile(lengths[counted], [0.001, 0.999]))) // _MOST_LENGTHS
    for each in np.unique(lengths[counted] // step).tolist():
        bed.note(
            "lengths", games.share(lengths // step == each, counted).rate, seats=bed.seats, length=each * step
        )
    clauses = dict(enumerate(bed.game.endings.clauses if bed.game.endings else ["the rules reach their end"]))
    clauses |= {UNFINISHED: "a limit in the rules stops it", CUT_OFF: "it is given up as endless"}
    for number, clause in clauses.items():
        if (ended := games[Column.ENDING] == number).any():
            bed.note("endings", games.share(ended).rate, seats=bed.seats, ending=clause)


def unfinished(bed: Testbed, level: str) -> Iterator[Check]:
    games = bed.census(level)
    share = games.share(~games.is_finished)
    judgement, hint = bed.judged(share.rate, _UNFINISHED), bed.remedies.look("see how the games go")
    bed.note("overview", share.rate, level=level, seats=bed.seats, metric="unfinished")
    finding = bed.here(f"all {len(games):,} games of {level} players reach their end.")
    if games[Column.CUT_OFF].any():
        steps = f"{bed.ruleset.most_steps:,} decisions"
        finding = bed.here(f"{level} players are still playing after {steps} in {bed.rate(share)}.")
        finding += " Add a rule that forces an end."
        hint = bed.remedies.watch("watch a game")
    elif share.value:
        finding = bed.here(f"a limit stops {bed.rate(share)}, with no winner.")
        finding = f"{finding} {bed.game.why_unfinished(bed.ruleset.record(bed.seats))}".rstrip()
        if judgement.is_flagged:
            hint = bed.remedies.mend("make the games end", f"unfinished={span(0, _UNFINISHED.slight)}", hint)
    yield bed.check("unfinished", "", "unfinished", share.rate, judgement, finding, hint)


# Tension.


def _ties(bed: Testbed, level: str) -> Iterator[Check]:
    if bed.sides == 1 or not bed.is_rate:
        return
    games = bed.census(level)
    wins = games.of_seats("win_rate")
    is_tied = ((wins > 0) & (wins < 1)).any(1) | (wins == 1).all(1) | (wins == 0).all(1)
    if not (share := games.share(is_tied, games.is_finished)).deals:
        return
    bed.note("overview", share.rate, level=level, seats=bed.seats, metric="shared_win")
    judgement, hint = bed.judged(share.rate, _TIES), bed.remedies.look("see how the scores are spread")
    finding = bed.here(f"{bed.rate(share)} end in a tie." if share.value else "no game ends in a tie.")
    if judgement.is_flagged:
        finding += " A tie-break would settle them."
        if "shared_win" in bed.game.metrics.by_name:
            hint = bed.remedies.mend("make ties rarer", f"shared_win={span(0, _TIES.slight)}", hint)
    yield bed.check("ties", "", "shared_win", share.rate, judgement, finding, hint)


def _lead(bed: Testbed, level: str) -> Iterator[Check]:
    if bed.sides < max(bed.seats, 2) or not bed.game.progress:
        return
    games, fair = bed.census(level), 1 / bed.seats
    leaders, wins, every = games.part["leaders"], games.of_seats("win_rate"), np.arange(len(games))

    def leader_wins(after: Any) -> Measured:
        leader = leaders[every, np.clip(after, 0, ROUNDS - 1)]
        return games.share(wins[every, leader], (leader != NOBODY) & games.is_finished)

    def as_win_rates(limits: Limits) -> Limits:
        return Limits(*(fair + (1 - fair) * each for each in limits))

    halfway, last = leader_wins(games[Column.LENGTH] // 2), leader_wins(games[Column.LENGTH] - 1)
    if halfway.deals < _FEWEST_LED * len(games):
        return
    comebacks, changes = (
        replace(halfway * -1, value=1 - halfway.value),
        games.mean(_changes_of_lead(leaders, wins)),
    )
    bed.note("overview", comebacks.rate, level=level, seats=bed.seats, metric="comeback_rate")
    bed.note("overview", changes.mean, level=level, seats=bed.seats, metric="lead_changes")
    if level == STRONG:
        for after in np.flatnonzero((leaders != NOBODY).mean(0) >= _FEWEST_SHOWN).tolist():
            bed.note("leaders", leader_wins(after).rate, seats=bed.seats, round=after, metric="leader_wins")
        _note_comebacks(bed, games, wins)

    limits = as_win_rates(_RUNAWAY)
    judgement, hint = bed.judged(halfway.rate, limits), bed.remedies.look("see the leader's chances by round")
    finding = bed.here(f"a player who is behind at halfway comes back to win {bed.rate(comebacks)}.")
    if judgement.is_flagged:
        finding = bed.here(
            f"whoever leads at halfway is caught in only {bed.rate(comebacks)}. The second half decides little."
        )
    mend = hint
    if judgement.is_flagged and "leader_wins" in bed.game.metrics.by_name:
        mend = bed.remedies.mend("give those behind a chance", f"leader_wins={span(0, limits.slight)}", hint)
    yield bed.check("comeback", "", "comeback_rate", comebacks.rate, judgement, finding, mend)

    if last.deals:
        judgement = bed.judged(last.rate, as_win_rates(_WORTHLESS_LEAD)).at_most(WATCH)
        finding = bed.here(
            f"the lead changes hands {changes.value:.1f} times in a game, "
            f"and whoever has it before the last round wins {percent(last.value)} of the time."
        )
        finding += " The score says little until the end." if judgement.is_flagged else ""
        yield bed.check("lead", "", "leader_wins", last.rate, judgement, finding, hint)


def _changes_of_lead(leaders: Any, wins: Any) -> Any:
    """Count how often one sole leader follows another. A sole winner is the last."""
    winner = np.where(wins.max(1) == 1, wins.argmax(1), NOBODY)
    changes, latest = np.zeros(len(leaders)), np.full(len(leaders), NOBODY)
    for leader in (*leaders.T, winner):
        changes += (leader != latest) & (leader != NOBODY) & (latest != NOBODY)
        latest = np.where(leader == NOBODY, latest, leader)
    return changes


def _note_comebacks(bed: Testbed, games: Census, wins: Any) -> None:
    """Group the players who trail at halfway by how far they do, in groups of about one size."""
    deficits = games.halfway.max(1, keepdims=True) - games.halfway
    if not len(behind := deficits[deficits > 0]):
        return
    starts = np.unique(
        np.quantile(behind, np.arange(_MOST_DEFICITS) / _MOST_DEFICITS, method="inverted_cdf")
    ).tolist()
    for low, high in zip(starts, [*(each - 1 for each in starts[1:]), behind.max()], strict=True):
        counted = (low <= deficits) & (deficits <= high)
        label = f"{low}" if low == high else f"{low} or more" if low == starts[-1] else f"{low} to {high}"
        figure = games.mean((wins * counted).sum(1), counted.sum(1))
        bed.note("comebacks", figure.rate, seats=bed.seats, behind=label, metric="comeback_rate")
