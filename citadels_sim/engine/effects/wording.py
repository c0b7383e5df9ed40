"""Effects in plain words."""

import ast
import re
from collections.abc import Sequence

from citadels_sim.engine.effects.reading import Effect, constant
from citadels_sim.engine.optional.effects import Effects, Step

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
        steps = (_step(language.steps[name], amount) for name, amount in effect.steps)
        return f"{language.triggers[effect.trigger].words}{condition}: {', then '.join(steps)}."

    return " ".join(map(sentence, effects))


def with_amount(step: Step, amount: object) -> str:
    return step.words.replace("(s)", "" if amount == 1 else "s").format(str(amount).replace("-", "−"))


def _step(step: Step, amount: ast.expr) -> str:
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
            return "−" * isinstance(op, ast.USub) + part(operand)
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
