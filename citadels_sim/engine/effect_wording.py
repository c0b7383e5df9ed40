"""Effects said back in sentences, so that a designer can check what was understood."""

import ast
import re
from collections.abc import Sequence

from citadels_sim.engine.effect_language import THEY, EffectStep, as_theirs
from citadels_sim.engine.effect_terms import Membership, Reading, Scope, Terms
from citadels_sim.engine.effects import Effect, Step, constant, is_amount
from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game, Vocabularies
from citadels_sim.engine.views import display_name

_ARITHMETIC: dict[type, str] = {
    ast.Add: "{} plus {}",
    ast.Sub: "{} less {}",
    ast.Mult: "{} times {}",
    ast.Div: "{} divided by {}",
    ast.FloorDiv: "{} divided by {} and rounded down",
    ast.Mod: "the remainder of {} divided by {}",
}
_COMPARISONS: dict[type, str] = {
    ast.Eq: "exactly",
    ast.NotEq: "not",
    ast.Lt: "less than",
    ast.LtE: "at most",
    ast.Gt: "more than",
    ast.GtE: "at least",
}
_AGAINST_RIVALS: dict[tuple[type, Scope], str] = {
    (ast.Gt, Scope.HIGHEST): "is higher than every rival's",
    (ast.GtE, Scope.HIGHEST): "is at least as high as every rival's",
    (ast.Lt, Scope.LOWEST): "is lower than every rival's",
    (ast.LtE, Scope.LOWEST): "is at least as low as every rival's",
}
_CALLS = {"min": "the lower of", "max": "the higher of", "abs": "the size of"}
_PLAIN_STARTS = ("your ", "the ", "its ", "their ", "what ")


def in_words(game: Game, vocabularies: Vocabularies, effects: Sequence[Effect]) -> str:
    return " ".join(_Sentence(game, Terms(game, vocabularies, each.trigger)).of(each) for each in effects)


def with_amount(step: EffectStep, amount: object) -> str:
    return step.words.replace("(s)", "" if amount == 1 else "s").format(str(amount).replace("-", "−"))


def with_rival(words: str, rival: int) -> str:
    """Name the rival in the words of a step."""
    named = re.sub(rf"^{THEY}(\w+)", rf"P{rival} \1s", words)
    return (
        named if named != words else re.sub(r"\bthem\b", f"P{rival}", words.replace("their", f"P{rival}'s"))
    )


class _Sentence:
    def __init__(self, game: Game, terms: Terms) -> None:
        assert game.effects
        self._game, self._language, self._terms = game, game.effects, terms

    def of(self, effect: Effect) -> str:
        opening = self._language.triggers[effect.trigger].words
        is_a_rule = is_amount(self._language, effect.steps[0].name)
        if is_a_rule:  # it bears on the event itself
            opening = re.sub("^After ", "When ", opening)
        condition = f" if {self._clause(effect.condition)}," if effect.condition else ""
        joint = ", and " if is_a_rule else ", then "
        branches = [joint.join(map(self._step, branch)) for branch in effect.branches]
        return f"{opening},{condition} {'either ' if branches[1:] else ''}{'; or '.join(branches)}."

    def _step(self, step: Step) -> str:
        declared, value = self._language.every_step[step.name], constant(step.amount)
        if value is None:
            return f"{with_amount(declared, 'N')}, where N is {self._noun(step.amount)}"
        return with_amount(declared, int(value))

    def _clause(self, tree: ast.expr, is_denied: bool = False) -> str:
        match tree:
            case ast.UnaryOp(op=ast.Not(), operand=operand):
                return self._clause(operand, not is_denied)
            case ast.Name(id=name) if name not in ("true", "false") and (both := self._truth(name)):
                yes, _, no = both.partition("|")
                return (no or f"it is not so that {yes}") if is_denied else yes
            case ast.BoolOp(op=op, values=parts) if not is_denied:
                told = (
                    f"({self._clause(each)})" if isinstance(each, ast.BoolOp) else self._clause(each)
                    for each in parts
                )
                return (" and " if isinstance(op, ast.And) else " or ").join(told)
            case ast.Compare(left=left, ops=ops, comparators=others) if not is_denied:
                return " and ".join(map(self._comparison, [left, *others], ops, others))
            case ast.BoolOp() | ast.Compare():
                return f"it is not so that {self._clause(tree)}"
        return f"{self._noun(tree)} is {'' if is_denied else 'not '}0"

    def _comparison(self, left: ast.expr, op: ast.cmpop, right: ast.expr) -> str:
        one, other, sign = self._reading(left), self._reading(right), _COMPARISONS[type(op)]
        if one and one.scope is Scope.OWN and one.feature.kind is None:
            phrase, value = self._game.phrases.get(one.feature.name, ""), constant(right)
            if "{}" in phrase and value is not None and not isinstance(op, ast.NotEq):
                amount = (
                    "no"
                    if value == 0 and isinstance(op, ast.Eq) and "have {}" in phrase
                    else f"{sign} {value:g}"
                )
                return phrase.replace("(s)", "" if value == 1 else "s").format(amount)
            if other and other.feature is one.feature and (type(op), other.scope) in _AGAINST_RIVALS:
                return f"{self._noun(left)} {_AGAINST_RIVALS[type(op), other.scope]}"
        return f"{self._part(left)} is {sign} {self._part(right)}"

    def _reading(self, tree: ast.expr) -> Reading | None:
        is_named = isinstance(tree, ast.Name) and tree.id not in ("true", "false")
        term = self._terms.meaning(tree.id) if is_named and isinstance(tree, ast.Name) else None
        return term if isinstance(term, Reading) else None

    def _truth(self, name: str) -> str | None:
        """Return the clause for yes, and after a | any for no. A number has none."""
        term = self._terms.meaning(name)
        if isinstance(term, Membership):
            if term.family:
                return term.family.words.replace("{}", display_name(term.name))
            is_adjective = term.name.islower() and self._terms.subject != "character"
            what = term.name if is_adjective else f"the {display_name(term.name)}"
            return f"it is {what}|it is not {what}"
        if term.scope in (Scope.MOST, Scope.FEWEST):
            than = "higher" if term.scope is Scope.MOST else "lower"
            return f"{self._wording(term.feature)} is {than} than every rival's"
        if not term.feature.is_truth:
            return None
        told = self._wording(term.feature)
        if term.scope is Scope.HIGHEST:
            return f"it is so of some rival that {as_theirs(told.partition('|')[0])}"
        return as_theirs(told) if term.scope is Scope.THEIR else told

    def _wording(self, feature: Feature) -> str:
        """Without a wording of its own, a feature is told by the start of its help."""
        if feature.name in self._language.wording:
            return self._language.wording[feature.name]
        if feature.is_truth and feature.kind is None and "|" in self._game.phrases.get(feature.name, ""):
            return self._game.phrases[feature.name]
        start = re.split(r"[,.:](?:\s|$)", re.sub(r"^In `[^,]*, ", "", feature.help))[0] or feature.name
        start = start[0].lower() + start[1:]
        if feature.is_truth or (start.startswith(_PLAIN_STARTS) and feature.help):
            return start
        return f"the number of {start}"

    def _noun(self, tree: ast.expr) -> str:
        match tree:
            case ast.Constant(value=int() | float() as value):
                return f"{value:g}"
            case ast.Name(id="true" | "false" as name):
                return str(int(name == "true"))
            case ast.Name(id=name) if not self._truth(name) and (term := self._reading(tree)):
                return self._of_scope(self._wording(term.feature), term.scope)
            case ast.UnaryOp(op=ast.USub() | ast.UAdd() as op, operand=operand):
                return f"{'minus ' if isinstance(op, ast.USub) else ''}{self._part(operand)}"
            case ast.BinOp(left=left, op=op, right=right):
                return _ARITHMETIC[type(op)].format(self._part(left), self._part(right))
            case ast.IfExp(test=test, body=body, orelse=otherwise):
                return f"{self._part(body)} if {self._clause(test)}, and otherwise {self._part(otherwise)}"
            case ast.Call(func=ast.Name(id=name), args=[*first, last]):
                call = _CALLS[name].replace("er of", "est of") if first[1:] else _CALLS[name]
                return (
                    f"{call} {', '.join(map(self._part, first))}{' and ' if first else ''}{self._part(last)}"
                )
        return f"1 if {self._clause(tree)}, and otherwise 0"

    def _part(self, tree: ast.expr) -> str:
        is_simple = constant(tree) is not None or (
            isinstance(tree, ast.Name) and ", and" not in self._noun(tree)
        )
        return self._noun(tree) if is_simple else f"({self._noun(tree)})"

    @staticmethod
    def _of_scope(noun: str, scope: Scope) -> str:
        if scope in (Scope.OWN, Scope.THEIR):
            return as_theirs(noun) if scope is Scope.THEIR else noun
        measure = {Scope.HIGHEST: "highest", Scope.LOWEST: "lowest", Scope.TOTAL: "total"}[scope]
        return f"the {measure}, among your rivals, of {as_theirs(noun)}"
