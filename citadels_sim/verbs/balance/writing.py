"""A set of rules as a rules file that needs no other file."""

import json
import re
from collections.abc import Iterator, Sequence

from citadels_sim.engine.reading_rules import read_rules
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.engine.settings.cards import Card


def rules_text(ruleset: Ruleset, remarks: Sequence[str]) -> str:
    game, start = ruleset.game, ruleset.label.partition(":")[0]
    preset = start if start in game.presets else next(iter(game.presets))
    usual = read_rules(game, preset)
    lines = [
        *(f"# {each}" for each in remarks),
        f"game = {_toml(game.name)}",
        f"extends = {_toml(preset)}",
        "",
    ]
    lines += [
        f"{name} = {_toml(value)}"
        for name, value in ruleset.options.items()
        if value != usual.options.get(name)
    ]
    for file, cards in ruleset.cards.items():
        lines += _card_lines(file, usual.cards[file], cards, can_add=len(ruleset.cards) == 1)
    return "\n".join(lines).rstrip() + "\n"


def _card_lines(file: str, usual: Sequence[Card], cards: Sequence[Card], can_add: bool) -> Iterator[str]:
    """Write what differs from the usual list or, if that cannot say it, the whole list."""
    added = cards[len(usual) :]
    edits = [
        (old["name"], column, new.get(column))
        for old, new in zip(usual, cards, strict=False)
        for column in {**old, **new}
        if old.get(column) != new.get(column)
    ]
    is_whole = len(cards) < len(usual) or (added and not can_add)
    if is_whole or any(
        column == "name" or value is None or column not in usual[0] for _, column, value in edits
    ):
        yield from _tables(file, cards)
    else:
        yield from (f"{_key(name)}.{_key(column)} = {_toml(value)}" for name, column, value in edits)
        yield from _tables("add", added) if added else ()


def _tables(key: str, cards: Sequence[Card]) -> Iterator[str]:
    yield f"{key} = ["
    for card in cards:
        cells = (f"{_key(column)} = {_toml(value)}" for column, value in card.items() if value is not None)
        yield f"    {{ {', '.join(cells)} }},"
    yield "]"


def _key(name: str) -> str:
    return name if re.fullmatch(r"[A-Za-z0-9_-]+", name) else _toml(name)


def _toml(value: object) -> str:
    return json.dumps(value, ensure_ascii=False)
