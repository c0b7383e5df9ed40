"""The reading of `TRIGGER [if CONDITION]: STEP [then STEP]…`, of which several may be joined by semicolons."""

import ast
import difflib
import re
from collections.abc import Collection
from dataclasses import dataclass

from citadels_sim.engine import expressions
from citadels_sim.engine.optional.effects import Effects, Step
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import NEARLY, narrow, normal, spelling

MAX_STEPS = 8  # in one holder's effects
FORM = 'Write TRIGGER [if CONDITION]: STEP [then STEP], as in "turn if gold == 0: gain 1".'

_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_PROSE = re.compile(r"[.!。]$|\b(?:a|an|the|to|of|for|from|each|every|per|you|your|is|are|when|may|can)\b")


@dataclass(frozen=True)
class Effect:
    trigger: str
    condition: ast.expr | None
    steps: tuple[tuple[str, ast.expr], ...]  # each with its amount
    text: str


def _plain(text: str) -> str:
    return re.sub(r"\s*\n\s*(?=\w+(\s+if\b[^:;\n]*)?:)", ";", narrow(text).casefold())


def read_effects(language: Effects, text: str) -> list[Effect]:
    """A line break before a trigger counts as a semicolon."""
    parts = [" ".join(part.split()) for part in _plain(text).split(";") if part.strip()]
    effects = [_effect(language, part) for part in parts if part != "none"]
    if sum(len(each.steps) for each in effects) > MAX_STEPS:
        raise InputError(f"there may be {MAX_STEPS} steps at most.")
    for name, trigger in language.triggers.items():
        if trigger.is_single and sum(each.trigger == name for each in effects) > 1:
            raise InputError(f"there may be only one `{name}`. Join its steps with `then`.")
    return effects


def _effect(language: Effects, text: str) -> Effect:
    if text.count(":") != 1:
        problem = "needs a semicolon between two effects" if ":" in text else "has no colon after its trigger"
        raise InputError(f"{values.shown(text)} {problem}. {FORM}")
    head, body = map(str.strip, text.split(":"))
    name, *condition = re.split(r"\bif\b", head, maxsplit=1)
    trigger = spelling(name.strip(), language.triggers, "trigger")
    steps = tuple(_step(language, trigger, each.strip()) for each in re.split(r"\bthen\b", body))
    return Effect(trigger, expressions.parse(condition[0]) if condition else None, steps, text)


def _step(language: Effects, trigger: str, text: str) -> tuple[str, ast.expr]:
    if not (found := re.fullmatch(r"([^\W\d]+)\s*(.*)", text)):
        raise InputError(f"a step is missing after `{trigger}`. {FORM}")
    name, allowed = spelling(found[1], language.steps, "step"), language.steps_of(language.triggers[trigger])
    if name not in allowed:
        raise InputError(f"`{trigger}` cannot `{name}`. It takes {', '.join(allowed)}.")
    if not found[2]:
        raise InputError(f'`{name}` needs an amount, as in "{name} 1".')
    if unit := re.fullmatch(r"(-?\d+) (?!if\b|and\b|or\b)[a-z].*", found[2]):
        raise InputError(
            f'an amount has no unit or other words. Write "{name} {unit[1]}", not {values.shown(text)}.'
        )
    amount = expressions.parse(found[2])
    _check_range(name, language.steps[name], amount)
    return name, amount


def constant(tree: ast.expr) -> float | None:
    match tree:
        case ast.Constant(value=int() | float() as value):
            return value
        case ast.UnaryOp(op=ast.USub(), operand=ast.Constant(value=int() | float() as value)):
            return -value
    return None


def _check_range(name: str, step: Step, amount: ast.expr) -> None:
    if (value := constant(amount)) is not None:
        values.whole_number(value, f"the amount of `{name}`", step.low, step.high)


def _nth_number(text: str, place: object) -> re.Match[str]:
    if not (numbers := list(_NUMBER.finditer(text))):
        raise InputError("this has no effect with a number in it.")
    return numbers[values.whole_number(place, "the place of the number in the effect", 1, len(numbers)) - 1]


def number_in(text: str, place: object) -> float:
    """Return one of the numbers in some effects, without any sign. They count from 1."""
    number = float(_nth_number(narrow(text), place)[0])
    return int(number) if number.is_integer() else number


def with_number(text: str, place: object, value: object) -> str:
    old, new = (
        _nth_number(text := narrow(text), place),
        values.real_number(value, "a number in an effect", 0, 99_999),
    )
    return f"{text[: old.start()]}{new:.10g}{text[old.end() :]}"


def is_meant_as_effect(text: str, triggers: Collection[str]) -> bool:
    """Tell an effect, even one with a slip in it, from a note in a player's words."""
    plain = _plain(text)
    start = normal(re.split(r":|\bif\b", plain)[0].strip() if ":" in plain else plain.split()[0])
    has_trigger = bool(difflib.get_close_matches(start, triggers, n=1, cutoff=NEARLY))
    has_step = bool(re.search(r"(^|:)\s*[a-z_]+ *-?\d+\s*($|;|then\b)", plain))
    return (has_trigger or has_step) and not _PROSE.search(plain)
