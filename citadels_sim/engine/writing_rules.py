"""A set of rules as a rules file that needs no other file."""

from collections.abc import Iterator, Sequence

from citadels_sim.engine.reading_rules import read_rules
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.engine.settings.cards import Card
from citadels_sim.inputs.errors import printable
from citadels_sim.inputs.toml_writing import toml_entry, toml_key, toml_value


def rules_text(ruleset: Ruleset, remarks: Sequence[str]) -> str:
    preset, changes = preset_and_changes(ruleset)
    heading = [toml_entry("game", ruleset.game.name), toml_entry("extends", preset)]
    return "\n".join([*(f"# {printable(each)}" for each in remarks), *heading, "", *changes]).rstrip() + "\n"


def preset_and_changes(ruleset: Ruleset) -> tuple[str, list[str]]:
    """Return a preset, and the lines of TOML that turn it into these rules."""
    game, start = ruleset.game, ruleset.label.partition(":")[0]
    preset = start if start in game.presets else next(iter(game.presets))
    usual = read_rules(game, preset)
    lines = [
        toml_entry(name, value) for name, value in ruleset.options.items() if value != usual.options.get(name)
    ]
    for file, cards in ruleset.cards.items():
        lines += _card_lines(file, usual.cards[file], cards, can_add=len(ruleset.cards) == 1)
    return preset, lines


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
        yield toml_entry(file, cards)
    else:
        yield from (
            f"{toml_key(name)}.{toml_key(column)} = {toml_value(value)}" for name, column, value in edits
        )
        yield from [toml_entry("add", added)] if added else ()
