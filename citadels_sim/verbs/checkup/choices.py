"""The checks on choosing: whether skill pays, which actions and decisions are idle, and which habits win."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import product

import numpy as np

from citadels_sim.reporting.document import Hint
from citadels_sim.runner.experiments import Column, Style, Treatment
from citadels_sim.stats.blocks import Measured
from citadels_sim.strategies.network.player import LEARNED
from citadels_sim.verbs.checkup.actions import NEGLECT, Action
from citadels_sim.verbs.checkup.checks import (
    FINE,
    LEVELS,
    PROBLEM,
    RANDOM,
    STRONG,
    WATCH,
    Check,
    Judgement,
    Limits,
)
from citadels_sim.verbs.checkup.remedies import is_nameable, span
from citadels_sim.verbs.checkup.testbed import Testbed

_EDGE = Limits(0.2, 0.1)  # what skill gains against random players, as a share of all that could be gained
_AGREEMENT = Limits(0.1, 0.06)  # the share of strong players' choices that a fixed order gets wrong
# These are in standard deviations of a player's result.
_EXPLOIT, _IDLE_DECISION = Limits(0.04, 0.1), Limits(0.04, 0.0)

_OFTEN = 0.3  # times for one player in one game
_MAIN = 0.15  # the share of all decisions at which one of the main actions is on offer
_MOST_HABITS, _FINALISTS = 60, 3
_MOSTLY = 0.5
_DECLINING = ("none", "no", "pass", "skip", "stop", "end", "done", "nothing", "decline")


def choices(bed: Testbed, actions: Sequence[Action]) -> Iterator[Check]:
    yield (skill := _skill(bed))
    yield from _idle_actions(bed, actions)
    yield from _decisions(bed)
    yield from _habits(bed, actions)
    yield from _stalling(bed, actions)
    if actions and skill.judgement.verdict != PROBLEM:
        yield _fixed_order(bed, actions)


def _effect(bed: Testbed, gain: Measured) -> str:
    return f"{'gains' if gain.value > 0 else 'costs'} a strong player {bed.amount(gain)} of {bed.result}"


def _guide(bed: Testbed) -> Hint:
    return bed.remedies.ask("see the rules that strong play follows", "guide")


# Luck against skill.


def _skill(bed: Testbed) -> Check:
    pairs = list(product([RANDOM] if bed.sides == 1 else [RANDOM, STRONG], LEVELS))
    tables = [bed.playing(Style(LEVELS[level]), Style(LEVELS[rivals])) for rivals, level in pairs]
    ladder = {
        pair: each.of(bed.aim)
        for pair, each in zip(pairs, bed.experiment(tables, 0.25, "skill"), strict=True)
    }
    for (rivals, level), figure in ladder.items():
        bed.note(
            "ladder", bed.level(figure), level=level, rivals="" if bed.sides == 1 else rivals, metric=bed.aim
        )
    strong, chance = ladder[RANDOM, STRONG], ladder[RANDOM, RANDOM]
    room = max(1 - chance.value, 0.1) if bed.is_rate else 2 * bed.spread
    if bed.sides not in (1, bed.seats):  # one player is only part of a team
        room /= bed.seats / bed.sides if bed.sides else 2
    limits = _EDGE.times(room)
    judgement = bed.judged(bed.change((strong - chance) * bed.sign), limits, 1)
    who = "Strong play" if bed.sides == 1 else "Among random players, one strong player"
    finding = f"{who} wins {bed.rate(strong)}, where a random one wins {chance.value:.0%}."
    if not bed.is_rate:
        finding = f"{who} scores {strong.value:.2f}, where a random one scores {chance.value:.2f}."
    table = bed.remedies.among(LEARNED, RANDOM)
    hint = bed.remedies.look("see that table's figures", table)
    if judgement.is_flagged:
        finding += " Luck decides far more than choices do."
        ends = {"low" if bed.sign > 0 else "high": chance.value + bed.sign * limits.slight}
        hint = bed.remedies.mend("make skill pay", f"{bed.aim}={span(**ends)}", hint, table)
    return bed.check("skill", "", bed.aim, bed.level(strong), judgement, finding, hint)


# Actions and decisions.


def _idle_actions(bed: Testbed, actions: Sequence[Action]) -> Iterator[Check]:
    """Cards have a check of their own. An action that is seldom taken is not idle if doing without it costs much."""
    judged = [each for each in actions if not (each.is_card or each.is_seat)]
    never = {
        each.label: bed.judged(each.taken.rate, NEGLECT.times(each.by_chance), 2 * len(judged))
        for each in judged
    }
    suspects = [each for each in judged if never[each.label].is_flagged]
    avoiding = [Style(ranks={each.decision: {each.number: -1}}) for each in suspects]
    gains = bed.gains(avoiding, 0.25, "the actions") if suspects else []
    for each, (gain, _) in zip(suspects, gains, strict=True):
        if gain.value < -_EXPLOIT.slight * bed.spread:
            never[each.label] = Judgement(FINE)
    decisions = float(bed.census()[Column.DECISIONS].mean()) / bed.seats
    for each in judged:
        has_rival = any(
            it.decision == each.decision and it is not each and it.name not in _DECLINING for it in actions
        )
        hint = _guide(bed)
        finding = f"Strong players take {each.words} in {bed.rate(each.taken, 'the times that they could')}."
        if each.name in _DECLINING:
            judgement = Judgement(FINE)
        elif each.taken.value < each.by_chance:
            if (judgement := never[each.label]).is_flagged:
                finding += " It is hardly ever worth taking."
                hint = _try_habit(bed, each, hint)
        else:
            limits = Limits(*(1 - limit for limit in NEGLECT.times(1 - each.by_chance)))
            judgement = bed.judged(each.taken.rate, limits, 2 * len(judged)).at_most(
                PROBLEM if has_rival else WATCH
            )
            if judgement.is_flagged:
                finding += " That leaves no real choice."
                hint = _mend_habit(bed, each, hint) if has_rival else hint
        if not (each.is_word and each.offered >= _MAIN * decisions):
            judgement = judgement.at_most(WATCH)
        yield bed.check("action", each.label, "take_rate", each.taken.rate, judgement, finding, hint)


def _decisions(bed: Testbed) -> Iterator[Check]:
    """A decision at which chance does as well as skill may be a fair guess. Only one with no effect is a problem."""
    games = bed.census()
    times = games.part["choices"][..., 1].sum((0, 2)) / (len(games) * bed.seats)
    asked = {
        name: int(each) for name, each in bed.game.decisions.items() if times[each] * bed.seats >= _OFTEN
    }
    gains = bed.gains([Style(at_random=[each]) for each in asked.values()], 0.5, "the decisions")
    for (name, decision), (gain, _) in zip(asked.items(), gains, strict=True):
        cost, limits = gain * -1, _IDLE_DECISION.times(bed.spread)
        judgement = bed.judged(bed.change(cost), limits, len(asked)).at_most(WATCH)
        finding = f"Choosing `{name}` at random {_effect(bed, gain)}."
        if cost.value < limits.slight and _is_inert(bed, decision):
            judgement = Judgement(PROBLEM, 2.0)
            finding = f"What a player chooses at `{name}` never changes a result, or what anyone knows."
        elif times[decision] < _OFTEN:  # a rare decision is bound to cost little
            continue
        elif judgement.is_flagged:
            finding += " The decision matters little, unless it is meant as a pure guess."
        yield bed.check("decision", name, bed.aim, bed.change(cost), judgement, finding, _guide(bed))


def _is_inert(bed: Testbed, decision: int) -> bool:
    """Play random games twice, with other choices at this decision the second time."""
    chance = Style(LEVELS[RANDOM])
    tables = [bed.playing(each, chance) for each in (chance, replace(chance, at_random=[decision]))]
    usual, redrawn = bed.experiment(tables, 0.1, "the decisions", sums_knowledge=True)
    results = [Column.WIN, Column.SCORE, Column.LENGTH, Column.WINNERS, Column.KNOWN]
    return redrawn.changed.value > 0 and np.array_equal(redrawn.sums[:, results], usual.sums[:, results])


# Exploits.


def _always(bed: Testbed, action: Action) -> str | None:
    """Return a table with one player who has the habit."""
    is_sayable = is_nameable(action.asked + action.name)
    return bed.remedies.among(f"{LEARNED}:{action.asked}={action.name}") if is_sayable else None


def _try_habit(bed: Testbed, action: Action, otherwise: Hint) -> Hint:
    table = _always(bed, action)
    return bed.remedies.look("see how a player fares who always takes it", table) if table else otherwise


def _mend_habit(bed: Testbed, action: Action, otherwise: Hint) -> Hint:
    if not (table := _always(bed, action)) or bed.sides == 1:
        return _try_habit(bed, action, otherwise)
    worse = float(bed.census().of_seats(bed.aim).mean()) - bed.sign * _EXPLOIT.slight * bed.spread
    goal = f"{bed.aim}={span(high=worse) if bed.sign > 0 else span(low=worse)}"
    return bed.remedies.mend("make that habit lose", goal, _try_habit(bed, action, otherwise), table)


def _habits(bed: Testbed, actions: Sequence[Action]) -> Iterator[Check]:
    """Try taking each common action at every chance. The best few are measured again, on fresh deals."""
    common = (
        each for each in actions if each.offered >= _OFTEN and each.taken.value < 0.9 and not each.is_seat
    )
    if not (tried := sorted(common, key=lambda each: -each.offered)[:_MOST_HABITS]):
        return
    styles = [Style(ranks={each.decision: {each.number: 1}}) for each in tried]
    gains = dict(enumerate(gain for gain, _ in bed.gains(styles, 0.1, "fixed habits")))
    best = sorted(gains, key=lambda place: -gains[place].value)[:_FINALISTS]
    again = bed.gains([styles[each] for each in best], 0.5, "fixed habits")
    gains |= {place: gain for place, (gain, _) in zip(best, again, strict=True)}
    for place, gain in gains.items():
        bed.note("habits", bed.change(gain), habit=f"always {tried[place].label}", metric=bed.aim)
    for action, gain in ((tried[each], gains[each]) for each in best):
        judgement = bed.judged(bed.change(gain), _EXPLOIT.times(bed.spread), len(best))
        finding = f"Taking {action.words} at every chance {_effect(bed, gain)}."
        hint = _guide(bed)
        hint = (_mend_habit if judgement.is_flagged else _try_habit)(bed, action, hint)
        yield bed.check(
            "exploit", f"always {action.label}", bed.aim, bed.change(gain), judgement, finding, hint
        )


def _stalling(bed: Testbed, actions: Sequence[Action]) -> Iterator[Check]:
    """Find an action by which one player, or all together, can keep a game from ending."""
    if bed.game.is_built_in or not (words := [each for each in actions if each.is_word][:_MOST_HABITS]):
        return  # those have a limit of their own
    styles = [Style(ranks={each.decision: {each.number: 1}}) for each in words]
    tables = [table for style in styles for table in (Treatment(style), Treatment(style, style))]
    shares = [each.of_column(Column.CUT_OFF) for each in bed.experiment(tables, 0, "endless games")]
    for action, alone, together in zip(words, shares[::2], shares[1::2], strict=True):
        share, verdict, who = (
            (alone, PROBLEM, "One player") if alone.value > _MOSTLY else (together, WATCH, "A table")
        )
        if share.value > _MOSTLY:
            finding = f"{who} can keep the game going for ever, by always taking {action.words}."
            finding += " Add a rule that forces an end."
            hint = bed.remedies.watch("watch a game")
            yield bed.check(
                "unfinished",
                f"always {action.label}",
                "unfinished",
                share.rate,
                Judgement(verdict, 2.0),
                finding,
                hint,
            )


def _fixed_order(bed: Testbed, actions: Sequence[Action]) -> Check:
    """Seat a player who never looks at the table, and takes whatever strong players take most.

    In a game of guessing any such order may do as well, so it must also be what the strong players do.
    """
    ranks: dict[int, dict[int, int]] = {}
    for each in sorted(actions, key=lambda each: each.taken.value):
        order = ranks.setdefault(each.decision, {})
        order[each.number] = len(order) + 1
    style = Style(at_random=[int(each) for each in bed.game.questions if each not in ranks], ranks=ranks)
    [(gain, outcome)] = bed.gains([style], 0.5, "fixed habits")
    bed.note("habits", bed.change(gain), habit="one fixed order", metric=bed.aim)
    player = "A player who keeps to one order of preference, and never looks at the table,"
    judgement, finding = (
        Judgement(FINE),
        f"{player} loses {bed.amount(gain)} of {bed.result} against strong play.",
    )
    if (beating := bed.judged(bed.change(gain), _EXPLOIT.times(bed.spread), 1)).is_flagged:
        judgement, finding = (
            beating,
            f"{player} gains {bed.amount(gain)} of {bed.result} against strong play.",
        )
    elif gain.value > -_EXPLOIT.slight * bed.spread:
        judgement = bed.judged(outcome.changed.rate, _AGREEMENT, 1)
        same = f"{1 - outcome.changed.value:.0%} of the same choices"
        finding = f"{player} does about as well as a strong one, and makes {same}."
    hint = _guide(bed)
    return bed.check("exploit", "one fixed order", bed.aim, bed.change(gain), judgement, finding, hint)
