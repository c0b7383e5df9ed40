"""Read a strategy script, from a built-in name, a file, a mapping or `BASE:key=value`."""

import ast
import os
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, Protocol

from citadels_sim.engine.game import Game
from citadels_sim.engine.rulesets import Ruleset, check_game, descend
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place, Setting, settings_of, split_spec
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.files import looks_like_a_file, user_path
from citadels_sim.inputs.names import normal, spelling, unknown
from citadels_sim.strategies import expressions
from citadels_sim.strategies.advisors import CodeLink
from citadels_sim.strategies.optimal import Optimal

StrategySpec = str | os.PathLike[str] | Mapping[str, Any]

DEFAULT = "balanced"
_WIDEST = 1e12
_HEAD_KEYS = ("game", "name", "summary", "extends", "params")
_RULE_KEYS = ("choose", "avoid", "best", "when", "chance", "why")


@dataclass(frozen=True)
class Parameter:
    value: float
    low: float = -_WIDEST
    high: float = _WIDEST

    def set_to(self, value: object, name: str) -> "Parameter":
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
    names: tuple[str, ...] = ()  # of `choose` or `avoid`; with none, the rule is about every option
    names_place: Place | None = field(default=None, compare=False)
    avoids: bool = False
    when: Expression | None = None
    best: Expression | None = None
    chance: Expression | None = None
    why: str | None = None

    @property
    def expressions(self) -> list[Expression]:
        return [each for each in (self.when, self.best, self.chance) if each]


@dataclass(frozen=True)
class Script:
    label: str
    summary: str = ""
    parent: "Script | None" = None
    parameters: Mapping[str, Parameter] = field(default_factory=dict)  # the inherited ones too
    rules: Mapping[str, tuple[Rule, ...]] = field(default_factory=dict)  # by decision
    advisor: "Advisor | None" = None  # asked after its own rules

    @property
    def lineage(self) -> Iterator["Script"]:
        """Itself, its parent, and so on."""
        yield self
        yield from self.parent.lineage if self.parent else ()


class Advisor(Protocol):
    def link(self, ruleset: Ruleset, decision: str) -> CodeLink | None: ...


RANDOM = Script("random", "Takes any legal option, each as likely as the next.")
OPTIMAL = Script(
    "optimal", "Plays the equilibrium that `solve` finds, in every round.", RANDOM, advisor=Optimal()
)


def _general_scripts(game: Game) -> dict[str, Script]:
    return {script.label: script for script in [*([OPTIMAL] if game.solver else []), RANDOM]}


def built_in_names(game: Game) -> list[str]:
    others = sorted(path.stem for path in (game.folder / "strategies").glob("*.toml") if path.stem != DEFAULT)
    return [DEFAULT, *others, *_general_scripts(game)]


def read_script(game: Game, spec: object, folder: Path = Path(), trail: tuple[Path, ...] = ()) -> Script:
    if isinstance(spec, Mapping):
        return _read_document(game, Document(spec, Place("--players")), "custom", trail)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"a strategy is a name, a file or a mapping, not {values.shown(spec)}.")
    base, changes = split_spec(spec) if isinstance(spec, str) else (os.fspath(spec), {})
    if looks_like_a_file(base):
        path = folder / user_path(base)
        script = _read_document(game, Document.read(path), path.stem, descend(trail, path))
    else:
        name = spelling(base, built_in_names(game), "strategy", f"See `citadels-sim strategies {game.name}`.")
        script = _general_scripts(game).get(name) or _read_built_in(game, name)
    return _changed(game, script, changes) if changes else script


def _read_built_in(game: Game, name: str) -> Script:
    path = game.folder / "strategies" / f"{name}.toml"
    return _read_document(game, Document.read(path, path.name), name, ())


def _changed(game: Game, script: Script, changes: Mapping[str, str]) -> Script:
    """A child of the script with other parameters, or with priority lists to try first."""
    parameters, rules, label = dict(script.parameters), {}, script.label
    for key, value in changes.items():
        name = spelling(key, [*parameters, *game.decisions], "parameter or decision")
        if name in parameters:
            parameters[name] = parameters[name].set_to(value, name)
            label += f":{name}={parameters[name].value:.12g}"
        else:
            names = _names(value, name)
            label += f":{name}={'+'.join(each.casefold() for each in names)}"
            rules[name] = (Rule(Place(f"{name}={value}"), names, Place("--players")),)
    return Script(label, script.summary, script, parameters, rules)


def _read_document(game: Game, document: Document, label: str, trail: tuple[Path, ...]) -> Script:
    settings = document.settings()
    check_game(game, settings.get("game"))
    _check_keys(settings, [*_HEAD_KEYS, *game.decisions], f"See `citadels-sim features {game.name}`.")
    extends = settings.get("extends", Setting("extends", DEFAULT, document.place))
    with blaming(extends.place):
        parent = read_script(game, extends.value, document.folder, trail)
    rules = {name: _rules(settings[name]) for name in game.decisions if name in settings}
    parameters = dict(parent.parameters)
    if table := settings.get("params"):
        trees = (each.tree for listed in rules.values() for rule in listed for each in rule.expressions)
        used = {name for tree in trees for name in expressions.names_in(tree)}
        for name, setting in settings_of(table.value, table.place).items():
            with blaming(setting.place):
                _check_parameter_name(game, name, used | parameters.keys())
                parameters[name] = _parameter(setting, parameters.get(name, Parameter(0)))
    return Script(
        _text(settings, "name") or label, _text(settings, "summary") or "", parent, parameters, rules
    )


def _check_keys(settings: Mapping[str, Setting], known: list[str], hint: str = "") -> None:
    for setting in settings.values():
        with blaming(setting.place):
            spelling(setting.key, known, "key", hint)


def _text(settings: Mapping[str, Setting], key: str) -> str | None:
    if key not in settings:
        return None
    with blaming(settings[key].place):
        return values.text(settings[key].value, f"`{key}`")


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
    _check_keys(parts, ["value", "min", "max"])
    if "value" not in parts:
        raise InputError(f"{setting.key} needs a `value`.")
    low = (
        values.real_number(parts["min"].value, "min", -_WIDEST, _WIDEST) if "min" in parts else inherited.low
    )
    high = values.real_number(parts["max"].value, "max", low, _WIDEST) if "max" in parts else inherited.high
    if low > high:
        raise InputError(f"`min` is above the `max` of {high:g} that {setting.key} inherits. Set both.")
    return Parameter(0, low, high).set_to(parts["value"].value, setting.key)


def _names(value: object, key: str) -> tuple[str, ...]:
    if not (names := values.name_list(value, f"`{key}`")):
        raise InputError(f"`{key}` names nothing.")
    return tuple(names)


def _rules(setting: Setting) -> tuple[Rule, ...]:
    """A decision's `[[rules]]`, its one `[rule]`, or its plain priority list."""
    value, place = setting.value, setting.place
    if isinstance(value, Mapping):
        return (_rule(value, place),)
    if isinstance(value, list | tuple) and any(isinstance(item, Mapping) for item in value):
        return tuple(_rule(item, place / index) for index, item in enumerate(value))
    with blaming(place):
        return (Rule(place, _names(value, normal(setting.key)), place),)


def _rule(table: object, place: Place) -> Rule:
    settings = settings_of(table, place)
    _check_keys(settings, list(_RULE_KEYS))
    with blaming(place):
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
        why=_text(settings, "why"),
    )
    if listed := settings.get("choose") or settings.get("avoid"):
        with blaming(listed.place):
            return replace(rule, names=_names(listed.value, listed.key), names_place=listed.place)
    return rule


def _expression(settings: Mapping[str, Setting], key: str) -> Expression | None:
    if key not in settings:
        return None
    value, place = settings[key].value, settings[key].place
    with blaming(place):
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
