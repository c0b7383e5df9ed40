"""Attributes: the fields, zones and methods of the game and its players, the columns of cards, and the rest."""

import ast
from collections.abc import Sequence
from functools import partial
from types import FunctionType
from typing import TYPE_CHECKING, Any

from citadels_sim.engine.options import Option, Switch, WholeNumber
from citadels_sim.inputs.names import unknown
from citadels_sim.jit.flows import Operand, Variable
from citadels_sim.tabletop import pieces
from citadels_sim.tabletop.compiler import built_ins, intrinsics, prelude, sources
from citadels_sim.tabletop.compiler.values import (
    GAME,
    NUMBER,
    TRUTH,
    Atom,
    Bound,
    Bundle,
    Circle,
    Column,
    Constant,
    Dynamic,
    Kind,
    RefusalError,
    Sink,
    Span,
    Value,
    in_words,
)
from citadels_sim.tabletop.decks import Cards
from citadels_sim.tabletop.design import Member
from citadels_sim.tabletop.pieces import WordChoice
from citadels_sim.tabletop.runtime import cards, steps
from citadels_sim.tabletop.runtime.records import MOST_SECRETS, UNSET, Tag

if TYPE_CHECKING:
    from citadels_sim.tabletop.compiler.translator import Translator

_CHANGERS = {
    *("append", "extend", "insert", "remove", "pop", "clear", "sort", "reverse"),
    *("add", "discard", "update", "setdefault", "__setitem__", "__delitem__"),
}
_LACKS = {
    "__iter__": "a loop cannot go over {}.",
    "__len__": "{} has no length.",
    "__contains__": "`in` cannot look into {}.",
    "__getitem__": "{} cannot be indexed.",
    "__setitem__": "an item of {} cannot be set.",
    "__delitem__": "`del` cannot take an item out of {}.",
    "_slice": "{} cannot be sliced.",
}
_ADVICE = {
    Tag.ZONE: "Cards go by `card.move_to(zone)`, `zone.deal(n, to=…)` and `zone.move_all(to=…)`.",
    Tag.SET: "A set has no order, so write `sorted(…)` round it.",
}
_DRAWN = (
    "a secret must come straight from `self.roll`, `self.pick`, its owner's `choose` or `wants_to`, or a constant. "
    "A list may be built from those, as in `[self.roll(6) for _ in range(5)]`."
)


def has(t: "Translator", owner: Value, name: str) -> bool:
    if owner is GAME:
        return name in _names(t, None)
    if isinstance(owner, Constant):
        return hasattr(owner.value, name)
    return any(name in _names(t, each) for each in t.dynamic(owner).kind)


def _declared(t: "Translator", is_players: bool) -> dict[str, Any]:
    """Return the first value of each field that the class declares."""
    return {each.name: each.value for each in t.design.fields if each.is_players == is_players}


def refuse_undeclared(t: "Translator", owner: Value, name: str) -> None:
    """Whether such a field exists yet is known only in play."""
    if owner is GAME or Tag.PLAYER in intrinsics.tags_in(owner):
        is_players = owner is not GAME
        if name in t.facts.fields[is_players] and name not in _declared(t, is_players):
            raise RefusalError(f"give `{name}` a first value in the class, such as None, and test for that.")


def _names(t: "Translator", atom: Atom | None) -> list[str]:
    """List the attributes of the game, or of something else."""
    if atom is None or atom.tag is Tag.PLAYER:
        owner = t.design.player if atom else t.design.game
        return [*t.facts.fields[bool(atom)], *dir(owner), *(dir(prelude.Player) if atom else ["players"])]
    own = t.design.columns if atom.tag is Tag.CARD else atom.detail.names if atom.tag is Tag.TUPLE else ()
    return [*own, *dir(prelude.CLASSES[atom.tag])] if atom.tag in prelude.CLASSES else []


def having(t: "Translator", owner: Dynamic, name: str) -> Dynamic:
    """Narrow a value to those of its kinds that have an attribute."""
    able = {each.tag for each in owner.kind if name in _names(t, each)}
    problem = _LACKS.get(name, f"{{}} has no `{name}`.")
    if owner.kind and not able:
        advice = [_ADVICE[tag] for tag in owner.tags & _ADVICE.keys()]
        raise RefusalError(
            " ".join([problem.format(in_words(owner.tags)), *(advice or _hint(t, name, *owner.kind))])
        )
    return t.narrowed(owner, able, problem)


def _hint(t: "Translator", name: str, *atoms: Atom | None) -> list[str]:
    known = sorted({each for atom in atoms for each in _names(t, atom) if not each.startswith("_")})
    return [] if name in _LACKS else unknown("", name, known).problem.split(". ", 1)[1:]


def attribute(t: "Translator", owner: Value, name: str) -> Value:
    match owner:
        case _ if owner is GAME:
            if not has(t, owner, name):
                raise RefusalError(" ".join([f"the game has no `{name}`.", *_hint(t, name, None)]))
            return Circle(0) if name == "players" else _of_owner(t, owner, name)
        case Constant(list() | dict() | set()) | Circle() if name in _CHANGERS:
            raise RefusalError(
                "this is shared by all games, so it cannot be changed. Copy it first, as with `list(…)`."
            )
        case Bundle(items, names) if name in names:
            return items[names.index(name)]
        case Circle() | Span() if hasattr(
            kind := prelude.Circle if isinstance(owner, Circle) else prelude.Span, name
        ):
            return Bound(Constant(getattr(kind, name)), owner)
        case Constant() | Bundle() if method := built_ins.method_of_constant(owner, name):
            return Bound(Constant(method), owner)
        case Constant(value) if _is_static(value, name):
            if not hasattr(value, name):
                raise RefusalError(unknown(f"attribute `{name}`", name, dir(value)).problem)
            return Constant(getattr(value, name))
        case built_ins.Super(base, below):
            if not (found := [vars(each)[name] for each in base if name in vars(each)]):
                raise RefusalError(f"the class above this one has no `{name}`.")
            return _of_class(t, below, found[0], name)
    return t.by_tag(having(t, t.dynamic(owner), name), partial(_of_tag, t, name))


def _is_static(value: object, name: str) -> bool:
    """Return whether a constant's attribute is Python's own, and not one that the prelude gives."""
    if isinstance(value, list | tuple | dict | set | frozenset | range):
        return name in getattr(value, "_fields", ())
    return name not in _LACKS or (isinstance(value, type) and hasattr(value, name))


def _of_tag(t: "Translator", name: str, owner: Dynamic, tag: Tag) -> Value:
    if tag is Tag.PLAYER:
        return _of_owner(t, owner, name)
    if tag is Tag.CARD and name in t.design.columns:
        return column(t, owner, name)
    if tag is Tag.TUPLE and (
        places := {each.detail.names.index(name) for each in owner.kind if name in each.detail.names}
    ):
        if len(places) > 1:
            raise RefusalError(
                f"this may be either of two named tuples, with `{name}` in different places. Use one."
            )
        return t.call_method(owner, "__getitem__", Constant(min(places)))
    return _of_class(t, owner, getattr(prelude.CLASSES[tag], name), name)


def column(t: "Translator", card: Dynamic, name: str) -> Dynamic:
    t.facts.mark(("column", name))
    t.require_held(card.operand)
    cell, option = t.run(cards.cell, card.operand, list(t.design.columns).index(name)), t.design.columns[name]
    return t.typed(t.hidden(cell, t.run(cards.label_of, card.operand)), _kind_of(option, name))


def iterate_kinds(t: "Translator", deck: Cards, sink: Sink) -> None:
    """Loop over a list of cards. Each kind is a named tuple."""
    if deck not in t.design.decks:
        raise RefusalError(
            "no Zone starts with these cards. For a table that never changes, use a list or a dict."
        )
    columns, names = t.design.columns, t.design.attributes
    for each in sources.attributes_in(t.frame.file).intersection(names):
        t.facts.mark(("column", each))

    def turn(kind: Value, condition: Operand) -> None:
        cells = (t.run(cards.cell_of_kind, t.number(kind), list(columns).index(each)) for each in names)
        row = Bundle(
            tuple(
                t.typed(cell, _kind_of(columns[each], each)) for cell, each in zip(cells, names, strict=True)
            ),
            tuple(names),
        )
        sink(row, t.flow.compute("==", t.run(cards.deck_of, t.number(kind)), t.design.decks.index(deck)))

    t.iterate(Span(0, t.run(cards.kinds), 1), turn)


def _kind_of(option: Option, name: str) -> Kind:
    if isinstance(option, WordChoice):
        return Kind(Atom(Tag.WORD, each) for each in option.words)
    return (
        NUMBER
        if isinstance(option, WholeNumber)
        else TRUTH
        if isinstance(option, Switch)
        else Kind({Atom(Tag.WORD, Column(name))})
    )


def _of_class(t: "Translator", owner: Value, value: Any, name: str) -> Value:
    match value:
        case property():
            return t.call(Constant(value.fget), owner)
        case staticmethod():
            return Constant(value.__func__)
        case classmethod():
            return Bound(
                Constant(value.__func__), Constant(t.design.game if owner is GAME else t.design.player)
            )
        case FunctionType() | intrinsics.Intrinsic():
            return Bound(Constant(value), owner)
        case pieces.Zone():
            return t.dynamic(Constant(value), _seat(t, owner))
    return Constant(value)


def _seat(t: "Translator", owner: Value) -> Operand:
    return t.payload(owner) if isinstance(owner, Dynamic) else -1


def _row(t: "Translator", owner: Value) -> Operand:
    return t.flow.compute("+", _seat(t, owner), 1)


def _of_owner(t: "Translator", owner: Value, name: str) -> Value:
    is_players = owner is not GAME
    ours, theirs = (prelude.Player, t.design.player) if is_players else (prelude.Game, t.design.game)
    if (place := t.facts.fields[is_players].get(name)) is not None:
        t.facts.mark(("read", name))
        value = t.run(steps.field, _row(t, owner), place)
        if name not in _declared(t, is_players):
            t.require(t.flow.compute("!=", value, UNSET), f"`{name}` has not been given a value.")
        return t.typed(value, t.facts.kinds["field", is_players, name])
    if secret := _secret(t, owner, name):
        read = prelude.secret_list if isinstance(secret.value, list | tuple) else prelude.secret_item
        return t.call(
            Constant(read), Dynamic(_row(t, owner), NUMBER), Constant(t.design.secrets.index(secret))
        )
    if hasattr(ours, name):
        return _of_class(t, owner, getattr(ours, name), name)
    return _of_class(t, owner, next(vars(each)[name] for each in theirs.__mro__ if name in vars(each)), name)


def _owner(t: "Translator", owner: Value) -> Value:
    problem = "only the game and the players have fields that can be set, and this is {}."
    if Tag.CARD in intrinsics.tags_in(owner):
        problem += " To mark a card, move it to another zone, or keep a dict of cards."
    return owner if owner is GAME else t.narrowed(owner, [Tag.PLAYER], problem)


def set_field(t: "Translator", owner: Value, name: str, value: Value) -> None:
    """A field that the class does not declare is added."""
    owner, found = _owner(t, owner), t.dynamic(value)
    fields = t.facts.fields[is_players := owner is not GAME]
    if name not in fields and (
        name == "players" or name in _names(t, Atom(Tag.PLAYER) if is_players else None)
    ):
        advice = f" {_ADVICE[Tag.ZONE]}" if any(each.name == name for each in t.design.zones) else ""
        problem = f"`{name}` is not a field, so it cannot be set.{advice}"
        raise RefusalError(_DRAWN if _secret(t, owner, name) else problem)
    t.facts.mark(("set", is_players, name))
    t.facts.widen(("field", is_players, name), found.kind)
    row = _row(t, owner)
    t.effect(
        t.flow.compute("|", t.label(found.operand), t.label(row)),
        f"everyone sees `{name}`, and this puts hidden information in it. "
        "Show everyone the cards first, or `announce` the value.",
    )
    t.run(steps.set_field, row, t.facts.number(fields, name), found.operand, t.told(found))


def furnish(t: "Translator", owner: Value) -> None:
    """Give the game or a player the first values of its fields and secrets."""
    is_players, row = owner is not GAME, _row(t, owner)
    declared = _declared(t, is_players)
    for name, place in t.facts.fields[is_players].items():
        value = Dynamic(UNSET, Kind())
        if isinstance(initial := declared.get(name), Option):
            value = Dynamic(t.run(steps.option, list(t.design.options).index(name)), _kind_of(initial, name))
        elif name in declared:
            try:
                value = t.dynamic(Constant(initial), _seat(t, owner), depth=100 * place)
            except RefusalError as error:
                raise RefusalError(
                    f"the field `{name}`: {error} If it is a constant, name it in capitals."
                ) from None
        t.facts.widen(("field", is_players, name), value.kind)
        t.run(steps.furnish, row, place, value.operand)
    for secret in t.design.secrets:
        if secret.is_players == is_players:
            items = secret.value if isinstance(secret.value, list | tuple) else [secret.value]
            for number, each in enumerate(items[:MOST_SECRETS]):
                _keep_secret(t, owner, secret, number, _known(t, Constant(each)))
            t.run(steps.set_secret_length, row, t.design.secrets.index(secret), len(items[:MOST_SECRETS]))


# Secrets.


def _secret(t: "Translator", owner: Value, name: str) -> Member | None:
    return next(
        (each for each in t.design.secrets if (each.name, each.is_players) == (name, owner is not GAME)), None
    )


def is_secret(t: "Translator", name: str) -> bool:
    return any(each.name == name for each in t.design.secrets)


def draw_secret(t: "Translator", owner: Value, name: str, source: ast.expr) -> bool:
    """Assign to a secret, if that is what it is. What it may be must be known, so that a search can imagine it."""
    if not (secret := _secret(t, owner := _owner(t, owner), name)):
        return False
    t.flow.assign(count := Variable(), 0)

    def add(element: ast.expr) -> Value:
        t.drawing_for = owner if isinstance(element, ast.Call) else None
        value = t.visit(element) if t.drawing_for else _known(t, t.visit(element))
        t.require(
            t.flow.compute("<", count, MOST_SECRETS), f"a secret list has {MOST_SECRETS} items at most."
        )
        _keep_secret(t, owner, secret, count, value)
        t.flow.assign(count, t.flow.compute("+", count, 1))
        return Constant(None)

    match source, isinstance(secret.value, list | tuple):
        case ast.ListComp(elt=element, generators=clauses), True:
            t.iterate(t.comprehension(clauses, partial(add, element)), lambda item, condition: None)
        case ast.List(elts=elements) | ast.Tuple(elts=elements), True:
            for each in elements:
                add(each)
        case _, False if not isinstance(source, ast.ListComp | ast.List):
            add(source)
        case _:
            raise RefusalError(f"{_DRAWN} Declare a list as `secret([])`.")
    t.run(steps.set_secret_length, _row(t, owner), t.design.secrets.index(secret), count)
    return True


def _known(t: "Translator", value: Value) -> Dynamic:
    if not (isinstance(value, Constant) and isinstance(value.value, int | str | None)):
        raise RefusalError(_DRAWN)
    found = t.dynamic(value)
    t.run(steps.draw_from, found.operand, found.operand)
    return found


def _keep_secret(t: "Translator", owner: Value, secret: Member, number: Operand, value: Value) -> None:
    problem = "a secret is a number, a word or a player, and this is {}. Keep a secret card in a Zone."
    found, place = (
        t.narrowed(value, [Tag.NUMBER, Tag.NONE, Tag.WORD, Tag.PLAYER], problem),
        t.design.secrets.index(secret),
    )
    t.facts.widen(("secret", place), found.kind)
    t.effect(t.label(row := _row(t, owner)), "whose secret this is depends on hidden information.")
    t.run(steps.set_secret, row, place, number, found.operand)


def call_in_secret(
    t: "Translator",
    owner: Value,
    callee: Value,
    name: str,
    arguments: Sequence[Value],
    keywords: dict[str, Value],
) -> Value:
    if name not in (("roll", "pick") if callee is GAME else ("choose", "wants_to")):
        raise RefusalError(_DRAWN)
    if callee is not GAME:
        is_own = 0 if owner is GAME else t.equal(callee, owner)
        t.require(is_own, "a player can choose only a secret of their own.")
    return t.call(Constant(getattr(prelude.InSecret, name)), callee, *arguments, **keywords)
