"""`Translator`, which walks the syntax tree of a game's rules, and inlines each call that it meets."""

import ast
import builtins
import operator
from collections.abc import Callable, Iterable, Sequence
from dataclasses import replace
from functools import partial, reduce
from inspect import signature
from types import FunctionType, MethodType, ModuleType
from typing import Any, cast

from citadels_sim.inputs.names import unknown
from citadels_sim.jit.flows import Block, Instruction, Operand, Variable
from citadels_sim.jit.routines import OPERATORS
from citadels_sim.strategies.python.decorator import described
from citadels_sim.tabletop import runtime
from citadels_sim.tabletop.compiler import built_ins, intrinsics, members, prelude, sources
from citadels_sim.tabletop.compiler.emitter import NO_FLOATS, Emitter, Frame, Merge
from citadels_sim.tabletop.compiler.facts import Facts
from citadels_sim.tabletop.compiler.values import (
    BOXES,
    NOTHING,
    NUMBER,
    TRUTH,
    Affixed,
    Alternatives,
    Bound,
    Bundle,
    Circle,
    Closure,
    Constant,
    Dynamic,
    RefusalError,
    Scope,
    Sink,
    Slot,
    Span,
    Stream,
    Value,
    in_words,
)
from citadels_sim.tabletop.decks import Cards
from citadels_sim.tabletop.faults import Fault
from citadels_sim.tabletop.runtime import choices, steps
from citadels_sim.tabletop.runtime.records import Tag

ENDLESS = "this loop does not end, and nobody is asked anything in it."
_NONE = Constant(None)
_SPECIAL = {"+": "add", "-": "sub", "*": "mul", "&": "and", "|": "or", "^": "xor"}
_INSTEAD: dict[type, str] = {
    ast.Try: "`try` cannot be compiled. Test for the case with `if`.",
    ast.With: "`with` cannot be compiled. Read any file at the top of yours, outside the classes.",
    ast.Global: "a global cannot be changed in play, since games share it. Make it a field of the game.",
    ast.Import: "import at the top of the file.",
    ast.ImportFrom: "import at the top of the file.",
    ast.ClassDef: "define a class at the top of the file.",
}
# No game can mean to compare these.
_UNLIKE = [
    ({Tag.CARD}, {Tag.WORD, Tag.NUMBER}, "Compare one of the card's columns, such as its `name`."),
    ({Tag.PLAYER}, {Tag.NUMBER}, "Compare the player's `seat`."),
    ({Tag.ZONE}, {Tag.LIST, Tag.TUPLE}, "Compare `list(zone)`, or test `not zone`."),
    ({Tag.TUPLE}, {Tag.LIST}, "Convert one with `list` or `tuple`."),
    ({Tag.SET}, {Tag.LIST, Tag.TUPLE}, "Convert one with `set`."),
]


class Translator(Emitter):
    def __init__(self, facts: Facts) -> None:
        super().__init__(facts)
        self.refusals: list[Fault] = []
        self.drawing_for: Value | None = None  # the owner of the secret whose value the next call draws
        play, outermost = sources.closure_of(self.design.game.play), sources.closure_of(prelude.whole_game)
        self.root = Frame("play", play.file, play.scope, play.node).trail[0]
        self.endings = sources.endings_in(play.node)
        self.frame = Frame("", outermost.file, outermost.scope, outermost.node)

    def attempt(self, step: Callable[[], object]) -> None:
        """Note a refusal and go on, so that one run finds them all."""
        frame, loops, rescue = self.frame, len(self.frame.loops), self.rescue
        try:
            step()
        except RefusalError as error:
            self.refusals.append(Fault(error.args[0], error.args[1] if error.args[1:] else self.trail))
            self.frame, self.rescue, self.drawing_for = frame, rescue, None
            self.flow.block = Block(is_reachable=True)
            del frame.loops[loops:]

    def visit(self, node: ast.AST) -> Value:
        """Call the method that is named after the node's class. A statement gives None."""
        frame = self.frame
        earlier, frame.node = frame.node, node
        try:
            if not (method := getattr(self, f"_{type(node).__name__.lower()}_node", None)):
                raise RefusalError(
                    _INSTEAD.get(type(node), "this cannot be compiled. Write it more plainly.")
                )
            return method(node) or _NONE
        except RefusalError as error:
            error.args = error.args if error.args[1:] else (error.args[0], self.trail)
            raise
        except (ArithmeticError, LookupError, TypeError, ValueError) as error:  # in working out a constant
            raise RefusalError(f"this cannot be compiled. {described(error)}", self.trail) from error
        finally:
            frame.node = earlier

    # Calls.

    def call(self, function: Value, *arguments: Value, **keywords: Value) -> Value:
        match function:
            case Closure():
                return self._inline(function, arguments, keywords)
            case Bound(method, owner):
                return self.call(method, owner, *arguments, **keywords)
            case Alternatives():
                return self.among(
                    _fitting(function, arguments, keywords),
                    lambda each: self.call(each, *arguments, **keywords),
                )
            case Constant(value) if callable(value):
                return self._call_object(value, arguments, keywords)
        if self.dynamic(function).kind:
            raise RefusalError(f"this is {in_words(self.dynamic(function).tags)}, so it cannot be called.")
        return NOTHING

    def _call_object(self, function: Any, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
        function = prelude.COMPILED_FORMS.get(function) or built_ins.COMPILED_FORMS.get(function, function)
        if isinstance(function, intrinsics.Intrinsic):
            return function.translate(self, arguments, keywords)
        if isinstance(function, MethodType) and isinstance(function.__self__, type):
            return self.call(Constant(function.__func__), Constant(function.__self__), *arguments, **keywords)
        if isinstance(function, FunctionType) and (function.__module__ or "").startswith(runtime.__name__):
            return Dynamic(self.run(function, *(self.dynamic(each).operand for each in arguments)), NUMBER)
        if isinstance(function, FunctionType) and built_ins.is_translatable(function):
            return self._inline(sources.closure_of(function), arguments, keywords)
        return built_ins.call_foreign(function, arguments, keywords)

    def _inline(self, closure: Closure, arguments: Sequence[Value], keywords: dict[str, Value]) -> Value:
        node, caller = closure.node, self.frame
        name = getattr(node, "name", caller.name)
        if closure.file.is_users and _is_within(caller, node):
            raise RefusalError(
                f"`{name}` comes back to itself here, and recursion cannot be compiled. Use a loop."
            )
        path = self.facts.number(self.facts.paths, (self.here, id(node)))
        frame = Frame(
            name,
            closure.file,
            Scope(closure.scope.globals, closure.scope),
            node,
            path,
            caller,
            node,
            caller.trail,
        )
        given = _bound(closure, name, arguments, keywords)
        with self.inside(frame):
            for local, times in sources.assignments_in(node).items():
                self._declare(local, times > 1, given.get(local))
        if sources.count_of(node, ast.Yield | ast.YieldFrom):
            return Stream(lambda sink: self._run_body(frame, sink))
        return self._run_body(frame)

    def _run_body(self, frame: Frame, sink: Sink | None = None) -> Value:
        node: Any = frame.function
        with self.inside(frame):
            if isinstance(node, ast.Lambda):
                return self.visit(node.body)
            last = node.body[-1]
            is_only_return = isinstance(last, ast.Return) and sources.count_of(node, ast.Return) == 1
            if is_only_return and last.value and not sink:
                self._run_all(node.body[:-1])
                return self.visit(last.value)
            frame.result, frame.sink = Merge(self), sink
            self._run_all(node.body)
            frame.result.add(_NONE)
            return frame.result.close()

    def call_method(self, owner: Value, name: str, *arguments: Value, **keywords: Value) -> Value:
        def call(part: Value) -> Value:
            return self.call(members.attribute(self, part, name), *arguments, **keywords)

        if not isinstance(owner, Dynamic):
            return call(owner)
        return self.by_tag(members.having(self, owner, name), lambda part, tag: call(part))

    def attribute(self, owner: Value, name: str) -> Value:
        return members.attribute(self, owner, name)

    def has_attribute(self, owner: Value, name: str) -> bool:
        members.refuse_undeclared(self, owner, name)
        return members.has(self, owner, name)

    def set_field(self, owner: Value, name: str, value: Value) -> None:
        members.set_field(self, owner, name, value)

    def furnish(self, owner: Value) -> None:
        members.furnish(self, owner)

    # Variables.

    def _declare(self, name: str, is_reassigned: bool, value: Value | None = None) -> None:
        frame = self.frame
        label = f"{frame.name}.{name}" if frame.file.is_users else ""
        is_reassigned |= ("is reassigned", (self.here, name)) in self.facts.marks
        slot = frame.scope.slots[name] = Slot(
            Variable(label), (self.here, name), is_reassigned, value is None
        )
        if value is None:
            self.flow.block.instructions.append(Instruction(slot.variable, "unset", ()))
        elif is_reassigned:
            self._store(slot, self.dynamic(value))
        else:
            slot.fixed = value
            if isinstance(value, Dynamic) and isinstance(value.operand, Variable):
                value.operand.name = value.operand.name or label

    def _slot(self, name: str) -> Slot | None:
        scope: Scope | None = self.frame.scope
        while scope and name not in scope.slots:
            scope = scope.outer
        return scope.slots[name] if scope else None

    def _store(self, slot: Slot, value: Value) -> None:
        if isinstance(value, Stream) and self.frame.file.is_users:
            raise RefusalError(
                "a generator cannot be kept in a variable. Make it a list, with [ ] or `list(…)`."
            )
        is_data = isinstance(value, Dynamic | Bundle | Span | Circle) or (
            isinstance(value, Constant) and not callable(value.value)
        )
        if slot.is_stored and is_data:  # a loop's body is written once for each `yield` that feeds it
            self.facts.mark(("is reassigned", slot.cell))
        slot.is_stored = True
        is_scalar = isinstance(value, Constant) and isinstance(value.value, int | str | None)
        if not (
            slot.is_reassigned
            or isinstance(value, Dynamic | Bundle)
            or (is_scalar and self.frame.file.is_users)
        ):
            slot.fixed = value
            return
        found, slot.fixed = self.dynamic(value), None
        self.facts.widen(slot.cell, found.kind)
        self.flow.assign(slot.variable, found.operand)

    def _name_node(self, node: ast.Name) -> Value:
        if not (slot := self._slot(node.id)):
            names = self.frame.scope.globals
            if node.id not in names and not hasattr(builtins, node.id):
                known = [*names, *self.frame.scope.slots]
                raise RefusalError(unknown(f"name `{node.id}`", node.id, known + dir(builtins)).problem)
            return Constant(names[node.id] if node.id in names else getattr(builtins, node.id))
        if slot.fixed:
            return slot.fixed
        variable, kind = slot.variable, self.facts.kinds[slot.cell]
        self.typed(variable, kind)
        if slot.may_be_unset and self.frame.file.is_users and not self.rescue:
            self.flow.do(
                "defined", variable, detail=Fault(f"`{node.id}` has not been given a value.", self.trail)
            )
        if not slot.is_reassigned:
            return Dynamic(variable, kind)
        self.flow.assign(copy := Variable(variable.name), variable)
        self.originals[copy] = variable
        return self.typed(copy, kind)

    def assign(self, target: ast.expr, value: Value) -> None:
        match target:
            case ast.Name(id=name):
                slot = self._slot(name)
                assert slot
                self._store(slot, value)
            case ast.Attribute(value=owner, attr=name):
                members.set_field(self, self.visit(owner), name, value)
            case ast.Subscript(value=owner, slice=index) if not isinstance(index, ast.Slice):
                self.call_method(self.visit(owner), "__setitem__", self.visit(index), value)
            case ast.Tuple(elts=targets) | ast.List(elts=targets):
                for each, part in zip(targets, self._unpacked(value, targets), strict=True):
                    self.assign(each.value if isinstance(each, ast.Starred) else each, part)
            case _:
                raise RefusalError(
                    "a slice cannot be assigned to. Build a new list, or set its items in a loop."
                )

    def _unpacked(self, value: Value, targets: Sequence[ast.expr]) -> Sequence[Value]:
        star, number = (
            next((n for n, each in enumerate(targets) if isinstance(each, ast.Starred)), None),
            len(targets),
        )
        if isinstance(value, Bundle) and star is None and len(value.items) == number:
            return value.items
        items = (
            value
            if isinstance(value, Dynamic) and value.tags <= {Tag.LIST, Tag.TUPLE}
            else self.collect(Tag.LIST, value)
        )
        length = self.number(self.call_method(items, "__len__"))
        fits = (
            self.flow.compute("==", length, number)
            if star is None
            else self.flow.compute(">=", length, number - 1)
        )
        self.require(fits, "the values here are not as many as the names that they are unpacked into.")
        places = [place if star is None or place < star else place - number for place in range(number)]
        return [
            self.collect(
                Tag.LIST,
                self.call_method(items, "_slice", Constant(star), Constant(place + 1 or None), _NONE),
            )
            if place + number == star
            else self.call_method(items, "__getitem__", Constant(place))
            for place in places
        ]

    # Statements.

    def _run_all(self, statements: Sequence[ast.stmt]) -> None:
        for each in statements:
            if self.flow.block.is_reachable and self.frame.file.is_users:
                self.attempt(partial(self.visit, each))
            elif self.flow.block.is_reachable:
                self.visit(each)

    def _pass_node(self, node: ast.stmt) -> None:
        pass

    _nonlocal_node = _pass_node

    def _expr_node(self, node: ast.Expr) -> None:
        self.visit(node.value)

    def _assign_node(self, node: ast.Assign) -> None:
        [target, *others] = node.targets
        if isinstance(target, ast.Attribute) and not others and members.is_secret(self, target.attr):
            owner = self.visit(target.value)
            if not members.draw_secret(self, owner, target.attr, node.value):
                members.set_field(self, owner, target.attr, self.visit(node.value))
            return
        value = self.visit(node.value)
        for each in node.targets:
            self.assign(each, value)

    def _annassign_node(self, node: ast.AnnAssign) -> None:
        if node.value:
            self._assign_node(ast.Assign([node.target], node.value))

    def _augassign_node(self, node: ast.AugAssign) -> None:
        def changed(old: Value) -> Value:
            return self._operate(node.op, old, self.visit(node.value), is_in_place=True)

        match node.target:
            case ast.Attribute(value=source, attr=name):
                owner = self.visit(source)
                members.set_field(self, owner, name, changed(members.attribute(self, owner, name)))
            case ast.Subscript(value=source, slice=place):
                owner, index = self.visit(source), self.visit(place)
                self.call_method(
                    owner, "__setitem__", index, changed(self.call_method(owner, "__getitem__", index))
                )
            case target:
                self.assign(target, changed(self.visit(target)))

    def _delete_node(self, node: ast.Delete) -> None:
        for each in node.targets:
            if not isinstance(each, ast.Subscript) or isinstance(each.slice, ast.Slice):
                raise RefusalError("`del` can take only one item out of a list or a dict.")
            self.call_method(self.visit(each.value), "__delitem__", self.visit(each.slice))

    def _functiondef_node(self, node: ast.FunctionDef) -> None:
        if node.decorator_list:
            raise RefusalError("a function inside another cannot have a decorator.")
        self.assign(ast.Name(node.name), self._lambda_node(node))

    def _return_node(self, node: ast.Return) -> None:
        assert self.frame.result
        self._note_ending(node)
        self.frame.result.add(self.visit(node.value) if node.value else _NONE)

    def _note_ending(self, node: ast.stmt) -> None:
        if node in self.endings:
            self.run(steps.note_ending, list(self.endings).index(node))

    def _assert_node(self, node: ast.Assert) -> None:
        self.require(self.test(node.test), f"this assertion fails: {ast.unparse(node.msg or node.test)}.")

    def _raise_node(self, node: ast.Raise) -> None:
        match node.exc:
            case ast.Call(args=[ast.Constant(value=str(text))]):
                self.require(0, f"{text.rstrip('.')}.")
            case _:
                self.require(0, "the rules raise an error here.")
        self.flow.block = Block()

    def _tested(self, node: ast.expr) -> Operand:
        """If a test is refused, the code under it is still looked at."""
        found: list[Operand] = []
        self.attempt(lambda: found.append(self.test(node)))
        return found[0] if found else Variable()

    def _if_node(self, node: ast.If) -> None:
        self.flow.go_on_if(self._tested(node.test), otherwise := Block())
        self._run_all(node.body)
        self.flow.jump(after := Block())
        self.flow.block = otherwise
        self._run_all(node.orelse)
        self.flow.go_on_in(after)

    def _match_node(self, node: ast.Match) -> None:
        subject, after = self.dynamic(self.visit(node.subject)), Block()
        for case in node.cases:
            self.flow.go_on_if(self._matches(subject, case.pattern), following := Block())
            self.flow.go_on_if(self.test(case.guard) if case.guard else 1, following)
            self._run_all(case.body)
            self.flow.jump(after)
            self.flow.block = following
        self.flow.go_on_in(after)

    def _matches(self, subject: Dynamic, pattern: ast.pattern) -> Operand:
        match pattern:
            case ast.MatchValue(value=value):
                return self.equal(subject, self.visit(value))
            case ast.MatchSingleton(value=value):
                return self.equal(subject, Constant(value))
            case ast.MatchOr(patterns=patterns):
                return reduce(
                    partial(self.flow.compute, "|"), [self._matches(subject, each) for each in patterns]
                )
            case ast.MatchAs(pattern=None, name=name):
                if name:
                    self.assign(ast.Name(name), subject)
                return 1
        raise RefusalError("a `case` can have only constants, `|`, a name or `_`. Use `if` for the rest.")

    def _while_node(self, node: ast.While) -> None:
        self.flow.go_on_in(top := Block())
        self.flow.go_on_if(self._tested(node.test), done := Block())
        if self.frame.file.is_users:
            self.require(self.run(steps.has_fuel), ENDLESS)
        self._loop_body(node.body, top, after := Block())
        self.flow.block = done
        self._run_all(node.orelse)
        self.flow.go_on_in(after)

    def _for_node(self, node: ast.For) -> None:
        frame, after = self.frame, Block()

        def turn(item: Value, condition: Operand) -> None:
            with self.inside(frame):
                self.flow.go_on_if(condition, following := Block())
                self.assign(node.target, item)
                self._loop_body(node.body, following, after)
                self.flow.block = following

        self.iterate(self.visit(node.iter), turn, ast.unparse(node.target))
        self._run_all(node.orelse)
        self.flow.go_on_in(after)

    def _loop_body(self, body: Sequence[ast.stmt], following: Block, after: Block) -> None:
        self.frame.loops.append((following, after))
        self._run_all(body)
        self.frame.loops.pop()
        self.flow.jump(following)

    def _continue_node(self, node: ast.Continue) -> None:
        self.flow.jump(self.frame.loops[-1][0])

    def _break_node(self, node: ast.Break) -> None:
        self._note_ending(node)
        self.flow.jump(self.frame.loops[-1][1])

    # Iteration.

    def iterate(self, source: Value, sink: Sink, name: str = "") -> None:
        """Write a loop, and have `sink` write its body."""
        match source:
            case Stream():
                if source.is_spent:
                    raise RefusalError("this generator is used twice. Make it a list, with [ ] or `list(…)`.")
                source.is_spent = True
                source.run(sink)
            case Span(start, stop, step):
                label = f"{self.frame.name}.{name}" if name and self.frame.file.is_users else ""
                self.flow.assign(counter := Variable(label), start)
                self.flow.go_on_in(top := Block())
                self.flow.go_on_if(
                    self.flow.compute("<" if step > 0 else ">", counter, stop), after := Block()
                )
                sink(self.typed(counter, NUMBER), 1)
                self.flow.assign(counter, self.flow.compute("+", counter, step))
                self.flow.jump(top)
                self.flow.block = after
            case Circle(first):
                turns = Span(0, self.run(steps.seats), 1)
                self.iterate(
                    turns,
                    lambda place, _: sink(
                        self.player(self.run(choices.seat_after, first, self.number(place))), 1
                    ),
                    name and f"{name} turn",
                )
            case Constant(Cards() as deck):
                members.iterate_kinds(self, deck, sink)
            case Constant(range() as span):
                self.iterate(Span(span.start, span.stop, span.step), sink, name)
            case Constant(str() | list() | tuple() | dict() | type() as items) if built_ins.is_listing(items):
                cases = dict(enumerate(map(Constant, cast(Iterable[object], items))))
                self.iterate(Span(0, len(cases), 1), lambda place, _: sink(self.lookup(place, cases, ""), 1))
            case _:
                self._iterate_stored(members.having(self, self.dynamic(source), "__iter__"), sink)

    def _iterate_stored(self, source: Dynamic, sink: Sink) -> None:
        """A loop that moves cards goes over a copy of its zone."""
        moves, fact = self.moves, ("moves cards", self.here)
        if (Tag.ZONE in source.tags and fact in self.facts.marks) or len(source.tags) > 1:
            source = self.dynamic(
                self.by_tag(
                    source, lambda part, tag: part if tag is Tag.LIST else self.call(Constant(list), part)
                )
            )
        if source.kind:
            self.iterate(self.call_method(source, "__iter__"), sink)
        if self.moves != moves:
            self.facts.mark(fact)

    def lookup(self, key: Value, cases: dict[Any, Constant], otherwise: Value | str) -> Value:
        """Look a value up in a table of constants, whose keys are numbers or words."""
        numbered = {self.dynamic(Constant(name)).operand: each for name, each in cases.items()}
        for name in cases if isinstance(key, Dynamic) else ():
            self.facts.note_sought(self.dynamic(key).kind, self.dynamic(Constant(name)).kind)
        choice = Alternatives(self.dynamic(key).operand, numbered, otherwise)  # type: ignore[arg-type]
        return (
            choice
            if any(callable(each.value) for each in cases.values())
            else self.among(choice, lambda each: each)
        )

    def _yield_node(self, node: ast.Yield) -> Value:
        assert self.frame.sink
        self.frame.sink(self.visit(node.value) if node.value else _NONE, 1)
        return _NONE

    def _yieldfrom_node(self, node: ast.YieldFrom) -> Value:
        assert self.frame.sink
        self.iterate(self.visit(node.value), self.frame.sink)
        return _NONE

    def comprehension(
        self, clauses: Sequence[ast.comprehension], element: Callable[[], Value], is_bare: bool = False
    ) -> Stream:
        """If the element is a bare name, the last test goes to the consumer, which may then need no branch."""
        first, moves, fact = self.visit(clauses[0].iter), self.moves, ("waits while cards move", self.here)
        if fact in self.facts.marks and isinstance(first, Dynamic) and Tag.ZONE in first.tags:
            first = self.call(Constant(list), first)
        frame = replace(self.frame, scope=Scope(self.frame.scope.globals, self.frame.scope))
        with self.inside(frame):
            for node in (node for each in clauses for node in ast.walk(each.target)):
                if isinstance(node, ast.Name):
                    self._declare(node.id, False)
                    frame.scope.slots[node.id].may_be_unset = False

        def turn(depth: int, sink: Sink, item: Value, condition: Operand) -> None:
            with self.inside(frame):
                self.flow.go_on_if(condition, following := Block())
                self.assign(clauses[depth].target, item)
                tests, is_last = list(clauses[depth].ifs), depth == len(clauses) - 1
                handed_on = tests.pop() if tests and is_last and is_bare else None
                for test in tests:
                    self.flow.go_on_if(self.test(test), following)
                if is_last:
                    condition = self.test(handed_on) if handed_on else 1
                    sink(element(), condition)
                else:
                    self.iterate(self.visit(clauses[depth + 1].iter), partial(turn, depth + 1, sink))
                self.flow.go_on_in(following)

        def run(sink: Sink) -> None:
            if self.moves != moves:
                self.facts.mark(fact)
            with self.inside(frame):
                self.iterate(first, partial(turn, 0, sink), ast.unparse(clauses[0].target))

        is_over_a_zone = len(clauses) == 1 and isinstance(first, Dynamic) and first.tags == {Tag.ZONE}
        return Stream(
            run, self.bare(self.number(self.call_method(first, "__len__"))) if is_over_a_zone else None
        )

    def _elements(self, node: ast.GeneratorExp | ast.ListComp | ast.SetComp) -> Stream:
        is_bare = isinstance(node.elt, ast.Name) and not sources.count_of(node, ast.NamedExpr)
        return self.comprehension(node.generators, partial(self.visit, node.elt), is_bare)

    def _generatorexp_node(self, node: ast.GeneratorExp) -> Value:
        return Stream(self._elements(node).run)  # its zone may grow before it is used

    def _listcomp_node(self, node: ast.ListComp) -> Value:
        return self.collect(Tag.LIST, self._elements(node))

    def _setcomp_node(self, node: ast.SetComp) -> Value:
        return self.call(Constant(set), self._elements(node))

    def _dictcomp_node(self, node: ast.DictComp) -> Value:
        pairs = self.comprehension(
            node.generators, lambda: Bundle((self.visit(node.key), self.visit(node.value)))
        )
        return self.call(Constant(dict), pairs)

    # Expressions.

    def _constant_node(self, node: ast.Constant) -> Value:
        return Constant(node.value)

    def _namedexpr_node(self, node: ast.NamedExpr) -> Value:
        self.assign(node.target, self.visit(node.value))
        return self._name_node(node.target)

    def _lambda_node(self, node: ast.Lambda | ast.FunctionDef) -> Value:
        given = node.args
        pairs = [
            *zip(reversed(given.args), reversed(given.defaults), strict=False),
            *zip(given.kwonlyargs, given.kw_defaults, strict=True),
        ]
        return Closure(
            node,
            self.frame.scope,
            self.frame.file,
            {each.arg: self.visit(default) for each, default in pairs if default},
        )

    def _attribute_node(self, node: ast.Attribute) -> Value:
        return members.attribute(self, self.visit(node.value), node.attr)

    def _subscript_node(self, node: ast.Subscript) -> Value:
        owner = self.visit(node.value)
        if not isinstance(node.slice, ast.Slice):
            return self.call_method(owner, "__getitem__", self.visit(node.slice))
        bounds = (
            self.visit(each) if each else _NONE
            for each in (node.slice.lower, node.slice.upper, node.slice.step)
        )
        return self.call_method(owner, "_slice", *bounds)

    def _tuple_node(self, node: ast.Tuple) -> Value:
        if any(isinstance(each, ast.Starred) for each in node.elts):
            return self._display(Tag.TUPLE, node.elts)
        return Bundle(
            tuple(
                self.dynamic(each) if isinstance(each, Stream) else each
                for each in map(self.visit, node.elts)
            )
        )

    def _list_node(self, node: ast.List) -> Value:
        return self._display(Tag.LIST, node.elts)

    def _set_node(self, node: ast.Set) -> Value:
        return self.call(Constant(set), self._display(Tag.LIST, node.elts))

    def _display(self, tag: Tag, elements: Sequence[ast.expr]) -> Dynamic:
        made = self.box(tag, [], room=len(elements))
        for each in elements:
            if isinstance(each, ast.Starred):
                self.iterate(self.visit(each.value), partial(self.append, made))
            else:
                self.append(made, self.visit(each))
        return made

    def _dict_node(self, node: ast.Dict) -> Value:
        made = self.box(Tag.DICT, [], room=2 * len(node.keys))
        for key, value in zip(node.keys, node.values, strict=True):
            self.call_method(
                made, "__setitem__" if key else "update", *map(self.visit, [key, value] if key else [value])
            )
        return made

    def _joinedstr_node(self, node: ast.JoinedStr) -> Value:
        parts = (
            self.visit(each.value if isinstance(each, ast.FormattedValue) else each) for each in node.values
        )
        joined: Value = Constant("")
        for each in parts:
            joined = self._operate(ast.Add(), joined, each)
        return joined

    def _call_node(self, node: ast.Call) -> Value:
        owner, self.drawing_for = self.drawing_for, None
        callee = self.visit(node.func.value if isinstance(node.func, ast.Attribute) else node.func)
        if isinstance(callee, Constant) and any(callee.value is each for each in (print, breakpoint)):
            return _NONE
        if (
            isinstance(callee, Constant)
            and isinstance(callee.value, ModuleType)
            and callee.value.__name__ in ("pdb", "logging")
        ):
            return _NONE
        arguments: list[Value] = []
        for each in node.args:
            arguments += (
                self._spread(self.visit(each.value)) if isinstance(each, ast.Starred) else [self.visit(each)]
            )
        if any(each.arg is None for each in node.keywords):
            raise RefusalError("`**` cannot be compiled. Name each argument.")
        keywords = {str(each.arg): self.visit(each.value) for each in node.keywords}
        if owner:
            return members.call_in_secret(
                self, owner, callee, getattr(node.func, "attr", ""), arguments, keywords
            )
        if isinstance(node.func, ast.Attribute):
            return self.call_method(callee, node.func.attr, *arguments, **keywords)
        return self.call(callee, *arguments, **keywords)

    def _spread(self, value: Value) -> Sequence[Value]:
        if isinstance(value, Bundle):
            return value.items
        widths = {each.detail.width if each.tag is Tag.TUPLE else None for each in self.dynamic(value).kind}
        if len(widths) != 1 or None in widths:
            raise RefusalError("`*` can spread only a tuple whose length is fixed. Pass the list itself.")
        return [self.call_method(value, "__getitem__", Constant(place)) for place in range(widths.pop() or 0)]

    def _ifexp_node(self, node: ast.IfExp) -> Value:
        if isinstance(condition := self.test(node.test), int):
            return self.visit(node.body if condition else node.orelse)
        merge = Merge(self)
        self.flow.go_on_if(condition, otherwise := Block())
        merge.add(self.visit(node.body))
        self.flow.block = otherwise
        merge.add(self.visit(node.orelse))
        return merge.close()

    def _boolop_node(self, node: ast.BoolOp) -> Value:
        merge, is_or = Merge(self), isinstance(node.op, ast.Or)
        for each in node.values[:-1]:
            value = self.visit(each)
            value = self.dynamic(value) if isinstance(value, Span | Stream) else value
            condition, settled, unsettled = self.truth(value), Block(), Block()
            if isinstance(condition, int) and bool(condition) == is_or and merge.is_empty:
                return value
            self.flow.branch(condition, *((settled, unsettled) if is_or else (unsettled, settled)))
            self.flow.block = settled
            merge.add(value)
            self.flow.block = unsettled
            if not unsettled.is_reachable:
                return merge.close()
        if merge.is_empty:
            return self.visit(node.values[-1])
        merge.add(self.visit(node.values[-1]))
        return merge.close()

    def test(self, node: ast.expr) -> Operand:
        if not isinstance(node, ast.BoolOp):
            return self.truth(self.visit(node))
        found = self.test(node.values[0])
        for each in node.values[1:]:
            found = self.connect(found, partial(self.test, each), isinstance(node.op, ast.Or))
        return found

    def _unaryop_node(self, node: ast.UnaryOp) -> Value:
        if isinstance(node.op, ast.Not):
            return Dynamic(self.flow.compute("==", self.test(node.operand), 0), TRUTH)
        sign, left = {ast.USub: ("-", 0), ast.UAdd: ("+", 0), ast.Invert: ("-", -1)}[type(node.op)]
        return _folded(self.arithmetic(sign, Constant(left), self.visit(node.operand)))

    def _binop_node(self, node: ast.BinOp) -> Value:
        return self._operate(node.op, self.visit(node.left), self.visit(node.right))

    def _operate(
        self, operation: ast.operator, left: Value, right: Value, is_in_place: bool = False
    ) -> Value:
        if isinstance(operation, ast.Pow):
            return self.call(Constant(pow), left, right)
        if not (sign := OPERATORS.get(type(operation))):
            raise RefusalError(NO_FLOATS)
        if sign == "+" and (joined := _joined(left, right)):
            return joined
        one, other = self.dynamic(left), self.dynamic(right)
        if sign == "*" and one.tags == {Tag.NUMBER} and other.tags & BOXES:
            one, other = other, one
        is_count = is_in_place and isinstance(right, Constant) and not self.frame.file.is_users

        def operate(part: Dynamic, tag: Tag) -> Value:
            if tag is Tag.NUMBER:
                return _folded(self.arithmetic(sign, part, other, is_checked=not is_count))
            name = f"__i{_SPECIAL[sign]}__"
            return self.call_method(
                part,
                name if is_in_place and members.has(self, part, name) else f"__{_SPECIAL[sign]}__",
                other,
            )

        able = [tag for tag, kind in prelude.CLASSES.items() if f"__{_SPECIAL.get(sign)}__" in dir(kind)]
        able = able if other.tags != {Tag.NUMBER} or sign == "*" else []
        return self.by_tag(
            self.narrowed(one, [Tag.NUMBER, *able], f"`{sign}` cannot be used on {{}} here."), operate
        )

    def _compare_node(self, node: ast.Compare) -> Value:
        merge, left = Merge(self), self.visit(node.left)
        for operation, source in zip(node.ops, node.comparators, strict=True):
            is_listed = isinstance(operation, ast.In | ast.NotIn) and isinstance(source, ast.List | ast.Set)
            right = self._tuple_node(source) if is_listed else self.visit(source)  # type: ignore[arg-type]
            holds = Dynamic(self._comparison(operation, left, right), TRUTH)
            if len(node.ops) == 1:
                return holds
            if source is not node.comparators[-1]:
                with self.flow.only_if(self.flow.compute("==", holds.operand, 0)):
                    merge.add(Constant(False))
            left = right
        merge.add(holds)
        return merge.close()

    def _comparison(self, operation: ast.cmpop, left: Value, right: Value) -> Operand:
        match operation:
            case ast.NotEq() | ast.IsNot() | ast.NotIn():
                opposite = {ast.NotEq: ast.Eq, ast.IsNot: ast.Is, ast.NotIn: ast.In}[type(operation)]
                return self.flow.compute("==", self._comparison(opposite(), left, right), 0)
            case ast.In():
                return self.truth(self.call_method(right, "__contains__", left))
            case ast.Is():
                return self._identical(left, right)
            case ast.Eq():
                self.refuse_unlike(left, right)
                return self.equal(left, right)
        return self.compare(OPERATORS[type(operation)], left, right)

    def refuse_unlike(self, left: Value, right: Value) -> None:
        sides = [intrinsics.tags_in(each) - {Tag.NONE} for each in (left, right)]
        if isinstance(left, Stream) or isinstance(right, Stream):
            raise RefusalError("this cannot be compared as it stands. Write `list(…)` or `set(…)` round it.")
        if all(Tag.COUNTER in each for each in sides):
            raise RefusalError("two Counters cannot be compared. Write `all(a[key] == b[key] for key in …)`.")
        for ones, others, advice in _UNLIKE if self.frame.file.is_users and all(sides) else ():
            if any(one <= ones and other <= others for one, other in (sides, sides[::-1])):
                raise RefusalError(f"{in_words(sides[0])} never equals {in_words(sides[1])}. {advice}")

    def _identical(self, left: Value, right: Value) -> Operand:
        if isinstance(left, Constant) and isinstance(right, Constant):
            return int(operator.is_(left.value, right.value))
        if isinstance(left, Alternatives):
            return self.among(left, lambda each: Dynamic(self._identical(each, right), TRUTH)).operand
        sides = intrinsics.tags_in(left), intrinsics.tags_in(right)
        if any(isinstance(each, Dynamic) and not each.kind for each in (left, right)):
            return self.truth(NOTHING)
        if not sides[0] & sides[1] - {Tag.UNSET} or sides[0] == sides[1] == {Tag.NONE}:
            return int(sides[0] == sides[1] == {Tag.NONE})
        one, other = self.dynamic(left), self.dynamic(right)
        return self.matched(self.flow.compute("==", one.operand, other.operand), one, other)


def _fitting(choice: Alternatives, arguments: Sequence[Value], keywords: dict[str, Value]) -> Alternatives:
    """Leave out whatever is no function, and any spare method that could not take these arguments."""

    def fits(key: int, function: Value) -> bool:
        if key in choice.spare and isinstance(function, Bound) and isinstance(function.function, Constant):
            try:
                signature(function.function.value).bind(function.owner, *arguments, **keywords)
            except TypeError:
                return False
        return not isinstance(function, Constant) or callable(function.value)

    otherwise = (
        choice.otherwise
        if isinstance(choice.otherwise, str) or fits(-1, choice.otherwise)
        else "this is no function, so it cannot be called."
    )
    return Alternatives(
        choice.test, {key: each for key, each in choice.cases.items() if fits(key, each)}, otherwise
    )


def _is_within(frame: Frame | None, function: ast.AST) -> bool:
    return frame is not None and (frame.function is function or _is_within(frame.caller, function))


def _folded(value: Dynamic) -> Value:
    is_known = isinstance(value.operand, int) and value.kind == NUMBER
    return Constant(value.operand) if is_known else value


def _joined(left: Value, right: Value) -> Value | None:
    """Join text to text, or to a word."""
    match left, right:
        case Constant(str(before)), Constant(str(after)):
            return Constant(before + after)
        case Constant(str(before)), Dynamic() as word:
            return Affixed(before, word, "")
        case Dynamic() as word, Constant(str(after)):
            return Affixed("", word, after)
        case Affixed(before, word, after), Constant(str(more)):
            return Affixed(before, word, after + more)
    return None


def _bound(
    closure: Closure, name: str, arguments: Sequence[Value], keywords: dict[str, Value]
) -> dict[str, Value]:
    declared = closure.node.args
    positional = [each.arg for each in (*declared.posonlyargs, *declared.args)]
    known, name = [*positional, *(each.arg for each in declared.kwonlyargs)], name.strip("_")
    given = dict(zip(positional, arguments, strict=False))
    if declared.vararg:
        given[declared.vararg.arg] = Bundle(tuple(arguments[len(positional) :]))
    elif len(arguments) > len(positional):
        raise RefusalError(f"`{name}` is given too many arguments.")
    if declared.kwarg or (odd := [each for each in keywords if each not in known or each in given]):
        raise RefusalError(f"`{name}` cannot take {'`**`' if declared.kwarg else f'`{odd[0]}=`'} here.")
    given = {**closure.defaults, **given, **keywords}
    if missing := [each for each in known if each not in given]:
        raise RefusalError(f"`{name}` needs its argument `{missing[0]}`.")
    return given
