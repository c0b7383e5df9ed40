"""Effects: powers that a user writes as text, such as `build if is_red: gain 1`, read and said back in words."""

import ast
import difflib
import operator
import re
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

from citadels_sim.engine import expressions
from citadels_sim.engine.triggers import Effects, EffectStep
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import NEARLY, narrow, normal, spelling

MAX_STEPS = 8  # in one holder's effects
FORM = 'Write TRIGGER [if CONDITION]: STEP [then STEP], as in "turn if gold == 0: gain 1".'

_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_PROSE = re.compile(r"[.!。]$|\b(?:a|an|the|to|of|for|from|each|every|per|you|your|is|are|when|may|can)\b")
Constants = Mapping[str, float]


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


def _check_range(name: str, step: EffectStep, amount: ast.expr) -> None:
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


# Effects in plain words.


_SIGNS: dict[type, str] = {
    ast.Add: "{} + {}",
    ast.Sub: "{} − {}",
    ast.Mult: "{} × {}",
    ast.Div: "{} ÷ {}",
    ast.FloorDiv: "{} ÷ {}, rounded down",
    ast.Mod: "the remainder of {} ÷ {}",
    ast.Eq: "is",
    ast.NotEq: "is not",
    ast.Lt: "is under",
    ast.LtE: "is at most",
    ast.Gt: "is over",
    ast.GtE: "is at least",
}
_CALLS = {"min": "the least of", "max": "the most of", "abs": "the size of"}


def in_words(language: Effects, effects: Sequence[Effect]) -> str:
    def sentence(effect: Effect) -> str:
        condition = f", if {_words(effect.condition)}" if effect.condition else ""
        steps = (_step_in_words(language.steps[name], amount) for name, amount in effect.steps)
        return f"{language.triggers[effect.trigger].words}{condition}: {', then '.join(steps)}."

    return " ".join(map(sentence, effects))


def with_amount(step: EffectStep, amount: object) -> str:
    return step.words.replace("(s)", "" if amount == 1 else "s").format(str(amount).replace("-", "−"))


def _step_in_words(step: EffectStep, amount: ast.expr) -> str:
    value = constant(amount)
    return (
        f"{with_amount(step, 'N')}, where N is {_words(amount)}"
        if value is None
        else with_amount(step, int(value))
    )


def _words(tree: ast.expr) -> str:
    def part(node: ast.expr) -> str:
        is_compound = isinstance(node, ast.BinOp | ast.BoolOp | ast.IfExp) and not isinstance(
            tree, ast.Compare
        )
        return f"({_words(node)})" if is_compound else _words(node)

    match tree:
        case ast.Name(id=name):
            return re.sub("^has ", "you have ", re.sub("^is ", "it is ", name.replace("_", " ")))
        case ast.UnaryOp(op=ast.Not(), operand=operand):
            denied = re.sub("^you have ", "you have no ", re.sub("^it is ", "it is not ", part(operand)))
            return (
                denied
                if isinstance(operand, ast.Name) and denied != part(operand)
                else f"not ({part(operand)})"
            )
        case ast.UnaryOp(op=op, operand=operand):
            return f"−{part(operand)}" if isinstance(op, ast.USub) else part(operand)
        case ast.BinOp(left=left, op=op, right=right):
            return _SIGNS[type(op)].format(part(left), part(right))
        case ast.BoolOp(op=op, values=parts):
            return (" and " if isinstance(op, ast.And) else " or ").join(map(part, parts))
        case ast.Compare(left=left, ops=ops, comparators=others):
            sides = zip([left, *others], ops, others, strict=False)
            return " and ".join(f"{part(one)} {_SIGNS[type(op)]} {part(other)}" for one, op, other in sides)
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            return f"{part(body)} if {part(test)}, or else {part(otherwise)}"
        case ast.Call(func=ast.Name(id=name), args=arguments):
            return f"{_CALLS[name]} {' and '.join(map(part, arguments))}"
    return ast.unparse(tree)


# The value of an expression that does not depend on the game, by the arithmetic of `engine/expressions.py`.


_OPERATIONS: dict[type, Callable[..., Any]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: operator.floordiv,
    ast.Mod: operator.mod,
    ast.Eq: operator.eq,
    ast.NotEq: operator.ne,
    ast.Lt: operator.lt,
    ast.LtE: operator.le,
    ast.Gt: operator.gt,
    ast.GtE: operator.ge,
    ast.Not: operator.not_,
    ast.USub: operator.neg,
    ast.UAdd: operator.pos,
}
_FUNCTIONS: dict[str, Callable[..., Any]] = {"min": min, "max": max, "abs": abs}


def always(tree: ast.expr, known: Constants) -> float | None:
    """Return the value that a valid expression always has, or None if it may vary."""

    def values(*parts: ast.expr) -> list[Any]:
        return [always(part, known) for part in parts]

    match tree:
        case ast.Constant(value=int() | float() as value):
            return float(value)
        case ast.Name(id=name):
            return {"true": 1.0, "false": 0.0}.get(name, known.get(name))
        case ast.UnaryOp(op=op, operand=operand) if None not in (found := values(operand)):
            return float(_OPERATIONS[type(op)](*found))
        case ast.BinOp(left=left, op=op, right=right):
            found = values(left, right)
            if 0 in found and not isinstance(op, ast.Add | ast.Sub):  # a division by 0 gives 0 too
                return 0.0
            return None if None in found else float(_OPERATIONS[type(op)](*found))
        case ast.BoolOp(op=op, values=parts):
            found, deciding = values(*parts), isinstance(op, ast.Or)
            if any(each is not None and bool(each) == deciding for each in found):
                return float(deciding)
            return None if None in found else float(not deciding)
        case ast.Compare(left=left, ops=ops, comparators=others) if None not in (
            found := values(left, *others)
        ):
            return float(
                all(_OPERATIONS[type(op)](*pair) for op, pair in zip(ops, pairwise(found), strict=True))
            )
        case ast.IfExp(test=test, body=body, orelse=otherwise):
            holds, *found = values(test, body, otherwise)
            possible = set(found) if holds is None else {found[0 if holds else 1]}
            return possible.pop() if len(possible) == 1 else None
        case ast.Call(func=ast.Name(id=name), args=arguments) if None not in (found := values(*arguments)):
            return float(_FUNCTIONS[name](*found))
    return None
