"""The reading of rules from a preset, a file, a mapping or `BASE:key=value`."""

import difflib
import os
import re
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from citadels_sim.engine.effects.reading import number_in, with_number
from citadels_sim.engine.game import Game
from citadels_sim.engine.rulesets import ADDED, Edit, Ruleset, setting_key
from citadels_sim.engine.settings.card_source import CardSource
from citadels_sim.engine.settings.cards import EFFECT, Card
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place, Setting, settings_of, split_spec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.file_snapshot import on_disk
from citadels_sim.inputs.files import input_path, looks_like_a_file
from citadels_sim.inputs.names import find, look_up, narrow, normal, spelling
from citadels_sim.inputs.notices import doubt

RulesSpec = str | os.PathLike[str] | Mapping[str, Any]
MAX_EXTENDS = 20
_FLAG = Place("--rules")
_EFFECT_KEY = re.compile(rf"(.+)\.{EFFECT}(?:\.(\d+))?", re.IGNORECASE)  # may end in a number's place


def read_rules(
    game: Game,
    spec: RulesSpec | None,
    cards: CardSource | None = None,
    place: Place = _FLAG,
    folder: Path = Path(),
) -> Ruleset:
    """Read a set of rules. `cards` replaces the game's own card list, before the rules change anything."""
    cards = cards or CardSource()
    _given_columns(game, cards)
    defaults = Ruleset(
        game,
        label="",
        options={name: option.default for name, option in game.options.items()},
        cards={name: file.read(file.built_in) for name, file in game.card_files.items()},
        card_source=cards,
        lowest_score_wins=game.lowest_score_wins,
        whole_wins=False if game.folder else game.whole_wins,
    )
    if cards.file is not None:
        with error_context("--cards"):
            if len(game.card_files) != 1:
                ways = " or ".join(f"--rules BASE:{name}=FILE" for name in game.card_files)
                raise InputError(f"use {ways}." if ways else f"{game.title} has no cards.")
            defaults = _with_card_file(defaults, next(iter(game.card_files)), cards.file, Path())
    with error_context(place):
        return _read(defaults, next(iter(game.presets)) if spec is None else spec, place, folder, ())


def with_setting(ruleset: Ruleset, key: str, value: object) -> tuple[Ruleset, Any]:
    """Change one option, card file or card's column. Return the new rules and the parsed value."""
    changed = _with(ruleset, Setting(key, value, Place("--vary")), Path())
    is_file = find(key, ruleset.game.card_files)
    return changed, str(value) if is_file else value_of(changed, key)


def value_of(ruleset: Ruleset, key: str) -> Any:
    """Return what an option, a card's column, an effect or a number in an effect is set to. The key must be valid."""
    if ruleset.game.effects and (found := _EFFECT_KEY.fullmatch(narrow(key))):
        text = _effect_of(ruleset, _holder(ruleset, found[1]))
        return number_in(text, found[2]) if found[2] else text
    name, dot, column = key.rpartition(".")
    if dot:
        card = _card(ruleset, *_find_card(ruleset, name))
        return card.get(find(column, card) or "")
    return ruleset.options.get(find(key, ruleset.options) or "")


def check_game(game: Game, setting: Setting | None) -> None:
    """Refuse a file that says it is for another game."""
    if setting and not find(setting.value, [game.name, *game.aliases]):
        raise InputError(f'this is for the game "{setting.value}", not "{game.name}".', str(setting.place))


def descend(trail: tuple[Path, ...], path: Path) -> tuple[Path, ...]:
    """Add a file to the trail of files that extend one another, and refuse a cycle or too long a trail."""
    if (resolved := on_disk(path).resolve()) in trail:
        names = [each.name for each in (*trail[trail.index(resolved) :], path)]
        raise InputError(f"{path.name} extends itself: {' → '.join(names)}.")
    if len(trail) == MAX_EXTENDS:
        raise InputError(f"more than {MAX_EXTENDS} files extend one another.")
    return (*trail, resolved)


def _read(defaults: Ruleset, spec: object, place: Place, folder: Path, trail: tuple[Path, ...]) -> Ruleset:
    if isinstance(spec, Mapping):
        return _read_document(defaults, Document(spec, place, folder), "custom", trail)
    if not isinstance(spec, str | os.PathLike):
        raise InputError(f"rules are a preset's name, a file or a mapping, not {values.shown(spec)}.")
    base, changes = split_spec(spec, folder) if isinstance(spec, str) else (os.fspath(spec), {})
    game = defaults.game
    if looks_like_a_file(base):
        path = input_path(base, folder)
        if not (document := Document.read(path)).content:
            doubt(
                path,
                "this file sets nothing.",
                f"`citadels-sim new rules {game.argument} FILE` writes one to start from.",
            )
        ruleset = _read_document(defaults, document, path.stem, descend(trail, path))
    elif "=" in base:
        raise InputError(f'name a preset before the changes, as in "{next(iter(game.presets))}:{spec}".')
    else:
        name = spelling(base, game.presets, "preset", f"See `citadels-sim rules {game.argument}`.")
        ruleset = _changed(replace(defaults, label=name), game.presets[name].settings, place, folder)
        ruleset = replace(ruleset, edits={})
    label = ":".join([ruleset.label, *(f"{key}={value}" for key, value in changes.items())])
    return _changed(replace(ruleset, label=label), changes, place, folder)


def _read_document(defaults: Ruleset, document: Document, label: str, trail: tuple[Path, ...]) -> Ruleset:
    settings = document.settings()
    check_game(defaults.game, settings.pop("game", None))
    if name := settings.pop("name", None):
        with error_context(name.place):
            label = values.text(name.value, "name")
    extends = settings.pop("extends", Setting("extends", next(iter(defaults.game.presets)), document.place))
    with error_context(extends.place):
        ruleset = replace(_read(defaults, extends.value, extends.place, document.folder, trail), label=label)
    for setting in _card_files_first(defaults.game, list(settings.values())):
        with error_context(setting.place):
            ruleset = _with(ruleset, setting, document.folder)
    return ruleset


def _card_files_first(game: Game, settings: list[Setting]) -> list[Setting]:
    return sorted(
        settings, key=lambda each: (normal(each.key) not in game.card_files, normal(each.key) != ADDED)
    )


def _changed(ruleset: Ruleset, changes: Mapping[str, Any], place: Place, folder: Path) -> Ruleset:
    for setting in _card_files_first(ruleset.game, list(settings_of(changes, Place("")).values())):
        ruleset = _with(ruleset, replace(setting, place=place), folder)
    return ruleset


def _with(ruleset: Ruleset, setting: Setting, folder: Path) -> Ruleset:
    game = ruleset.game
    if normal(setting.key) == ADDED and ADDED not in game.options:
        if len(game.card_files) != 1:
            raise InputError(f"`{ADDED}` is for a game with one card list, which {game.title} is not.")
        return _with_more_cards(ruleset, next(iter(game.card_files)), setting, folder)
    if isinstance(setting.value, Mapping):  # TOML reads `university.cost = 5` as a table
        if not setting.value:  # nothing below would check the name
            _find_card(ruleset, setting.key)
        for inner in settings_of(setting.value, setting.place).values():
            with error_context(inner.place):
                ruleset = _with(ruleset, replace(inner, key=f"{setting.key}.{inner.key}"), folder)
        return ruleset
    if game.effects and (found := _EFFECT_KEY.fullmatch(narrow(setting.key))):
        return _with_effect(ruleset, found[1], found[2], setting)
    card, dot, column = setting.key.rpartition(".")
    if dot:
        return _with_card_edit(ruleset, *_find_card(ruleset, card), replace(setting, key=column))
    name = spelling(
        setting.key, [*game.options, *game.card_files], "option", f"See `citadels-sim rules {game.argument}`."
    )
    if name in game.card_files and isinstance(setting.value, list) and setting.value:
        return _with_more_cards(_emptied(ruleset, name), name, setting, folder)
    if name in game.card_files:
        return _with_card_file(ruleset, name, setting.value, folder)
    options = {**ruleset.options, name: game.options[name].parse(setting.value, name)}
    return replace(ruleset.about_to(Edit(name), setting.place), options=options).placed(setting.place, name)


def _given_columns(game: Game, source: CardSource) -> tuple[tuple[str, str], ...]:
    if source.columns is not None and not game.card_files:
        raise InputError(f"{game.title} has no cards.", "--columns")
    return source.pairs(["name", *(name for file in game.card_files.values() for name in file.columns)])


def _cards_in(ruleset: Ruleset, name: str, path: Path) -> dict[str, Card]:
    game, source = ruleset.game, ruleset.card_source
    return game.card_files[name].read_placed(path, source.powers_by_name, _given_columns(game, source))


def _emptied(ruleset: Ruleset, name: str) -> Ruleset:
    edits = {edit: each for edit, each in ruleset.edits.items() if edit.file != name}
    return replace(ruleset, cards={**ruleset.cards, name: ()}, edits=edits)


def _with_card_file(ruleset: Ruleset, name: str, path: object, folder: Path) -> Ruleset:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{name} must be the name of a file, not {values.shown(path)}.")
    path = input_path(path, folder)
    cards = _cards_in(ruleset, name, path)
    rows = {setting_key(card): where for where, card in cards.items()}
    earlier = {key: place for key, place in ruleset.places.items() if key not in rows}
    ruleset = replace(
        _emptied(ruleset, name), cards={**ruleset.cards, name: tuple(cards.values())}, places=earlier | rows
    )
    return replace(ruleset, card_paths={**ruleset.card_paths, name: path.as_posix()}).placed(path, name)


def _with_more_cards(ruleset: Ruleset, name: str, setting: Setting, folder: Path) -> Ruleset:
    """Add the cards of a file, of a table or of a list of tables."""
    file = ruleset.game.card_files[name]
    cards: dict[object, Card] = {}
    if isinstance(setting.value, str | os.PathLike):
        cards |= _cards_in(ruleset, name, input_path(setting.value, folder)).items()
    else:
        is_list = isinstance(setting.value, list | tuple)
        for number, table in enumerate(setting.value if is_list else [setting.value]):
            with error_context(place := setting.place / number if is_list else setting.place):
                cards[place] = file.new_card(
                    {each.key: each.value for each in settings_of(table, place).values()}
                )
    for where, card in cards.items():
        if find(card["name"], (each["name"] for each in ruleset.cards[name])):
            problem = (
                f'there is a card called "{card["name"]}" already. To change it, write NAME.COLUMN=VALUE.'
            )
            raise InputError(problem, str(where))
        ruleset = ruleset.about_to(Edit(card["name"], name, ADDED), setting.place)
        ruleset = replace(ruleset, cards={**ruleset.cards, name: (*ruleset.cards[name], card)}).placed(
            where, card, name
        )
    return ruleset


def _with_effect(ruleset: Ruleset, name: str, place: str | None, setting: Setting) -> Ruleset:
    """Set the effect of a card or a character, or one number in it."""
    file, name = holder = _holder(ruleset, name)
    old = _effect_of(ruleset, holder)
    text = with_number(old, place, setting.value) if place else values.text(setting.value, setting.key)
    if file:
        return _with_card_edit(ruleset, file, name, Setting(EFFECT, text, setting.place))
    key = f"{name}.{EFFECT}"
    return replace(ruleset, options={**ruleset.options, key: text}).placed(setting.place, key)


def _holder(ruleset: Ruleset, name: str) -> tuple[str, str]:
    """Return the file, if any, and the proper name of whatever may have an effect. A card comes first."""
    assert ruleset.game.effects
    others = {
        key: ("", each) for holders in ruleset.game.effects.kinds for key, each in holders.names.items()
    }
    cards = _card_names(ruleset)
    return look_up(name, {**cards, **{key: each for key, each in others.items() if key not in cards}}, "name")


def _effect_of(ruleset: Ruleset, holder: tuple[str, str]) -> str:
    file, name = holder
    return str(
        (_card(ruleset, file, name).get(EFFECT) if file else ruleset.options.get(f"{name}.{EFFECT}")) or ""
    )


def _card(ruleset: Ruleset, file: str, name: str) -> Card:
    return next(card for card in ruleset.cards[file] if card["name"] == name)


def _find_card(ruleset: Ruleset, name: str) -> tuple[str, str]:
    can_add = len(ruleset.game.card_files) == 1 and not difflib.get_close_matches(name, _card_names(ruleset))
    return look_up(name, _card_names(ruleset), "card", f"To add a card, use `{ADDED}`." * can_add)


def _card_names(ruleset: Ruleset) -> dict[str, tuple[str, str]]:
    """Return the file and the proper name of each card, by each of its names."""
    cards = [(file, card) for file, listed in ruleset.cards.items() for card in listed]
    known = {card["name"]: (file, card["name"]) for file, card in cards}
    for file, card in cards:
        for alias in filter(None, str(card.get("aliases") or "").split("+")):
            known.setdefault(alias, (file, card["name"]))
    return known


def _with_card_edit(ruleset: Ruleset, file: str, name: str, edit: Setting) -> Ruleset:
    card = _card(ruleset, file, name)
    columns = ruleset.game.card_files[file].columns_with(card)
    column = spelling(edit.key, columns, "column")
    cell, value = Edit(name, file, column), columns[column].parse(edit.value, f"{name}.{column}")
    return ruleset.about_to(cell, edit.place).with_cell(cell, value).placed(edit.place, card, file)
