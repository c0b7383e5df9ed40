"""The translation of a script's rules for one decision into a policy stage: kernel source and run-time data.

Names and parameters go into the data, so the source depends only on the shape of the rules. The exception is a game's
usual vocabulary, for which a rule or term about something that is not in play is left out.
"""

import ast
from collections.abc import Mapping
from copy import copy
from dataclasses import dataclass, field

from citadels_sim.engine import expressions
from citadels_sim.engine.expressions import Translated
from citadels_sim.engine.features import Feature
from citadels_sim.engine.policy import (
    BY_CHANCE,
    MAX_LISTED,
    MAX_RULES,
    MAX_SLOTS,
    PolicyStage,
    PolicyState,
    follow_list,
)
from citadels_sim.engine.rules import Ruleset
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import find, normal, unknown
from citadels_sim.jit import bits, vectors
from citadels_sim.jit.kernels import Entry, generated_entry
from citadels_sim.jit.memory import at, clear, rarely
from citadels_sim.jit.records import Address, duplicate
from citadels_sim.strategies.policies import Reason
from citadels_sim.strategies.scripts import Expression, Parameter, Rule

_TOOLS = (bits.bit, bits.has, bits.lowest, bits.members, bits.only_if, at, clear, rarely)
_HEAD = (
    "def advise(table: Table, secret: Secret, rules: Rules, policy: PolicyState, "
    "stage: PolicyStage, allowed: int) -> int:"
)


@dataclass
class _Body:
    """The lines that one rule runs once it has passed its test of the position."""

    index: int
    before_loop: list[str] = field(default_factory=list)
    in_loop: list[str] = field(default_factory=list)
    variables: dict[str, Translated] = field(default_factory=dict)  # by the script's name for each


class ScriptStage:
    """Making a stage checks every name in the rules. Nothing is compiled until `compile`."""

    def __init__(
        self, ruleset: Ruleset, decision: str, rules: tuple[Rule, ...], parameters: Mapping[str, Parameter]
    ) -> None:
        self.rules = rules
        self.record = PolicyStage.new()
        self.features: dict[str, Feature] = {}  # those that the rules read
        self.slots: list[str] = []  # the parameters in `record.numbers`
        self._game, self._decision, self._parameters = ruleset.game, decision, parameters
        self._kind = self._game.questions[self._game.decisions[decision]].kind
        self._vocabulary = ruleset.vocabularies[self._kind]
        self._words: list[str] = []
        self._made: list[Entry[..., int]] = []  # its code, once there is any. Its twins share it
        if len(rules) > MAX_RULES:
            raise InputError(f"a decision may have {MAX_RULES} rules at most.", str(rules[MAX_RULES].place))
        lines = []
        for index, rule in enumerate(rules):
            self._store_names(index, rule)
            checked = self._rule_lines(index, rule)
            lines += [] if self._is_absent(self.record.named[index]) else checked
        self.source = "\n    ".join([_HEAD, *lines, "return 0"])

    def twin(self, rules: tuple[Rule, ...], parameters: Mapping[str, Parameter]) -> "ScriptStage":
        """Copy this stage for equal rules, which may be in another file, and other values of the same parameters."""
        twin = copy(self)
        twin.rules, twin.record = rules, duplicate(self.record)
        for slot, name in enumerate(self.slots):
            twin.record.numbers[slot] = parameters[name].value
        return twin

    def compile(self, parent: Address) -> PolicyStage:
        self.record.parent, self.record.advise = parent, self.code.address
        return self.record

    @property
    def code(self) -> Entry[..., int]:
        if len(self.rules) == 1 and not self.rules[0].expressions and not self.rules[0].avoids:
            return follow_list
        if not self._made:
            self._made.append(self._new_entry())
        return self._made[0]

    def reason(self, rule: int) -> Reason:
        return Reason(str(self.rules[rule].place), self.rules[rule].why)

    @property
    def names_actions(self) -> bool:
        return bool(self._words) or any(rule.names for rule in self.rules)

    def _is_absent(self, actions: bits.Mask) -> bool:
        return self._vocabulary.is_usual and not actions

    def _names_what_is_absent(self, tree: ast.expr) -> bool:
        word = self._word(tree.id) if isinstance(tree, ast.Name) else None
        return word is not None and self._is_absent(self._vocabulary.words[word])

    def _new_entry(self) -> Entry[..., int]:
        game = self._game
        records = {
            "Table": game.table,
            "Secret": game.secret,
            "Rules": game.rules,
            "PolicyState": PolicyState,
            "PolicyStage": PolicyStage,
        }
        tools = {each.__name__: each for each in _TOOLS}
        features = {f"feature_{name}": feature.compute for name, feature in self.features.items()}
        features |= {f"set_{name}": each.as_set for name, each in self.features.items() if each.as_set}
        features |= {
            f"vector_{name}": each.as_vector for name, each in self.features.items() if each.as_vector
        }
        return generated_entry(self.source, "advise", records | tools | features | expressions.HELPERS)

    def _store_names(self, index: int, rule: Rule) -> None:
        with error_context(rule.names_place):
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
        actions, tests, filters = f"actions_{index}", [], []
        body, sets = _Body(index), ["allowed", f"stage.named[{index}]"]
        if any(later.chance for later in self.rules[index:]):  # a failed chance resumes after its rule
            tests.append(f"policy.rule <= {index}")
        if rule.when:
            for part in expressions.conjuncts(rule.when.tree):
                if as_set := self._as_set(part):
                    sets.append(as_set)
                elif self._action_names(part):
                    filters.append(self._translate(rule.when, part, body).truth)
                else:
                    tests.append(self._translate(rule.when, part).truth)
        score = self._score(rule.best, body) if rule.best else None
        liked = f"liked_{index}" if filters or score else actions
        lines = self._loop_lines(body, filters, score) if filters or score else []
        if rule.avoids:
            lines += [f"if {liked} != allowed:", f"    policy.allowed = allowed = allowed & ~{liked}"]
        else:
            lines += [f"if {liked}:", f"    policy.rule = {index}"]
            if rule.chance:
                lines.append(f"    policy.chance = {self._chance(rule.chance)}")
            lines.append(f"    return {liked} | {BY_CHANCE if rule.chance else 0}")
        # Among many rules that each name a few actions, most are skipped.
        is_open = f"rarely({actions} != 0)" if rule.names and len(self.rules) > 4 else actions
        return [
            f"{actions} = {' & '.join(sets)}",
            f"if {' and '.join([is_open, *tests])}:",
            *(f"    {line}" for line in lines),
        ]

    def _as_set(self, tree: ast.expr) -> str | None:
        """Return source for the set of actions that pass a test, if a feature gives them all at once."""
        match tree:
            case ast.UnaryOp(op=ast.Not(), operand=operand) if opposite := self._as_set(operand):
                return f"~{opposite}"
            case ast.Name(id=name) if (feature := self._game.features.get(name)) and feature.as_set:
                if feature.kind == self._kind:
                    self.features[name] = feature
                    return f"set_{name}(table, secret, rules)"
        return None

    def _loop_lines(self, body: _Body, filters: list[str], score: str | None) -> list[str]:
        """Gather the actions that pass the filters and, of those, the ones with the top score."""
        index = body.index
        liked, top, fits = f"liked_{index}", f"top_{index}", " & ".join(filters) or "True"
        if score is None:
            steps = [f"{liked} |= only_if({fits}, bit(action))"]
        else:
            rival = f"select({fits}, score_{index}, {top})" if filters else f"score_{index}"
            steps = [
                f"score_{index} = {score}",
                f"is_top_{index} = {fits} & (score_{index} >= {top})",
                f"is_ahead_{index} = is_top_{index} & (score_{index} > {top})",
                f"{liked} = only_if(not is_ahead_{index}, {liked}) | only_if(is_top_{index}, bit(action))",
                f"{top} = larger({rival}, {top})",
            ]
        return [
            *body.before_loop,
            f"{liked}, {top} = 0, -1e999",
            f"for action in members(actions_{index}):",
            *(f"    {line}" for line in (*body.in_loop, *steps)),
        ]

    def _score(self, best: Expression, body: _Body) -> str:
        """Return source for a score. A term about one action, such as `is_king * gold`, is computed before the loop."""
        others, entries = [], []
        for term in expressions.terms(best.tree):
            word, factor = self._single_action(term)
            if any(self._names_what_is_absent(each) for each in expressions.factors(term)):
                self._translate(best, term)  # only to check its names
            elif word is None:
                others.append(self._translate(best, term, body).number)
            else:
                shared = body if self._vocabulary.is_usual else None  # else it is worked out only if in play
                entries.append((self._word_slot(word), self._translate(best, factor, shared).number))
        if entries:
            others.append(self._in_scores(entries, body))
        return " + ".join(others) or "0.0"

    def _in_scores(self, entries: list[tuple[int, str]], body: _Body) -> str:
        body.before_loop.append("clear(policy.scores)")
        for slot, number in entries:
            line = f"policy.scores.of[lowest(stage.words[{slot}])] += {number}"
            body.before_loop.append(line if self._vocabulary.is_usual else f"if stage.words[{slot}]: {line}")
        return "policy.scores.of[action]"

    def _single_action(self, term: ast.expr) -> tuple[str | None, ast.expr]:
        """Split a product into a name of one action at most, and a factor that depends on no action."""
        factors = expressions.factors(term)
        varying = [factor for factor in factors if self._action_names(factor)]
        if len(varying) == 1 and isinstance(varying[0], ast.Name):
            word = self._word(varying[0].id)
            if word and bits.count(self._vocabulary.words[word]) <= 1:
                return word, expressions.product([factor for factor in factors if factor is not varying[0]])
        return None, term

    def _chance(self, chance: Expression) -> str:
        source = self._translate(chance, chance.tree).number
        if names := self._action_names(chance.tree):
            raise InputError(
                f'`chance` is for the whole rule, so it cannot read "{names[0]}".', str(chance.place)
            )
        return source

    def _action_names(self, tree: ast.expr) -> list[str]:
        return [name for name in expressions.names_in(tree) if self._is_about_action(name)]

    def _is_about_action(self, name: str) -> bool:
        feature = self._game.features.get(name)
        return feature.kind is not None if feature else name.startswith("is_")

    def _translate(self, whole: Expression, tree: ast.expr, body: _Body | None = None) -> Translated:
        """With a body, each name is computed once into a variable: outside the loop, if it can be."""

        def scope(name: str) -> Translated:
            code = self._meaning(name, whole.key)
            if body is None:
                return code
            if name not in body.variables:
                variable = f"value_{body.index}_{len(body.variables)}"
                body.variables[name] = Translated(variable, code.is_truth)
                if name in self.features and self.features[name].as_vector:
                    code = self._from_vector(name, variable, body)
                lines = body.in_loop if self._is_about_action(name) else body.before_loop
                lines.append(f"{variable} = {code.source}")
            return body.variables[name]

        with error_context(whole.place):
            return expressions.translate(tree, scope)

    def _from_vector(self, name: str, variable: str, body: _Body) -> Translated:
        """Work out a feature for all actions before the loop."""
        low, high, vector = f"{variable}_low", f"{variable}_high", f"vector_{name}(table, secret, rules)"
        if not self.features[name].is_pair:
            body.before_loop.append(f"{low} = {vector}")
            return Translated(f"{low}[action]")
        body.before_loop.append(f"{low}, {high} = {vector}")
        return Translated(
            f"select(action < {vectors.LANES}, {low}[action], {high}[action - {vectors.LANES}])"
        )

    def _word(self, name: str) -> str | None:
        """Return the word of the vocabulary that an `is_…` name asks about."""
        is_question = name.startswith("is_") and name not in self._game.features
        return find(name.removeprefix("is_"), self._vocabulary.words) if is_question else None

    def _word_slot(self, word: str) -> int:
        slot = _slot(self._words, word)
        self.record.words[slot] = self._vocabulary.words[word]
        return slot

    def _meaning(self, name: str, key: str) -> Translated:
        if name in self._parameters:
            slot = _slot(self.slots, name)
            self.record.numbers[slot] = self._parameters[name].value
            return Translated(f"stage.numbers[{slot}]")
        if feature := self._game.features.get(name):
            if feature.kind and not feature.describes(self._kind):
                raise InputError(
                    f'"{name}" describes a {feature.kind}, but `{self._decision}` chooses a {self._kind}.'
                )
            self.features[name] = feature
            value = f"feature_{name}(table, secret, rules{', action' if feature.kind else ''})"
            return Translated(value, is_truth=True) if feature.is_truth else Translated(f"float({value})")
        if word := self._word(name):
            return Translated(f"has(stage.words[{self._word_slot(word)}], action)", is_truth=True)
        usable = [
            each.name for each in self._game.features.values() if not each.kind or each.describes(self._kind)
        ]
        known = [*self._parameters, *usable, *(f"is_{normal(each)}" for each in self._vocabulary.words)]
        raise unknown(
            f'feature "{name}" in `{key}`', name, known, f"See `citadels-sim features {self._game.argument}`."
        )


def _slot(names: list[str], name: str) -> int:
    if name not in names:
        if len(names) == MAX_SLOTS:
            raise InputError(
                f"a decision's rules may read {MAX_SLOTS} parameters and {MAX_SLOTS} `is_` names at most."
            )
        names.append(name)
    return names.index(name)
