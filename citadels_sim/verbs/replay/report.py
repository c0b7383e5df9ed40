"""The commentary of a replay."""

import itertools
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from citadels_sim.engine.events import Telling
from citadels_sim.engine.views import summary
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import game_caveat, outcome_in_words, saved_position
from citadels_sim.runner.playthrough import TABLE
from citadels_sim.verbs.chronicle import sentence_of

ToldEvent = Mapping[str, Any]

_MOST_ACTIONS_SHOWN = 8


def commentary(
    run: Run, events: Sequence[ToldEvent], outcome: Mapping[str, Any], tellings: Mapping[str, Telling]
) -> str:
    """Tell the game. Under each event come the choices that led to it, each with the script rule that made it."""
    players = [f"P{seat}" for seat in range(len(run["players"]))]
    lines = [
        opening(run),
        ", ".join(f"{player} is {name}" for player, name in zip(players, run["players"], strict=True)) + ".",
        *game_caveat(run),
        "",
    ]
    for grid in saved_position(run):
        lines += [grid.title, *(f"  {place}: {cards}" for place, cards in grid.rows), ""]
    reasons: list[str] = []
    numbers = itertools.count(1)
    for event in events:
        if event["event"] == "decision":
            reasons += _reason(event, next(numbers))
            continue
        if event["event"] == TABLE and TABLE not in tellings:
            lines += [
                *reasons,
                *(f"  | {owner}: {has}" for owner, has in summary(event[TABLE], longest=20).items()),
            ]
            reasons = []
            continue
        sentence = sentence_of(event, telling := tellings[event["event"]])
        lines += [*reasons, "", sentence] if telling.is_heading else [f"  {sentence}", *reasons]
        reasons = []
    return "\n".join([*lines, *reasons, "", *ending(run, outcome)])


def opening(run: Run) -> str:
    return f"{run['title']} under {run['rules_name']} rules: game {run['index']} of seed {run['seed']}."


def _reason(event: ToldEvent, number: int) -> Iterator[str]:
    if event["rule"] is None:
        return
    if "odds" in event:
        likely = sorted(event["odds"].items(), key=lambda pair: -pair[1])[:_MOST_ACTIONS_SHOWN]
        odds = ", ".join(f"{action} {chance:.0%}" for action, chance in likely)
        estimate = f"it expects to win {event['win_estimate']:.0%}"
        yield f"      #{number} {event['decision']}: {event['choice']}, from {odds} [{event['rule']}: {estimate}]"
        return
    others = [action for action in event["legal"] if action != event["choice"]]
    passed_over = ", ".join(others) if len(others) <= _MOST_ACTIONS_SHOWN else f"{len(others)} others"
    why = f": {event['why']}" if event["why"] else ""
    yield f"      #{number} {event['decision']}: {event['choice']}, over {passed_over} [{event['rule']}{why}]"


def ending(run: Run, outcome: Mapping[str, Any]) -> list[str]:
    players = [f"P{seat} ({name})" for seat, name in enumerate(run["players"])]
    has_no_scores = any(outcome["win_shares"]) and not any(outcome["scores"])
    scores = () if has_no_scores else zip(players, outcome["scores"], strict=True)
    return [
        outcome_in_words(run["players"], outcome),
        *(f"  {player} scores {score}." for player, score in scores),
    ]
