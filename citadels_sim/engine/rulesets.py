"""A full set of rules, read from a preset, a file, a mapping or `BASE:key=value`."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from citadels_sim.engine.game import Cards, Game, Vocabularies
from citadels_sim.engine.options import Value
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place, Setting, settings_of, split_spec
from citadels_sim.inputs.errors import InputError, blaming
from citadels_sim.inputs.files import looks_like_a_file, user_path
from citadels_sim.inputs.names import find, normal, spelling

RulesSpec = str | os.PathLike[str] | Mapping[str, Any]
MAX_EXTENDS = 20


@dataclass(frozen=True)
class Ruleset:
    game: Game
    label: str
    options: Mapping[str, Value]
    cards: Cards

    @cached_property
    def vocabularies(self) -> Vocabularies:
        seats = Vocabulary.of_seats(max(self.game.player_counts))
        return {"seat": seats, **self.game.vocabularies(self.cards)}

    def record(self, seats: int) -> Any:
        """The rules as kernels read them."""
        rules = self.game.rules.new()
        rules.seats = seats
        for name, option in self.game.options.items():
            setattr(rules, name, option.encode(self.options[name]))
        self.game.prepare(rules, self.cards)
        return rules

    def described(self) -> dict[str, Any]:
        return {**self.options, **{name: list(map(dict, cards)) for name, cards in self.cards.items()}}


def read_rules(game: Game, spec: RulesSpec | None, cards: str | os.PathLike[str] | None = None) -> Ruleset:
    """`cards` takes the place of the game's own card list, before the rules change anything."""
    defaults = Ruleset(
        game,
        label="",
        options={name: option.default for name, option in game.options.items()},
        cards={name: file.read(file.built_in) for name, file in game.card_files.items()},
    )
    if cards is not None:
        with blaming("--cards"):
            if len(game.card_files) != 1:
                ways = " or ".join(f"--rules BASE:{name}=FILE" for name in game.card_files)
                raise InputError(f"use {ways}." if ways else f"{game.title} has no cards.")
            defaults = _with_card_file(defaults, next(iter(game.card_files)), cards, Path())
    with blaming("--rules"):
        return _read(defaults, next(iter(game.presets)) if spec is None else spec, Path(), ())


def with_setting(ruleset: Ruleset, key: str, value: object) -> tuple[Ruleset, Any]:
    """The rules with one option, card file or card's column changed, and the value as it was understood."""
    changed, (card, dot, column) = _with(ruleset, key, value, Path()), key.rpartition(".")
    if dot:
        edited = next(
            each for cards in changed.cards.values() for each in cards if find(card, [each["name"]])
        )
        return changed, edited[spelling(column, edited, "column")]
    return changed, changed.options.get(find(key, changed.options) or "", str(value))


def check_game(game: Game, setting: Setting | None) -> None:
    """Refuse a file that says it is for another game."""
    if setting and not find(setting.value, [game.name, *game.aliases]):
        raise InputError(f'this is for the game "{setting.value}", not "{game.name}".', str(setting.place))


def descend(trail: tuple[Path, ...], path: Path) -> tuple[Path, ...]:
    """Add a file to those that extend one another."""
    if path.resolve() in trail:
        names = [each.name for each in (*trail[trail.index(path.resolve()) :], path)]
        raise InputError(f"{path.name} extends itself: {' → '.join(names)}.")
    if len(trail) == MAX_EXTENDS:
        raise InputError(f"more than {MAX_EXTENDS} files extend one another.")
    return (*trail, path.resolve())


def _read(defaults: Ruleset, spec: object, folder: Path, trail: tuple[Path, ...]) -> Ruleset:
    if isinstance(spec, Mapping):
        return _read_document(defaults, Document(spec, Place("--rules")), "custom", trail)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"rules are a preset's name, a file or a mapping, not {values.shown(spec)}.")
    base, changes = split_spec(spec) if isinstance(spec, str) else (os.fspath(spec), {})
    game = defaults.game
    if looks_like_a_file(base):
        path = folder / user_path(base)
        ruleset = _read_document(defaults, Document.read(path), path.stem, descend(trail, path))
    elif "=" in base:
        raise InputError(f'name a preset before the changes, as in "{next(iter(game.presets))}:{spec}".')
    else:
        name = spelling(base, game.presets, "preset", f"See `citadels-sim rules {game.name}`.")
        ruleset = _changed(replace(defaults, label=name), game.presets[name].settings, folder)
    label = ":".join([ruleset.label, *(f"{key}={value}" for key, value in changes.items())])
    return _changed(replace(ruleset, label=label), changes, folder)


def _read_document(defaults: Ruleset, document: Document, label: str, trail: tuple[Path, ...]) -> Ruleset:
    settings = document.settings()
    check_game(defaults.game, settings.pop("game", None))
    if name := settings.pop("name", None):
        with blaming(name.place):
            label = values.text(name.value, "name")
    extends = settings.pop("extends", Setting("extends", next(iter(defaults.game.presets)), document.place))
    with blaming(extends.place):
        ruleset = replace(_read(defaults, extends.value, document.folder, trail), label=label)
    for setting in _card_files_first(defaults.game, list(settings.values())):
        with blaming(setting.place):
            if isinstance(setting.value, Mapping):  # TOML reads `university.cost = 5` as a table
                for inner in settings_of(setting.value, setting.place).values():
                    with blaming(inner.place):
                        ruleset = _with_card_edit(ruleset, setting.key, inner.key, inner.value)
            else:
                ruleset = _with(ruleset, setting.key, setting.value, document.folder)
    return ruleset


def _card_files_first(game: Game, settings: list[Setting]) -> list[Setting]:
    return sorted(settings, key=lambda setting: normal(setting.key) not in game.card_files)


def _changed(ruleset: Ruleset, changes: Mapping[str, Any], folder: Path) -> Ruleset:
    for setting in _card_files_first(ruleset.game, list(settings_of(changes, Place("")).values())):
        ruleset = _with(ruleset, setting.key, setting.value, folder)
    return ruleset


def _with(ruleset: Ruleset, key: str, value: object, folder: Path) -> Ruleset:
    game = ruleset.game
    card, dot, column = key.rpartition(".")
    if dot:
        return _with_card_edit(ruleset, card, column, value)
    name = spelling(
        key, [*game.options, *game.card_files], "option", f"See `citadels-sim rules {game.name}`."
    )
    if name in game.card_files:
        return _with_card_file(ruleset, name, value, folder)
    return replace(ruleset, options={**ruleset.options, name: game.options[name].parse(value, name)})


def _with_card_file(ruleset: Ruleset, name: str, path: object, folder: Path) -> Ruleset:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{name} must be the name of a file, not {values.shown(path)}.")
    cards = ruleset.game.card_files[name].read(folder / user_path(path))
    return replace(ruleset, cards={**ruleset.cards, name: cards})


def _with_card_edit(ruleset: Ruleset, card_name: str, column_name: str, value: object) -> Ruleset:
    files = {card["name"]: file for file, cards in ruleset.cards.items() for card in cards}
    name = spelling(card_name, files, "card")
    columns = ruleset.game.card_files[files[name]].columns_with(ruleset.cards[files[name]][0])
    column = spelling(column_name, columns, "column")
    change = {column: columns[column].parse(value, f"{name}.{column}")}
    cards = tuple({**card, **change} if card["name"] == name else card for card in ruleset.cards[files[name]])
    return replace(ruleset, cards={**ruleset.cards, files[name]: cards})
