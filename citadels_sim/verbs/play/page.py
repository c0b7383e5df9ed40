"""The text that a person sees in `play`. It is made from the seat's view alone, so it cannot reveal a secret."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import Any

from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.engine.settings.cards import EFFECT

Cards = Mapping[str, Mapping[str, Any]]  # by name
Facts = dict[tuple[str, str], Any]  # keyed by owner ("" for the table) and name


def described_cards(ruleset: Ruleset) -> Cards:
    """Return each card and character, and the move of each action, with what it does in the column `effect`."""
    cards = {card["name"]: {**card, EFFECT: None} for listed in ruleset.cards.values() for card in listed}
    for name, text in ruleset.in_words().items():
        cards[name] = {**cards.get(name, {}), EFFECT: text}
    for each in ruleset.effects.held:
        cards |= {each.label: cards[each.name], f"use {each.label}": {EFFECT: each.words}}
    return cards


def facts(view: Mapping[str, Any]) -> Facts:
    found: Facts = {}
    for key, value in view.items():
        if isinstance(value, Mapping):
            found |= {(_words(key), _words(name)): item for name, item in value.items()}
        elif isinstance(value, list) and value and all(isinstance(item, Mapping) for item in value):
            for place, item in enumerate(value):
                owner = f"P{place}" if key == "players" else f"{_words(key).removesuffix('s')} {place + 1}"
                found |= {(owner, _words(name)): each for name, each in item.items()}
        else:
            found["", _words(key)] = value
    return found


def position(now: Facts) -> Iterator[str]:
    for owner in dict.fromkeys(owner for owner, _ in now):
        parts = [
            f"{name}: {_text(value)}"
            for (whose, name), value in now.items()
            if whose == owner and not _is_empty(value)
        ]
        yield from [f"{owner}  {'; '.join(parts)}"] if owner else parts


def menu(actions: list[str], cards: Cards) -> list[str]:
    numbered = [f"  {number}) {_card(name, cards)}" for number, name in enumerate(actions, 1)]
    return numbered if cards.keys() & actions else [" ".join(numbered)]


def cards_in_sight(now: Facts, cards: Cards) -> list[str]:
    listed = (item for value in now.values() for item in (value if isinstance(value, list) else [value]))
    return [f"  {_card(name, cards)}" for name in dict.fromkeys(filter(cards.__contains__, map(str, listed)))]


def _card(name: str, cards: Cards) -> str:
    printed = [
        f"{_words(column)} {value}"
        for column, value in cards.get(name, {}).items()
        if column not in ("name", "copies", "aliases", EFFECT) and value not in (None, "", "none", 0)
    ]
    does = f": {cards[name][EFFECT]}" if cards.get(name, {}).get(EFFECT) else ""
    return f"{name} ({', '.join(printed)}){does}" if printed else name + does


def changes(before: Facts, after: Facts) -> str:
    told = (
        " ".join(filter(None, [*key, _change(before.get(key), value)]))
        for key, value in after.items()
        if value != before.get(key) and not _is_empty(value)
    )
    return "; ".join(told)


def _change(old: Any, new: Any) -> str:
    if isinstance(new, list) and all(isinstance(item, str) for item in [*(old or []), *new]):
        gained, lost = Counter(new) - Counter(old), Counter(old) - Counter(new)
        return " ".join(
            [*(f"+{each}" for each in gained.elements()), *(f"−{each}" for each in lost.elements())]
        )
    return _text(new) if _is_empty(old) else f"{_text(old)} → {_text(new)}"


def _words(key: str) -> str:
    return key.replace("_", " ")


def _is_empty(value: Any) -> bool:
    return value is None or value is False or value == []


def _text(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(f"[{_text(item)}]" if isinstance(item, list) else _text(item) for item in value)
    return "yes" if value is True else "?" if value is None else str(value)
