"""The translation of one holder's effects for one trigger into kernel source and run-time data.

As with scripts, the source is built from our own templates, so nothing that a user writes reaches the compiler.
The code is a row of blocks, each of which runs if `place` is its number. So it can stop for a question.
"""

import ast
import copy
from collections.abc import Sequence
from functools import partial

from citadels_sim.engine import expressions
from citadels_sim.engine.agenda import wait
from citadels_sim.engine.effect_language import CHOOSE_RIVAL, NOTHING
from citadels_sim.engine.effect_terms import Membership, Reading, Scope, Terms, among_seats
from citadels_sim.engine.effects import Effect, Step, is_amount
from citadels_sim.engine.expressions import Translated
from citadels_sim.engine.game import Game, Vocabularies
from citadels_sim.engine.machine import NOBODY
from citadels_sim.engine.triggers import CAN_ACT, FIRE, GO_ON, MAX_NUMBERS, Program, note_step, whole
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import below, bit, has, members, only_if
from citadels_sim.jit.kernels import generated_entry
from citadels_sim.jit.memory import at

# Features read the deciding seat, so the owner stands in for it. What is found is a total, or the legal answers.
_TEMPLATE = """
def run(
    whole_state: int, open_table: int, rules: Rules, program: Program,
    seat: int, subject: int, rival: int, purpose: int,
) -> int:
    state, table, secret, found = at(State, whole_state), at(Table, open_table), at(Secret, 0), 0
    decider, table.seat, rivals = table.seat, seat, below(rules.seats) & ~bit(seat)
    {}
    table.seat = decider
    return found
"""
_WAITING = [
    "agenda, cause = table.agenda, rival",
    f"if purpose == {FIRE}: wait(agenda, program, seat, subject, rival)",
    f"place = agenda.place if purpose == {GO_ON} else -1",
    "if place > 0: rival = int(agenda.rival)",
]
_NUMBER = "number "  # no name that a user writes has a space in it
_BY_SCOPE = {
    Scope.THEIR: "{among}(table, secret, rules, bit(rival))[1]",
    Scope.LOWEST: "{among}(table, secret, rules, rivals)[0]",
    Scope.HIGHEST: "{among}(table, secret, rules, rivals)[1]",
    Scope.TOTAL: "{among}(table, secret, rules, rivals)[2]",
    Scope.FEWEST: "({own} < {among}(table, secret, rules, rivals)[0])",
    Scope.MOST: "({own} > {among}(table, secret, rules, rivals)[1])",
}


class Translation:
    """Making one checks every name. Nothing is compiled until `compile`."""

    def __init__(self, game: Game, vocabularies: Vocabularies, effects: Sequence[Effect]) -> None:
        assert game.effects
        self._game, self._language, self._steps = game, game.effects, game.effects.every_step
        self._trigger, self._terms = (
            game.effects.triggers[effects[0].trigger],
            Terms(game, vocabularies, effects[0].trigger),
        )
        self._names: dict[str, object] = {}
        self.program, self._numbers, self._sets = Program.new(), 0, 0
        self.decisions = {each for effect in effects for each in effect.decisions(game.effects)}
        self._lines = [*_WAITING] if self.decisions else [f"place = 0 if purpose == {FIRE} else -1"]
        self._next_place = 0
        for effect in effects:
            self._add(effect)

    def compile(self) -> Program:
        game = self._game
        records = {"State": game.state, "Table": game.table, "Secret": game.secret, "Rules": game.rules}
        tools = (at, below, bit, has, members, only_if, whole, note_step, wait, Program)
        names = records | {each.__name__: each for each in tools} | expressions.HELPERS | self._names
        self.program.code = generated_entry(
            _TEMPLATE.format("\n    ".join(self._lines)), "run", names
        ).address
        return self.program

    def _add(self, effect: Effect) -> None:
        has_rival = self._trigger.has_rival
        holds = self._code(effect.condition, has_rival).truth if effect.condition else "True"
        if is_amount(self._language, effect.steps[0].name):
            for step in effect.steps:
                number = list(self._steps).index(step.name)
                self._lines.append(
                    f"if purpose == {number} and {holds}: found += {self._amount(step, has_rival)}"
                )
            return
        # The effect has two places of its own, and each step has three.
        start, firsts = self._next_place, [self._next_place + 2]
        for branch in effect.branches:
            firsts.append(firsts[-1] + 3 * len(branch))
        self._next_place = end = firsts.pop()
        amounts = [self._amounts(branch) for branch in effect.branches]
        openings = [self._opening(*each) for each in zip(effect.branches, amounts, strict=True)]
        offer = ["legal = 0"]
        for number, (lines, is_open) in enumerate(openings):
            offer += [*lines, f"legal |= only_if({is_open}, {bit(number)})"]
        if self._trigger.is_single:
            self._block(f"purpose == {CAN_ACT} and {holds}", *offer, "found += legal != 0")
        self._lines += [f"if place == {start}: rival = cause"] if self.decisions else []
        self._block(
            f"place == {start}", f"place = {firsts[0] if len(firsts) == 1 else start} if {holds} else {end}"
        )
        if len(firsts) > 1:
            self._block(f"place == {start + 1}", f"place = {tuple(firsts)}[agenda.answer]")
            self._block(
                f"place == {start}", *offer, *self._question(self._language.branch_decision, start + 1, end)
            )
        for branch, own, first in zip(effect.branches, amounts, firsts, strict=True):
            for number, (name, _) in enumerate(branch):
                place, is_last = first + 3 * number, number == len(branch) - 1
                if name == CHOOSE_RIVAL:
                    self._add_choice(place, self._opening(branch[number:], own[number:])[0], end)
                else:
                    self._add_step(name, own[number], place, end if is_last else place + 3, end)

    def _block(self, condition: str, *lines: str) -> None:
        self._lines += [f"if {condition}:", *(f"    {line}" for line in lines)]

    def _question(self, decision: int | None, answered: int, otherwise: int) -> list[str]:
        """Return the lines that stop for a question, if `legal` has any answer."""
        return [
            f"found, place = legal, -1 if legal else {otherwise}",
            f"agenda.decision, agenda.place, agenda.rival = {decision}, {answered}, rival",
        ]

    def _add_choice(self, place: int, finding: Sequence[str], end: int) -> None:
        self._block(f"place == {place + 1}", f"rival, place = int(agenda.answer), {place + 3}")
        asking = self._question(self._steps[CHOOSE_RIVAL].decision, place + 1, end)
        self._block(f"place == {place}", *finding, "legal = targets", *asking)

    def _add_step(self, name: str, amount: str, place: int, following: int, end: int) -> None:
        if name == NOTHING:
            self._block(f"place == {place}", f"place = {following}")
            return
        step, number = self._steps[name], list(self._steps).index(name)
        self._names[f"act_{number}"] = step.act
        actors = "seat, rival" if step.with_rival else "rival" if step.is_theirs else "seat"
        told = f"note_step(state, program, seat, {'rival' if step.needs_rival else NOBODY}, {number}, amount)"
        lines = [f"amount = {amount}", f"place = {following} if {self._is_possible(name, 'amount')} else -2"]
        lines += ["if place >= 0 and amount:", f"    {told}"]
        stop = f"if place == -2: place = {end}"
        if step.decision is None:
            self._block(
                f"place == {place}", *lines, f"    act_{number}(state, rules, {actors}, amount)", stop
            )
            return
        self._names[f"options_{number}"] = step.options
        self._block(f"place == {place}", *lines, f"    agenda.left, place = amount, {place + 2}", stop)
        goes_on = f"act_{number}(state, rules, {actors}, int(agenda.answer))"
        self._block(
            f"place == {place + 1}", "agenda.left -= 1", f"place = {place + 2} if {goes_on} else {end}"
        )
        legal = f"legal = options_{number}(state, rules, {actors}) if agenda.left else 0"
        self._block(f"place == {place + 2}", legal, *self._question(step.decision, place + 1, following))

    def _is_possible(self, name: str, amount: str) -> str:
        step, number = self._steps[name], list(self._steps).index(name)
        if not step.is_possible:
            return "True"
        self._names[f"can_{number}"] = step.is_possible
        return f"can_{number}(table, rules, {'rival' if step.needs_rival else 'seat'}, {amount})"

    def _opening(self, steps: Sequence[Step], amounts: Sequence[str]) -> tuple[list[str], str]:
        """Return some lines, and what says after them whether the first step can be taken."""
        if steps[0].name != CHOOSE_RIVAL:
            return [], self._is_possible(steps[0].name, amounts[0])
        is_open = self._is_possible(steps[1].name, amounts[1])
        lines = ["targets, earlier = 0, rival", "for each in members(rivals):", "    rival = each"]
        return [*lines, f"    targets |= only_if({is_open}, bit(rival))", "rival = earlier"], "targets != 0"

    def _amounts(self, branch: Sequence[Step]) -> list[str]:
        names = [name for name, _ in branch]
        return [
            self._amount(step, self._trigger.has_rival or CHOOSE_RIVAL in names[:number])
            for number, step in enumerate(branch)
        ]

    def _amount(self, step: Step, has_rival: bool) -> str:
        declared = self._steps[step.name]
        if not declared.has_amount:
            return str(declared.low)
        return f"whole({self._code(step.amount, has_rival).number}, {declared.low}, {declared.high})"

    def _code(self, tree: ast.expr, has_rival: bool) -> Translated:
        expressions.translate(
            tree, lambda name: Translated("0.0")
        )  # so that a message shows what the user wrote
        return expressions.translate(
            _Numbers(self).visit(copy.deepcopy(tree)), partial(self._meaning, has_rival)
        )

    def store_number(self, value: float) -> ast.Name:
        if self._numbers == MAX_NUMBERS:
            raise InputError(f"there may be {MAX_NUMBERS} numbers at most.")
        self.program.numbers[self._numbers] = value
        self._numbers += 1
        return ast.Name(f"{_NUMBER}{self._numbers - 1}")

    def _meaning(self, has_rival: bool, name: str) -> Translated:
        if name.startswith(_NUMBER):
            return Translated(f"program.numbers[{name.removeprefix(_NUMBER)}]")
        term = self._terms.meaning(name, has_rival)
        return self._membership(term) if isinstance(term, Membership) else self._reading(term)

    def _membership(self, term: Membership) -> Translated:
        if self._sets == MAX_NUMBERS:
            raise InputError(f"there may be {MAX_NUMBERS} names at most that begin with is_.")
        self.program.words[self._sets] = term.members
        words, self._sets = f"program.words[{self._sets}]", self._sets + 1
        if not term.family:
            return Translated(f"has({words}, subject)", is_truth=True)
        self._names[members := f"family_{term.family.members.__name__}"] = term.family.members
        return Translated(f"({words} & {members}(table, rules) != 0)", is_truth=True)

    def _reading(self, term: Reading) -> Translated:
        feature, name = term.feature, f"feature_{term.feature.name}"
        self._names[name] = feature.compute
        about = ", rival" if term.is_of_rival else ", subject" if feature.kind else ""
        own = f"{name}(table, secret, rules{about})"
        if term.scope is Scope.OWN:
            return Translated(own, is_truth=True) if feature.is_truth else Translated(f"float({own})")
        self._names[f"among_{name}"] = among_seats(feature.compute)
        source = _BY_SCOPE[term.scope].format(own=own, among=f"among_{name}")
        return Translated(source, is_truth=term.scope in (Scope.MOST, Scope.FEWEST))


class _Numbers(ast.NodeTransformer):
    def __init__(self, translation: Translation) -> None:
        self._translation = translation

    def visit_Constant(self, node: ast.Constant) -> ast.expr:
        assert isinstance(node.value, int | float)
        return self._translation.store_number(node.value)
