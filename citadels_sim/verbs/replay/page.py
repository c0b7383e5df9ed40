"""A replay's page: the game as everyone saw it, with each choice's odds, the seats' chances and the mistakes."""

from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise
from typing import Any

from citadels_sim.engine.views import spaced
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import joined
from citadels_sim.runner.plan import runs_python
from citadels_sim.runner.playthrough import Event, Playthrough
from citadels_sim.runner.rollouts import Move
from citadels_sim.runner.runner import Runner
from citadels_sim.verbs.chronicle import Chronicle, Frame, sentence_of, tellings_of
from citadels_sim.verbs.judge import CONFIDENCE, Judge
from citadels_sim.verbs.moves import action_words
from citadels_sim.verbs.page import Content, content_of, ending_of
from citadels_sim.verbs.replay.chances import DEALS, Prospect, turning_points
from citadels_sim.verbs.review import PlayedChoice, costliest

_MOST_POINTS = 16  # of one seat's chances
_MOST_REVIEWED, _MOST_MISTAKES = 400, 5
_MOST_STEPS = 5000  # a game that goes on longer is not drawn to its end


def content(run: Run, game: Playthrough, runner: Runner) -> Content:
    judge = Judge(game, run["seed"] or 0, runner)
    chronicle = Chronicle(game, [None, *range(len(game.players))])
    choices = list(_played(chronicle))
    subtitle = f"Game {run['index']} of seed {run['seed']}, under {run['rules_name']} rules"
    found = content_of(chronicle, run["title"], subtitle)
    if not game.is_over:
        return found | {
            "notes": [*found["notes"], f"Only the first {len(chronicle.frames):,} steps are shown."]
        }
    points = list(_prospects(choices, chronicle.frames, judge, runner))
    reviewed = choices[:: -(-len(choices) // _MOST_REVIEWED) or 1]
    mistakes = [
        {
            "frame": each.choice.frame,
            "seat": int(each.choice.known.table.seat),
            "text": f"P{each.choice.known.table.seat} {each.in_words(judge)}.",
        }
        for each in sorted(
            costliest(reviewed, judge, runner, _MOST_MISTAKES), key=lambda each: each.choice.frame
        )
    ]
    method = (
        f"Each chance rests on what that seat knew at its first choice of a round, so they need not add up. It is from "
        f"{DEALS:,} games, played on by {joined(list(dict.fromkeys(judge.run['players'])))}, with a {CONFIDENCE:.0%} "
        "interval. Mistakes are the few choices that clearly cost most, judged on what the player knew."
    )
    return found | {
        "notes": [*found["notes"], method],
        "ending": ending_of(chronicle, game.outcome()),
        "chances": {
            "is_rate": judge.aim == "win_rate",
            "points": [
                [each.seat, each.number, each.value.estimate, each.value.low, each.value.high]
                for each in points
            ],
        },
        "turning_points": [
            _turning_point(*each, chronicle, judge, mistakes) for each in turning_points(points)
        ],
        "mistakes": mistakes,
    }


def _played(chronicle: Chronicle) -> Iterator[PlayedChoice]:
    game = chronicle.game
    for number in range(1, min(game.variant.most_steps, _MOST_STEPS) + 1):
        if game.is_over:
            return
        action, choice = game.decide(), None
        if len(game.legal) > 1:
            yield PlayedChoice(number, len(chronicle.frames), game.decision, game.known(), action)
            choice = _choice(game, number, action)
        chronicle.apply(action, choice)


def _choice(game: Playthrough, number: int, action: int) -> dict[str, Any]:
    """A search has no odds, and a function in Python is not called again for them."""
    seat, names = int(game.table.seat), game.vocabulary.names
    reason, script = game.reason(), game.variant.strategies[game.players[seat]].script
    odds = {names[each]: reason.get("odds", {}).get(names[each]) for each in game.legal}
    if "odds" not in reason and not (script.searches or runs_python(script)):
        before = game.snapshot()
        odds = {names[each]: round(chance, 4) for each, chance in game.odds(seat).items()}
        game.restore(before)
    options = [
        [action_words(game.game, game.decision, name), chance, name == names[action]]
        for name, chance in odds.items()
    ]
    return {
        "number": number,
        "seat": seat,
        "decision": spaced(game.decision),
        "options": options,
        "why": reason["why"],
    }


def _prospects(
    choices: Sequence[PlayedChoice], frames: Sequence[Frame], judge: Judge, runner: Runner
) -> Iterator[Prospect]:
    """Each seat's, after its first choice of each round. Their numbers are those of frames."""
    for seat in range(len(frames[0].scores)):
        own = [each for each in choices if each.known.table.seat == seat]
        if frames[-1].round > 1:
            own = [next(group) for _, group in groupby(own, lambda each: frames[each.frame - 1].round)]
        for each in own[:: -(-len(own) // _MOST_POINTS) or 1]:
            runner.progress.report("Judging each seat's chances", seat / len(frames[0].scores))
            move = Move(each.action)
            yield Prospect(each.frame, seat, judge.rank(runner, each.known, range(DEALS), [move]).value(move))


def _turning_point(
    before: Prospect, after: Prospect, chronicle: Chronicle, judge: Judge, mistakes: Sequence[Content]
) -> Content:
    seat, written = before.seat, ("{:.0%}" if judge.aim == "win_rate" else "{:.1f}").format
    has_risen = after.value.estimate > before.value.estimate
    old, new = written(before.value.estimate), written(after.value.estimate)
    swing = f"{'rises' if has_risen else 'falls'} from {old} to {new}"
    span = range(before.number, after.number + 1)
    frame, cause = _cause(chronicle, span, seat, has_risen)
    slips = (each for each in mistakes if each["frame"] in span[1:] and (each["seat"] == seat) != has_risen)
    if not cause and (slip := next(slips, None)):
        frame, cause = slip["frame"], f"P{slip['seat']} makes a mistake."
    first, last = (chronicle.frames[each.number].round for each in (before, after))
    when = f" between rounds {first} and {last}" if 0 < first < last else ""
    what = "chance" if judge.aim == "win_rate" else "expected score"
    return {
        "frame": frame,
        "start": before.number,
        "stop": after.number,
        "seat": seat,
        "text": f"P{seat}'s {what} {swing}{when}. {cause}".strip(),
    }


def _cause(chronicle: Chronicle, span: range, seat: int, has_risen: bool) -> tuple[int, str]:
    """Return the step that most likely caused a swing, and its sentence.

    For a fall, that is a harm that befell the seat. Otherwise it is the step that moved the seat's lead most that way.
    """
    frames, game = chronicle.frames, chronicle.game.game
    sign = (1 if has_risen else -1) * (-1 if chronicle.game.variant.ruleset.lowest_score_wins else 1)

    def is_harm(event: Event) -> bool:
        return any(event["event"] == name and event[role] == seat for name, role in game.layout.harms)

    for number in () if has_risen else span:
        for event in filter(is_harm, frames[number].events):
            return number, sentence_of(event, tellings_of(game)[event["event"]])
    leads = [
        frames[each].scores[seat]
        - max(frames[each].scores[:seat] + frames[each].scores[seat + 1 :], default=0)
        for each in (span.start - 1, *span)
    ]
    change, number = max(
        zip((sign * (later - earlier) for earlier, later in pairwise(leads)), span, strict=True)
    )
    lines = [each.text for each in frames[number].lines[None] if not each.is_heading]
    return (number, lines[0]) if change > 0 and lines else (span[-1], "")
