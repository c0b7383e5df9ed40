"""The text that a person sees in `play`. It is made from the seat's view alone, so it cannot reveal a secret."""

from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import count
from typing import Any

from citadels_sim.engine.card_columns import EFFECT
from citadels_sim.engine.rules import Ruleset
from citadels_sim.engine.views import Facts, as_text, by_owner, is_empty, spaced
from citadels_sim.reporting.wording import Reading, joined
from citadels_sim.runner.estimates import columns
from citadels_sim.runner.rollouts import BEST, CLOSE, Ranking
from citadels_sim.verbs.judge import Judge
from citadels_sim.verbs.play.review import Mistake

COMMANDS = "`hint`, `look`, `undo` or `quit`"
_MARKS = {BEST: "  ← suggested", CLOSE: "  (too close to call)"}

CardTexts = Mapping[str, Mapping[str, Any]]  # by name


def described_cards(ruleset: Ruleset) -> CardTexts:
    """Return each card and character, and the move of each action, with what it does in the column `effect`."""
    cards = {card["name"]: {**card, EFFECT: None} for listed in ruleset.cards.values() for card in listed}
    for name, text in ruleset.in_words().items():
        cards[name] = {**cards.get(name, {}), EFFECT: text}
    for each in ruleset.effects.held:
        cards |= {each.label: cards[each.name], f"use {each.label}": {EFFECT: each.words}}
    return cards


def position(now: Facts) -> Iterator[str]:
    for owner, parts in by_owner(now).items():
        yield from [f"{owner}  {'; '.join(parts)}"] if owner else parts


def keys_of(actions: list[str]) -> list[str]:
    """Number the actions. One whose name is a number keeps it, so that no number can mean two."""
    numbers = count(1 + max((int(each) for each in actions if each.isdecimal()), default=0))
    return [name if name.isdecimal() else str(next(numbers)) for name in actions]


def menu(actions: list[str], cards: CardTexts) -> list[str]:
    keys = ("" if key == name else f"{key}) " for key, name in zip(keys_of(actions), actions, strict=True))
    numbered = [f"  {key}{_card(name, cards)}" for key, name in zip(keys, actions, strict=True)]
    return numbered if cards.keys() & actions else [" ".join(numbered)]


def cards_in_sight(now: Facts, cards: CardTexts) -> list[str]:
    listed = (item for value in now.values() for item in (value if isinstance(value, list) else [value]))
    return [f"  {_card(name, cards)}" for name in dict.fromkeys(filter(cards.__contains__, map(str, listed)))]


def _card(name: str, cards: CardTexts) -> str:
    printed = [
        f"{spaced(column)} {value}"
        for column, value in cards.get(name, {}).items()
        if column not in ("name", "copies", "aliases", EFFECT) and value not in (None, "", "none", 0)
    ]
    does = f": {cards[name][EFFECT]}" if cards.get(name, {}).get(EFFECT) else ""
    return f"{name} ({', '.join(printed)}){does}" if printed else name + does


def changes(before: Facts, after: Facts) -> str:
    told = (
        " ".join(filter(None, [*key, _change(before.get(key), value)]))
        for key, value in after.items()
        if value != before.get(key) and not is_empty(value)
    )
    return "; ".join(told)


def _change(old: Any, new: Any) -> str:
    if isinstance(new, list) and all(isinstance(item, str) for item in [*(old or []), *new]):
        gained, lost = Counter(new) - Counter(old), Counter(old) - Counter(new)
        return " ".join(
            [*(f"+{each}" for each in gained.elements()), *(f"−{each}" for each in lost.elements())]
        )
    return as_text(new) if is_empty(old) else f"{as_text(old)} → {as_text(new)}"


def hint(ranking: Ranking, rollouts: Judge, seat: int, games: int) -> Iterator[str]:
    verb = "wins" if rollouts.aim == "win_rate" else "scores"
    for action in ranking.order:
        outcome = Reading(rollouts.run, {"metric": rollouts.aim, **columns(ranking.value(action))})
        yield f"  {ranking.name(action)}: {verb} {outcome}{_MARKS.get(ranking.standing(action), '')}"
    yield f"  Each is from {games:,} imagined games, in which {_going_on(rollouts, seat)}."


def review(mistakes: list[Mistake], rollouts: Judge, seat: int) -> Iterator[str]:
    yield "Your costliest choices:" if mistakes else "None of your choices was found to cost you anything."
    for each in mistakes:
        loss = Reading(rollouts.run, {"metric": rollouts.aim, **columns(each.loss)}).change
        which = f"Choice {each.choice.number} ({spaced(each.choice.decision)})"
        yield f"  {which}: {each.better} in place of {each.chosen} was worth {loss}."
    yield f"They are judged on what you knew then, in imagined games in which {_going_on(rollouts, seat)}."


def _going_on(rollouts: Judge, seat: int) -> str:
    players = rollouts.run["players"]
    rivals = joined(list(dict.fromkeys(name for other, name in enumerate(players) if other != seat)))
    return f"you go on as {players[seat]}" + (f", against {rivals}" if rivals else "")
