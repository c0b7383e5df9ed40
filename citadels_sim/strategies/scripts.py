"""A strategy as a script, with its parameters, rules and expressions, and how it is read and written as TOML."""

import ast
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field, replace

from citadels_sim.engine import expressions
from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import check_game
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import (
    Document,
    Place,
    Setting,
    check_keys,
    settings_of,
    text_in,
    toml_key,
    toml_value,
)
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import normal, unknown
from citadels_sim.strategies.policies import Policy, Searching

DEFAULT = "balanced"
WIDEST = 1e12


@dataclass(frozen=True)
class Parameter:
    value: float
    low: float = -WIDEST
    high: float = WIDEST
    is_budget: bool = False  # a whole number, such as how long to search, that there is no point in tuning

    def set_to(self, value: object, name: str) -> "Parameter":
        if self.is_budget:
            return replace(self, value=values.whole_number(value, name, int(self.low), int(self.high)))
        return replace(self, value=values.real_number(value, name, self.low, self.high))


@dataclass(frozen=True)
class Expression:
    text: str  # in one proper spelling, by which expressions are compared
    tree: ast.expr = field(compare=False)
    key: str
    place: Place = field(compare=False)


@dataclass(frozen=True)
class Rule:
    place: Place = field(compare=False)
    names: tuple[str, ...] = ()  # of `choose` or `avoid`; with none, the rule is about every action
    names_place: Place | None = field(default=None, compare=False)
    avoids: bool = False
    when: Expression | None = None
    best: Expression | None = None
    chance: Expression | None = None
    why: str | None = None

    @property
    def expressions(self) -> list[Expression]:
        return [each for each in (self.when, self.best, self.chance) if each]


@dataclass(frozen=True, repr=False)
class Script:
    label: str
    summary: str = ""
    parent: "Script | None" = None
    parameters: Mapping[str, Parameter] = field(default_factory=dict)  # the inherited ones too
    rules: Mapping[str, tuple[Rule, ...]] = field(default_factory=dict)  # by decision
    policy: Policy | None = None  # asked after its own rules
    built_in: str | None = field(default=None, compare=False)  # its name, if it is built in

    def __repr__(self) -> str:
        return f"<strategy {self.label}>"

    @property
    def lineage(self) -> Iterator["Script"]:
        """This script, its parent, and so on."""
        yield self
        yield from self.parent.lineage if self.parent else ()

    @property
    def searches(self) -> bool:
        return any(isinstance(each.policy, Searching) for each in self.lineage)


# The reader of a script's TOML file or mapping.


HEAD_KEYS = ("game", "name", "summary", "extends", "params")
_RULE_KEYS = ("choose", "avoid", "best", "when", "chance", "why")


def read_document(
    game: Game, document: Document, label: str, read_parent: Callable[[object], Script]
) -> Script:
    settings = document.settings()
    check_game(game, settings.get("game"))
    check_keys(settings, [*HEAD_KEYS, *game.decisions], f"See `citadels-sim features {game.argument}`.")
    extends = settings.get("extends", Setting("extends", DEFAULT, document.place))
    with error_context(extends.place):
        parent = read_parent(extends.value)
    rules = {name: _rules(settings[name]) for name in game.decisions if name in settings}
    parameters = dict(parent.parameters)
    if table := settings.get("params"):
        trees = (each.tree for listed in rules.values() for rule in listed for each in rule.expressions)
        used = {name for tree in trees for name in expressions.names_in(tree)}
        for name, setting in settings_of(table.value, table.place).items():
            with error_context(setting.place):
                _check_parameter_name(game, name, used | parameters.keys())
                parameters[name] = _parameter(setting, parameters.get(name, Parameter(0)))
    return Script(text_in(settings, "name") or label, text_in(settings, "summary"), parent, parameters, rules)


def _check_parameter_name(game: Game, name: str, used: set[str]) -> None:
    if (
        name in game.features
        or name in game.decisions
        or name in expressions.RESERVED
        or name.startswith("is_")
    ):
        raise InputError(f'"{name}" already means something in a script. Give the parameter another name.')
    if name not in used:
        raise unknown(f'parameter "{name}": no rule reads it', name, sorted(used - game.features.keys()))


def _parameter(setting: Setting, inherited: Parameter) -> Parameter:
    if not isinstance(setting.value, Mapping):
        return inherited.set_to(setting.value, setting.key)
    parts = settings_of(setting.value, setting.place)
    check_keys(parts, ["value", "min", "max"])
    if inherited.is_budget and parts.keys() - {"value"}:
        raise InputError(f"the range of {setting.key} is fixed. Give only its value.")
    if "value" not in parts:
        raise InputError(f"{setting.key} needs a `value`.")
    low = values.real_number(parts["min"].value, "min", -WIDEST, WIDEST) if "min" in parts else inherited.low
    high = values.real_number(parts["max"].value, "max", low, WIDEST) if "max" in parts else inherited.high
    if low > high:
        raise InputError(f"`min` is above the `max` of {high:g} that {setting.key} inherits. Set both.")
    return replace(inherited, low=low, high=high).set_to(parts["value"].value, setting.key)


def names_of(value: object, key: str) -> tuple[str, ...]:
    if isinstance(value, list):  # an option may be a number
        value = [str(each) if type(each) is int else each for each in value]
    if not (names := values.name_list(value, f"`{key}`")):
        raise InputError(f"`{key}` names nothing.")
    return tuple(names)


def _rules(setting: Setting) -> tuple[Rule, ...]:
    """Read a decision's `[[rules]]`, its one `[rule]`, or its plain priority list."""
    value, place = setting.value, setting.place
    if isinstance(value, Mapping):
        return (_rule(value, place),)
    if isinstance(value, list | tuple) and any(isinstance(item, Mapping) for item in value):
        return tuple(_rule(item, place / index) for index, item in enumerate(value))
    with error_context(place):
        return (Rule(place, names_of(value, normal(setting.key)), place),)


def _rule(table: object, place: Place) -> Rule:
    settings = settings_of(table, place)
    check_keys(settings, list(_RULE_KEYS))
    with error_context(place):
        if "avoid" in settings and settings.keys() & {"choose", "best", "chance"}:
            raise InputError("a rule with `avoid` may have only `when` and `why` besides.")
        if not settings.keys() & {"choose", "avoid", "best", "when"}:
            raise InputError("a rule needs `choose`, `avoid`, `best` or `when`.")
    rule = Rule(
        place,
        avoids="avoid" in settings,
        when=_expression(settings, "when"),
        best=_expression(settings, "best"),
        chance=_expression(settings, "chance"),
        why=text_in(settings, "why") or None,
    )
    if rule.avoids and rule.when and settings["avoid"].value is True:
        return rule
    if listed := settings.get("choose") or settings.get("avoid"):
        with error_context(listed.place):
            return replace(rule, names=names_of(listed.value, listed.key), names_place=listed.place)
    return rule


def _expression(settings: Mapping[str, Setting], key: str) -> Expression | None:
    if key not in settings:
        return None
    value, place = settings[key].value, settings[key].place
    with error_context(place):
        tree = expressions.parse(
            str(value) if isinstance(value, int | float) else values.text(value, f"`{key}`")
        )
        if (
            key == "chance"
            and not expressions.names_in(tree)
            and isinstance(tree, ast.Constant | ast.UnaryOp)
        ):
            values.real_number(ast.unparse(tree), "`chance`", 0, 1)
        return Expression(ast.unparse(tree), tree, key, place)


# The writer of a script as TOML that a person can read.


def script_text(game: Game, script: Script, original: Script, summary: str) -> str:
    """Write `script`, which is `original` with other values and orders. The text needs only a built-in parent."""
    base = next(each for each in original.lineage if each.built_in)
    own = len(list(script.lineage)) - len(list(base.lineage))
    lines = [
        f"game = {toml_value(game.name)}",
        f"extends = {toml_value(base.built_in)}",
        f"summary = {toml_value(summary)}",
    ]
    if script.parameters:
        lines += ["", "[params]"]
        lines += [
            _parameter_text(name, each, base.parameters.get(name)) for name, each in script.parameters.items()
        ]
    for decision in game.decisions:
        by_script = [each.rules.get(decision, ()) for each in script.lineage]
        rules, inherited = (
            [rule for rules in part for rule in rules] for part in (by_script[:own], by_script[own:])
        )
        is_reordered = inherited != [rule for each in base.lineage for rule in each.rules.get(decision, ())]
        for rule in [*rules, *(inherited if is_reordered else [])]:
            lines += ["", f"[[{decision}]]", *_rule_text(rule)]
        if is_reordered and any(rule.chance for rule in inherited):
            lines += [
                "",
                f"[[{decision}]]",
                'when = "true"  # or the parent\'s rules would get a second chance',
            ]
    return "\n".join(lines) + "\n"


def _parameter_text(name: str, parameter: Parameter, inherited: Parameter | None) -> str:
    key = toml_key(name)
    if inherited and (inherited.low, inherited.high) == (parameter.low, parameter.high):
        return f"{key} = {parameter.value:.12g}"
    parts = {"value": parameter.value, "min": parameter.low, "max": parameter.high}
    written = (
        f"{part} = {number:.12g}" for part, number in parts.items() if inherited or abs(number) < WIDEST
    )
    return f"{key} = {{ {', '.join(written)} }}"


def _rule_text(rule: Rule) -> Iterator[str]:
    if rule.names:
        yield f"{'avoid' if rule.avoids else 'choose'} = {toml_value(rule.names if rule.names[1:] else rule.names[0])}"
    elif rule.avoids:
        yield "avoid = true"
    yield from (f"{each.key} = {toml_value(each.text)}" for each in rule.expressions)
    if rule.why:
        yield f"why = {toml_value(rule.why)}"
