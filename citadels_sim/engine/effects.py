"""Effects: powers that a user writes as text, such as `build if is_red: gain 1`, and how they are read."""

import ast
import difflib
import operator
import re
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any, NamedTuple

from citadels_sim.engine import expressions
from citadels_sim.engine.effect_language import CHOOSE_RIVAL, NOTHING, THEY, Branch, Effects, EffectStep
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.names import NEARLY, find, narrow, normal, unknown

MAX_STEPS = 8  # in one holder's effects
FORM = 'Write TRIGGER [if CONDITION]: STEP [then STEP], as in "turn if gold == 0: gain 1".'

_NUMBER = re.compile(r"(?<![\w.])\d+(?:\.\d+)?")
_PROSE = re.compile(r"[.!。]$|\b(?:a|an|the|to|of|for|from|each|every|per|you|your|is|are|when|may|can)\b")
_STEP = re.compile(rf"((?:{THEY}|choose (?:an? )?)?[^\W\d]+)\s*(.*)")
_JOINT = re.compile(r"(?:,\s*)?\b(?:and (?=then))?(then|or|and)\b|,")
Constants = Mapping[str, float]


class Step(NamedTuple):
    name: str
    amount: ast.expr


@dataclass(frozen=True)
class Effect:
    trigger: str
    condition: ast.expr | None
    branches: tuple[tuple[Step, ...], ...]  # the owner chooses one, if there are several
    text: str

    @property
    def steps(self) -> list[Step]:
        return [step for branch in self.branches for step in branch]

    def decisions(self, language: Effects) -> set[int]:
        """Return those that it may ask."""
        asked = [language.every_step[name].decision for name, _ in self.steps]
        return {
            each
            for each in (*asked, language.branch_decision if self.branches[1:] else None)
            if each is not None
        }


def is_amount(language: Effects, name: str) -> bool:
    """Return whether a step changes a rule, and does nothing itself."""
    return not language.every_step[name].act and name not in (CHOOSE_RIVAL, NOTHING)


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
            offer = ", or offer them with `or`" if trigger.may_ask else ""
            raise InputError(f"there may be only one `{name}`. Join its steps with `then`{offer}.")
    return effects


def _effect(language: Effects, text: str) -> Effect:
    if text.count(":") != 1:
        problem = "needs a semicolon between two effects" if ":" in text else "has no colon after its trigger"
        raise InputError(f"{values.shown(text)} {problem}. {FORM}")
    head, body = map(str.strip, text.split(":"))
    name, *condition = re.split(r"\bif\b", head, maxsplit=1)
    trigger = _exactly(name.strip(), language.triggers, "trigger")
    branches: list[list[Step]] = []
    for joint, written in _parts(language, body.removeprefix("either ")):
        branches += [[]] if joint == "or" else []
        branches[-1].append(_step(language, trigger, written))
    effect = Effect(
        trigger, expressions.parse(condition[0]) if condition else None, tuple(map(tuple, branches)), text
    )
    _check_choices(language, effect)
    for branch in branches:
        _check_rival(language, trigger, branch)
    return effect


def _exactly(name: str, known: Collection[str], kind: str) -> str:
    if (found := find(name, known)) is None:
        choices = [each for each in known if not each.startswith(THEY) or name.startswith(THEY)]
        raise unknown(f'{kind} "{name}"', name, choices, most_listed=len(choices), only_slips=True)
    return found


def _parts(language: Effects, body: str) -> Iterator[tuple[str, str]]:
    """Yield each step with the word before it. `or`, `and` and a comma may also be part of an amount."""
    joint, start = "or", 0
    for found in _JOINT.finditer(body):
        before = body[start : found.start()]
        is_open = before.count("(") > before.count(")") or (" if " in before and " else " not in before)
        if found[1] == "then" or (
            not is_open and _starts_a_step(language, before, body[found.end() :].strip())
        ):
            yield joint, before.strip()
            joint, start = found[1], found.end()
    yield joint, body[start:].strip()


def _starts_a_step(language: Effects, before: str, rest: str) -> bool:
    """A step such as `score` may be the name of a feature too, but then no amount follows it."""
    if not (found := _STEP.fullmatch(rest)):
        return False
    if find(found[1], language.every_step) and not language.every_step[found[1]].has_amount:
        return True
    is_unambiguous = (
        bool(re.match(r"\d", found[2])) or " " in found[1] or not re.search(r"\s\S", before.strip())
    )
    has_an_amount = bool(re.match(r"[\w(]|-\S", found[2])) and not re.match(r"(then|or|and|if)\b", found[2])
    return is_unambiguous or (found[1] in language.every_step and has_an_amount)


def _step(language: Effects, trigger: str, text: str) -> Step:
    if not (found := _STEP.fullmatch(text)):
        raise InputError(f"a step is missing after `{trigger}`. {FORM}")
    steps, allowed = language.every_step, language.steps_of(language.triggers[trigger])
    name, written = _exactly(re.sub(" an? ", " ", found[1]), steps, "step"), found[2]
    if name not in allowed:
        listed = ", ".join(each for each in allowed if not each.startswith(THEY))
        raise InputError(f"`{trigger}` cannot `{name}`. It takes {listed}.")
    if not (steps[name].has_amount or written in ("", str(steps[name].low))):
        raise InputError(
            f'`{name}` takes no amount or other words. Write "{name}", not {values.shown(text)}.'
        )
    if steps[name].has_amount and not written:
        raise InputError(f'`{name}` needs an amount, as in "{name} 1".')
    if unit := re.fullmatch(r"(-?\d+) (?!if\b|and\b|or\b)[a-z].*", written):
        raise InputError(
            f'an amount has no unit or other words. Write "{name} {unit[1]}", not {values.shown(text)}.'
        )
    amount = expressions.parse(written or str(steps[name].low))
    _check_range(name, steps[name], amount)
    return Step(name, amount)


def _check_choices(language: Effects, effect: Effect) -> None:
    names, has_choice = [name for name, _ in effect.steps], len(effect.branches) > 1
    amounts = [name for name in names if is_amount(language, name)]
    if amounts and (has_choice or amounts != names):
        raise InputError(
            f"`{amounts[0]}` changes a rule, so it cannot be chosen or follow another step. "
            "Give it an effect of its own, after a semicolon."
        )
    if has_choice and not language.triggers[effect.trigger].may_ask:
        raise InputError(f"`{effect.trigger}` cannot ask a question, so it takes no `or` between steps.")
    if len(effect.branches) > len(Branch):
        raise InputError(f"`or` may join {len(Branch)} things at most.")
    if NOTHING in names and not has_choice:
        raise InputError(f'`{NOTHING}` is one side of a choice, as in "pay 1 then gain 2 or {NOTHING}".')


def _check_rival(language: Effects, trigger: str, branch: Sequence[Step]) -> None:
    has_rival, is_unused = language.triggers[trigger].has_rival, False
    for name, amount in branch:
        needs_rival = language.every_step[name].needs_rival
        if needs_rival and not has_rival:
            raise InputError(f'`{name}` needs a rival. Write "{CHOOSE_RIVAL} then {name}" there.')
        is_read = any(each.startswith("their_") for each in expressions.names_in(amount))
        has_rival = has_rival or name == CHOOSE_RIVAL
        is_unused = name == CHOOSE_RIVAL or (is_unused and not needs_rival and not is_read)
    if is_unused:
        raise InputError(
            f"nothing is done to the rival after `{CHOOSE_RIVAL}`. Begin their step with `they`."
        )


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
    plain = _plain(text).replace("choose a rival", CHOOSE_RIVAL)
    start = normal(re.split(r":|\bif\b", plain)[0].strip() if ":" in plain else plain.split()[0])
    has_trigger = bool(difflib.get_close_matches(start, triggers, n=1, cutoff=NEARLY))
    has_step = bool(re.search(r"(^|:)\s*(they )?[a-z_]+ *-?\d+\s*($|;|then\b|or\b)", plain))
    return (has_trigger or has_step) and not _PROSE.search(plain)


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
