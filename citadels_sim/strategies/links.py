"""Turn one script's rules for one decision into a link: its kernel source and its run-time data.

Names and parameters go into the data, so the source depends only on the shape of the rules.
"""

import ast
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from citadels_sim.engine import bits
from citadels_sim.engine.kernels import generated_entry
from citadels_sim.engine.mind import MAX_LISTED, MAX_RULES, MAX_SLOTS, Link, Mind
from citadels_sim.engine.records import Address
from citadels_sim.engine.rulesets import Ruleset
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.names import find, normal, unknown
from citadels_sim.strategies import expressions
from citadels_sim.strategies.expressions import Code
from citadels_sim.strategies.scripts import Expression, Parameter, Rule

_HEAD = "def advise(table: Table, secret: Secret, rules: Rules, mind: Mind, link: Link) -> int:"


@dataclass
class _Body:
    """The lines of one rule, past its test of the position."""

    before_loop: dict[str, str] = field(default_factory=dict)
    in_loop: dict[str, str] = field(default_factory=dict)


class LinkSource:
    """Making one checks every name in the rules. Nothing is compiled until `compile`."""

    def __init__(
        self, ruleset: Ruleset, decision: str, rules: tuple[Rule, ...], parameters: Mapping[str, Parameter]
    ) -> None:
        self.rules = rules
        self.record = Link.new()
        self.features: dict[str, Any] = {}  # those that the rules read
        self._game, self._decision, self._parameters = ruleset.game, decision, parameters
        self._kind = self._game.questions[self._game.decisions[decision]].kind
        self._vocabulary = ruleset.vocabularies[self._kind]
        self._numbers: list[str] = []
        self._words: list[str] = []
        if len(rules) > MAX_RULES:
            raise InputError(f"a decision may have {MAX_RULES} rules at most.", str(rules[MAX_RULES].place))
        lines = []
        for index, rule in enumerate(rules):
            self._store_names(index, rule)
            lines += self._rule_lines(index, rule)
        self.source = "\n    ".join([_HEAD, *lines, "return 0"])

    def compile(self, parent: Address) -> Link:
        self.record.parent = parent
        if len(self.rules) > 1 or self.rules[0].expressions or self.rules[0].avoids:
            game = self._game
            names = {
                "Table": game.table,
                "Secret": game.secret,
                "Rules": game.rules,
                "Mind": Mind,
                "Link": Link,
            }
            tools = {"bit": bits.bit, "has": bits.has, "members": bits.members, "only_if": bits.only_if}
            features = {f"feature_{name}": feature.compute for name, feature in self.features.items()}
            advise = generated_entry(self.source, "advise", names | tools | features | expressions.HELPERS)
            self.record.advise = advise.address
        return self.record

    def _store_names(self, index: int, rule: Rule) -> None:
        with blaming(rule.names_place):
            masks = [self._vocabulary.mask(name, self._kind) for name in rule.names]
            order = [] if rule.best else masks
            start = self.record.list_start[index]
            if start + len(order) > MAX_LISTED:
                raise InputError(f"a decision's lists may hold {MAX_LISTED:,} names at most.")
        named = 0 if masks else bits.below(bits.MAX_MEMBERS)
        for mask in masks:
            named |= mask
        self.record.named[index] = named
        for place, mask in enumerate(order, start):
            self.record.listed[place] = mask
        self.record.list_start[index + 1] = start + len(order)

    def _rule_lines(self, index: int, rule: Rule) -> list[str]:
        options, tests, filters = f"options_{index}", [], []
        body = _Body()
        if any(later.chance for later in self.rules[index:]):  # a failed chance resumes after its rule
            tests.append(f"mind.rule <= {index}")
        if rule.when:
            for part in expressions.conjuncts(rule.when.tree):
                if self._option_names(part):
                    filters.append(self._translate(rule.when, part, body, index).truth)
                else:
                    tests.append(self._translate(rule.when, part).truth)
        score = self._translate(rule.best, rule.best.tree, body, index).number if rule.best else None
        liked = f"liked_{index}" if filters or score else options
        lines = self._loop_lines(index, body, filters, score) if filters or score else []
        if rule.avoids:
            lines += [f"if {liked} != mind.allowed:", f"    mind.allowed &= ~{liked}"]
        else:
            chance = [f"    mind.chance = {self._chance(rule.chance)}"] if rule.chance else []
            lines += [f"if {liked}:", f"    mind.rule = {index}", *chance, f"    return {liked}"]
        return [
            f"{options} = mind.allowed & link.named[{index}]",
            f"if {' and '.join([options, *tests])}:",
            *(f"    {line}" for line in lines),
        ]

    def _loop_lines(self, index: int, body: _Body, filters: list[str], score: str | None) -> list[str]:
        """Gather the options that pass the filters and, of those, the ones with the top score."""
        liked, top, fits = f"liked_{index}", f"top_{index}", " & ".join(filters) or "True"
        if score is None:
            steps = [f"{liked} |= only_if({fits}, bit(option))"]
        else:
            steps = [
                f"score_{index} = {score}",
                f"is_top_{index} = {fits} & (score_{index} >= {top})",
                f"is_ahead_{index} = is_top_{index} & (score_{index} > {top})",
                f"{liked} = only_if(not is_ahead_{index}, {liked}) | only_if(is_top_{index}, bit(option))",
                f"{top} = select(is_ahead_{index}, score_{index}, {top})",
            ]
        return [
            *(f"{name} = {source}" for name, source in body.before_loop.items()),
            f"{liked}, {top} = 0, -1e999",
            f"for option in members(options_{index}):",
            *(f"    {name} = {source}" for name, source in body.in_loop.items()),
            *(f"    {step}" for step in steps),
        ]

    def _chance(self, chance: Expression) -> str:
        source = self._translate(chance, chance.tree).number
        if names := self._option_names(chance.tree):
            raise InputError(
                f'`chance` is for the whole rule, so it cannot read "{names[0]}".', str(chance.place)
            )
        return source

    def _option_names(self, tree: ast.expr) -> list[str]:
        return [name for name in expressions.names_in(tree) if self._is_about_option(name)]

    def _is_about_option(self, name: str) -> bool:
        feature = self._game.features.get(name)
        return feature.kind is not None if feature else name.startswith("is_")

    def _translate(
        self, whole: Expression, tree: ast.expr, body: _Body | None = None, index: int = 0
    ) -> Code:
        """With a body, each name is computed once into a variable: outside the loop, if it can be."""

        def scope(name: str) -> Code:
            code = self._meaning(name, whole.key)
            if body is None:
                return code
            variables = body.in_loop if self._is_about_option(name) else body.before_loop
            known = {source: variable for variable, source in variables.items()}
            variable = known.get(code.source, f"value_{index}_{len(body.in_loop) + len(body.before_loop)}")
            variables[variable] = code.source
            return Code(variable, code.is_truth)

        with blaming(whole.place):
            return expressions.translate(tree, scope)

    def _meaning(self, name: str, key: str) -> Code:
        if name in self._parameters:
            slot = _slot(self._numbers, name)
            self.record.numbers[slot] = self._parameters[name].value
            return Code(f"link.numbers[{slot}]")
        if feature := self._game.features.get(name):
            if feature.kind not in (None, self._kind):
                raise InputError(
                    f'"{name}" describes a {feature.kind}, but `{self._decision}` chooses a {self._kind}.'
                )
            self.features[name] = feature
            value = f"feature_{name}(table, secret, rules{', option' if feature.kind else ''})"
            return Code(value, is_truth=True) if feature.is_truth else Code(f"float({value})")
        words = self._vocabulary.words
        if name.startswith("is_") and (word := find(name.removeprefix("is_"), words)):
            slot = _slot(self._words, word)
            self.record.words[slot] = words[word]
            return Code(f"has(link.words[{slot}], option)", is_truth=True)
        usable = [each.name for each in self._game.features.values() if each.kind in (None, self._kind)]
        known = [*self._parameters, *usable, *(f"is_{normal(each)}" for each in words)]
        raise unknown(
            f'feature "{name}" in `{key}`', name, known, f"See `citadels-sim features {self._game.name}`."
        )


def _slot(names: list[str], name: str) -> int:
    if name not in names:
        if len(names) == MAX_SLOTS:
            raise InputError(
                f"a decision's rules may read {MAX_SLOTS} parameters and {MAX_SLOTS} `is_` names at most."
            )
        names.append(name)
    return names.index(name)
