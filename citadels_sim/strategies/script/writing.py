"""The writer of a script as TOML that a person can read."""

from collections.abc import Iterator

from citadels_sim.engine.game import Game
from citadels_sim.inputs.toml_writing import toml_key, toml_value
from citadels_sim.strategies.model import WIDEST, Parameter, Rule, Script


def script_text(game: Game, script: Script, original: Script, summary: str) -> str:
    """Write `script`, which is `original` with other values and orders. The text needs only a built-in parent."""
    base = next(each for each in original.lineage if each.built_in)
    own = len(list(script.lineage)) - len(list(base.lineage))
    lines = [
        f"game = {toml_value(game.name)}",
        f"extends = {toml_value(base.built_in)}",
        f"summary = {toml_value(summary)}",
    ]
    if script.parameters:
        lines += ["", "[params]"]
        lines += [
            _parameter(name, each, base.parameters.get(name)) for name, each in script.parameters.items()
        ]
    for decision in game.decisions:
        by_script = [each.rules.get(decision, ()) for each in script.lineage]
        rules, inherited = (
            [rule for rules in part for rule in rules] for part in (by_script[:own], by_script[own:])
        )
        is_reordered = inherited != [rule for each in base.lineage for rule in each.rules.get(decision, ())]
        for rule in [*rules, *(inherited if is_reordered else [])]:
            lines += ["", f"[[{decision}]]", *_rule(rule)]
        if is_reordered and any(rule.chance for rule in inherited):
            lines += [
                "",
                f"[[{decision}]]",
                'when = "true"  # or the parent\'s rules would get a second chance',
            ]
    return "\n".join(lines) + "\n"


def _parameter(name: str, parameter: Parameter, inherited: Parameter | None) -> str:
    key = toml_key(name)
    if inherited and (inherited.low, inherited.high) == (parameter.low, parameter.high):
        return f"{key} = {parameter.value:.12g}"
    parts = {"value": parameter.value, "min": parameter.low, "max": parameter.high}
    written = (
        f"{part} = {number:.12g}" for part, number in parts.items() if inherited or abs(number) < WIDEST
    )
    return f"{key} = {{ {', '.join(written)} }}"


def _rule(rule: Rule) -> Iterator[str]:
    if rule.names:
        yield f"{'avoid' if rule.avoids else 'choose'} = {toml_value(rule.names if rule.names[1:] else rule.names[0])}"
    yield from (f"{each.key} = {toml_value(each.text)}" for each in rule.expressions)
    if rule.why:
        yield f"why = {toml_value(rule.why)}"
