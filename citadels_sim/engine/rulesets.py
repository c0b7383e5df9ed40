"""A full set of rules, read from a preset, a file, a mapping or `BASE:key=value`."""

import os
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from citadels_sim.engine.game import Cards, Game, Vocabularies
from citadels_sim.engine.settings.cards import Card, ConflictError
from citadels_sim.engine.settings.options import Value
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import Document, Place, Setting, settings_of, split_spec
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.file_snapshot import on_disk
from citadels_sim.inputs.files import input_path, looks_like_a_file
from citadels_sim.inputs.names import find, look_up, normal, spelling
from citadels_sim.jit.digests import digest
from citadels_sim.jit.records import duplicate

RulesSpec = str | os.PathLike[str] | Mapping[str, Any]
MAX_EXTENDS = 20
_FLAG = Place("--rules")


@dataclass(frozen=True, repr=False)
class Ruleset:
    game: Game
    label: str
    options: Mapping[str, Value]
    cards: Cards
    # This holds the place where each option, card file and card was last set, with the latest last.
    places: Mapping[str, object] = field(default_factory=dict, compare=False)
    seats: int = field(default=0, compare=False)  # the number of players, or 0 until it is known
    card_paths: Mapping[str, str] = field(default_factory=dict, compare=False)  # of the user's own card files
    # This applies to any card file that is read from now on.
    has_powers_by_name: bool = field(default=False, compare=False)
    lowest_score_wins: bool | None = field(default=None, compare=False)  # None if the game does not say

    def __repr__(self) -> str:
        return f"<rules {self.label} for {self.game.name}>"

    @cached_property
    def vocabularies(self) -> Vocabularies:
        seats, in_play = Vocabulary.of_seats(max(self.game.player_counts)), self.game.vocabularies_in_play
        with self._error_context():
            varying = in_play(self._encoded(self.seats), self.cards) if in_play else {}
        return {"seat": seats, **self.game.vocabularies(self.cards), **varying}

    @cached_property
    def names_digest(self) -> str:
        """A digest that two rulesets share if they have the same names for everything."""
        return digest(self.game.name, self.vocabularies)

    def at_table(self, seats: int) -> "Ruleset":
        """Return the rules with the vocabularies and the score direction that hold for this many players."""
        is_affected = self.game.vocabularies_in_play or self.lowest_score_wins is None
        return replace(self, seats=seats) if is_affected and seats != self.seats else self

    def _encoded(self, seats: int) -> Any:
        rules = self.game.rules.new()
        rules.seats = seats
        for name, option in self.game.options.items():
            setattr(rules, name, option.encode(self.options[name]))
        return rules

    def record(self, seats: int) -> Any:
        """Return a copy of the rules as kernels read them. They are cached, since a tournament asks for hundreds."""
        if seats not in self._records:
            self._records[seats] = self._prepared(seats)
        return duplicate(self._records[seats])

    @cached_property
    def _records(self) -> dict[int, Any]:
        return {}

    def _prepared(self, seats: int) -> Any:
        self._check_cards()
        rules = self._encoded(seats)
        with self._error_context():
            self.game.prepare(rules, self.cards)
        return rules

    def in_play(self, file: str) -> list[Card]:
        """Return the cards of one list, less those with no copies and those that the options leave out."""
        intervention = self.game.intervention
        words = (
            self.vocabularies[intervention.kind].words if intervention and intervention.file == file else {}
        )
        return [card for card in self.cards[file] if card.get("copies", 1) and words.get(card["name"], 1)]

    def described(self) -> dict[str, Any]:
        return {**self.options, **{name: list(map(dict, cards)) for name, cards in self.cards.items()}}

    def placed(self, where: object, *settings: str | Card) -> "Ruleset":
        keys = list(map(_key, settings))
        earlier = {key: place for key, place in self.places.items() if key not in keys}
        return replace(self, places=earlier | dict.fromkeys(keys, where))

    def _check_cards(self) -> None:
        for name, file in self.game.card_files.items():
            for card in self.cards[name]:
                with self._error_context(card):
                    file.check_card(card)
            with self._error_context(name):
                file.check_list(self.cards[name])

    @contextmanager
    def _error_context(self, *settings: str | Card) -> Iterator[None]:
        """Give an error the place of the setting at fault. Of several settings, blame the one that was set last."""
        try:
            yield
        except InputError as error:
            keys = list(map(_key, error.settings if isinstance(error, ConflictError) else settings))
            where = next((str(self.places[key]) for key in reversed(list(self.places)) if key in keys), None)
            raise InputError(error.problem, error.where or where) from None


def _key(setting: str | Card) -> str:
    return setting if isinstance(setting, str) else f"card {setting['name']}"


def read_rules(
    game: Game,
    spec: RulesSpec | None,
    cards: str | os.PathLike[str] | None = None,
    powers_by_name: bool = False,
) -> Ruleset:
    """Read a set of rules. `cards` replaces the game's own card list, before the rules change anything."""
    defaults = Ruleset(
        game,
        label="",
        options={name: option.default for name, option in game.options.items()},
        cards={name: file.read(file.built_in) for name, file in game.card_files.items()},
        has_powers_by_name=powers_by_name,
        lowest_score_wins=game.lowest_score_wins,
    )
    if cards is not None:
        with error_context("--cards"):
            if len(game.card_files) != 1:
                ways = " or ".join(f"--rules BASE:{name}=FILE" for name in game.card_files)
                raise InputError(f"use {ways}." if ways else f"{game.title} has no cards.")
            defaults = _with_card_file(defaults, next(iter(game.card_files)), cards, Path())
    with error_context(_FLAG):
        return _read(defaults, next(iter(game.presets)) if spec is None else spec, _FLAG, Path(), ())


def with_setting(ruleset: Ruleset, key: str, value: object) -> tuple[Ruleset, Any]:
    """Change one option, card file or card's column. Return the new rules and the parsed value."""
    changed = _with(ruleset, Setting(key, value, Place("--vary")), Path())
    card, dot, column = key.rpartition(".")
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
        ruleset = _read_document(defaults, Document.read(path), path.stem, descend(trail, path))
    elif "=" in base:
        raise InputError(f'name a preset before the changes, as in "{next(iter(game.presets))}:{spec}".')
    else:
        name = spelling(base, game.presets, "preset", f"See `citadels-sim rules {game.argument}`.")
        ruleset = _changed(replace(defaults, label=name), game.presets[name].settings, place, folder)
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
    return sorted(settings, key=lambda setting: normal(setting.key) not in game.card_files)


def _changed(ruleset: Ruleset, changes: Mapping[str, Any], place: Place, folder: Path) -> Ruleset:
    for setting in _card_files_first(ruleset.game, list(settings_of(changes, Place("")).values())):
        ruleset = _with(ruleset, replace(setting, place=place), folder)
    return ruleset


def _with(ruleset: Ruleset, setting: Setting, folder: Path) -> Ruleset:
    game = ruleset.game
    if isinstance(setting.value, Mapping):  # TOML reads `university.cost = 5` as a table
        file, name = _find_card(ruleset, setting.key)
        for inner in settings_of(setting.value, setting.place).values():
            with error_context(inner.place):
                ruleset = _with_card_edit(ruleset, file, name, inner)
        return ruleset
    card, dot, column = setting.key.rpartition(".")
    if dot:
        return _with_card_edit(ruleset, *_find_card(ruleset, card), replace(setting, key=column))
    name = spelling(
        setting.key, [*game.options, *game.card_files], "option", f"See `citadels-sim rules {game.argument}`."
    )
    if name in game.card_files:
        return _with_card_file(ruleset, name, setting.value, folder)
    options = {**ruleset.options, name: game.options[name].parse(setting.value, name)}
    return replace(ruleset, options=options).placed(setting.place, name)


def _with_card_file(ruleset: Ruleset, name: str, path: object, folder: Path) -> Ruleset:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{name} must be the name of a file, not {values.shown(path)}.")
    path = input_path(path, folder)
    cards = ruleset.game.card_files[name].read_placed(path, ruleset.has_powers_by_name)
    rows = {_key(card): where for where, card in cards.items()}
    earlier = {key: place for key, place in ruleset.places.items() if key not in rows}
    ruleset = replace(ruleset, cards={**ruleset.cards, name: tuple(cards.values())}, places=earlier | rows)
    return replace(ruleset, card_paths={**ruleset.card_paths, name: path.as_posix()}).placed(path, name)


def _find_card(ruleset: Ruleset, name: str) -> tuple[str, str]:
    """Return a card's file and its proper name."""
    cards = [(file, card) for file, listed in ruleset.cards.items() for card in listed]
    known = {card["name"]: (file, card["name"]) for file, card in cards}
    for file, card in cards:
        for alias in filter(None, str(card.get("aliases") or "").split("+")):
            known.setdefault(alias, (file, card["name"]))
    return look_up(name, known, "card")


def _with_card_edit(ruleset: Ruleset, file: str, name: str, edit: Setting) -> Ruleset:
    card = next(card for card in ruleset.cards[file] if card["name"] == name)
    columns = ruleset.game.card_files[file].columns_with(card)
    column = spelling(edit.key, columns, "column")
    edited = {**card, column: columns[column].parse(edit.value, f"{name}.{column}")}
    cards = tuple(edited if each is card else each for each in ruleset.cards[file])
    return replace(ruleset, cards={**ruleset.cards, file: cards}).placed(edit.place, edited, file)
