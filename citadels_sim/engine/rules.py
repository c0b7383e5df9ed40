"""A full set of rules, with every option and card: what follows from it, and how it is read and written."""

import difflib
import os
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from pathlib import Path
from typing import Any

from citadels_sim.engine.card_columns import EFFECT
from citadels_sim.engine.cards import Card, CardFile, CardSource, ConflictError
from citadels_sim.engine.effects import number_in, with_number
from citadels_sim.engine.effects_in_play import EffectsInPlay, new_holders
from citadels_sim.engine.game import Cards, Game, Vocabularies
from citadels_sim.engine.options import Text
from citadels_sim.engine.play import MAX_STEPS
from citadels_sim.engine.random_games import ample_steps, teammates_under
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs import values
from citadels_sim.inputs.documents import (
    Document,
    Place,
    Setting,
    settings_of,
    split_spec,
    toml_entry,
    toml_key,
    toml_value,
)
from citadels_sim.inputs.errors import InputError, error_context, printable
from citadels_sim.inputs.files import input_path, looks_like_a_file
from citadels_sim.inputs.names import find, look_up, narrow, normal, spelling
from citadels_sim.inputs.snapshot import doubt, on_disk
from citadels_sim.jit.bits import Mask, below, count
from citadels_sim.jit.digests import digest
from citadels_sim.jit.records import duplicate

RulesSpec = str | os.PathLike[str] | Mapping[str, Any]
MAX_EXTENDS = 20
ADDED = "add"  # the key that adds cards, which also stands for the column in an `Edit` that adds one

_FLAG = Place("--rules")
_EFFECT_KEY = re.compile(rf"(.+)\.{EFFECT}(?:\.(\d+))?", re.IGNORECASE)  # may end in a number's place


@dataclass(frozen=True)
class Edit:
    """An option, or one cell of a card, that the user has set."""

    name: str
    file: str = ""
    column: str = ""


@dataclass(frozen=True, repr=False)
class Ruleset:
    game: Game
    label: str
    options: Mapping[str, Any]  # the declared ones, and any effects of characters and new characters
    cards: Cards
    # This holds the place where each option, card file and card was last set, with the latest last.
    places: Mapping[str, object] = field(default_factory=dict, compare=False)
    # This holds what each setting was before the user first changed it, and the place of the last change.
    edits: Mapping[Edit, tuple[Any, object]] = field(default_factory=dict, compare=False)
    seats: int = field(default=0, compare=False)  # the number of players, or 0 until it is known
    card_paths: Mapping[str, str] = field(default_factory=dict, compare=False)  # of the user's own card files
    # This applies to any card file that is read from now on.
    card_source: CardSource = field(default=CardSource(), compare=False)
    lowest_score_wins: bool | None = field(default=None, compare=False)  # None if the game does not say
    whole_wins: bool | None = field(default=False, compare=False)  # likewise
    most_steps: int = field(default=MAX_STEPS, compare=False)  # a game that takes more is unfinished

    def __getstate__(self) -> dict[str, Any]:
        """Leave out what is cached, since compiled effects cannot travel."""
        return {each.name: getattr(self, each.name) for each in fields(self)}

    def __repr__(self) -> str:
        return f"<rules {self.label} for {self.game.name}>"

    @cached_property
    def vocabularies(self) -> Vocabularies:
        plain, effects = self._plain_vocabularies, self.effects
        with self._error_context():
            return {
                **plain,
                **effects.vocabularies(),
                **self.game.vocabularies_of_effects(plain, effects.held),
            }

    @cached_property
    def effects(self) -> EffectsInPlay:
        return EffectsInPlay(
            self.game, self.options, self._lists, self._plain_vocabularies, self._error_context
        )

    @property
    def _lists(self) -> Cards:
        return {**self.cards, **new_holders(self.game, self.options)}

    @cached_property
    def _plain_vocabularies(self) -> Vocabularies:
        seats, in_play = Vocabulary.of_seats(max(self.game.player_counts)), self.game.vocabularies_in_play
        with self._error_context():
            varying = in_play(self._encoded(self.seats), self._lists) if in_play else {}
        return {"seat": seats, **self.game.vocabularies(self.cards), **varying}

    @cached_property
    def names_digest(self) -> str:
        """A digest that two rulesets share if they have the same names for everything."""
        return digest(self.game.name, self.vocabularies)

    @cached_property
    def content_digest(self) -> str:
        return digest(self.described())

    @cached_property
    def patience(self) -> int:
        """The steps after which a game between networks is given up. One who is losing may learn to stall for ever."""
        if self.game.is_built_in or self.sides(self.seats) == 1:
            return self.most_steps
        return min(self.most_steps, ample_steps(self.game, self.playable(self.seats)))

    @cached_property
    def unasked(self) -> frozenset[int]:
        """The decisions that cannot arise."""
        find = self.game.unasked
        return self.effects.unasked.union(find(self.record(self.seats)) if find and self.seats else ())

    def at_table(self, seats: int) -> "Ruleset":
        """Return the rules with the vocabularies and the score direction that hold for this many players."""
        return self if seats == self.seats else replace(self, seats=seats)

    def _encoded(self, seats: int) -> Any:
        rules: Any = self.game.rules.new()
        rules.seats = seats
        for name, option in self.game.options.items():
            setattr(rules, name, option.encode(self.options[name]))
        for name, file in self.game.card_files.items():
            if file.record:
                with self._error_context(name):
                    file.fill(rules[name], self.cards[name])
        return rules

    def record(self, seats: int) -> Any:
        """Return a copy of the rules as kernels read them. They are cached, since a tournament asks for hundreds."""
        if seats not in self._records:
            self._records[seats] = self._prepared(seats)
        return duplicate(self._records[seats])

    def playable(self, seats: int) -> Any:
        """Return the record with any effects compiled. It is good for as long as this object is kept."""
        self.effects.link(rules := self.record(seats))
        return rules

    def actions_at(self, table: Any, secret: Any, rules: Any) -> Vocabulary:
        """Return the names of the actions of the decision that is being asked."""
        return self.game.actions_at(table, secret, rules, self.vocabularies)

    @cached_property
    def _records(self) -> dict[int, Any]:
        return {}

    def _prepared(self, seats: int) -> Any:
        self._check_cards()
        rules = self._encoded(seats)
        self.effects.mark(rules)
        with self._error_context():
            self.game.prepare(rules, self._lists)
        rules._teammates = self.game.teammates(rules) if self.game.teammates else self.teammates(seats)
        return rules

    def teammates(self, seats: int) -> Mask:
        """Return the seats whose wins take nothing from the other winners'. Effects are taken not to change teams."""
        if self.game.teammates:
            return int(self.record(seats)._teammates)
        if self.whole_wins is not None or seats == 1:
            return below(seats) if self.whole_wins and seats > 1 else 0
        usual = replace(self, options={name: each.default for name, each in self.game.options.items()})
        return teammates_under(self.game, *(each._without_effects(seats) for each in (self, usual)))

    def sides(self, seats: int) -> int:
        """Return how many play against each other: 1 if all cooperate, and 0 if the teams change between games."""
        return seats - count(self.teammates(seats))

    def _without_effects(self, seats: int) -> bytes:
        self.game.prepare(rules := self._encoded(seats), self._lists)
        return bytes(rules.tobytes())

    def in_play(self, file: str) -> list[Card]:
        """Return the cards of one list, less those with no copies and those that the options leave out."""
        intervention = self.game.intervention
        words = (
            self.vocabularies[intervention.kind].words if intervention and intervention.file == file else {}
        )
        return [card for card in self.cards[file] if card.get("copies", 1) and words.get(card["name"], 1)]

    def is_new(self, file: str, card: Card) -> bool:
        """Return whether the game's own list has no card of this name."""
        return not find(card["name"], self._usual_names[file])

    @cached_property
    def _usual_names(self) -> dict[str, list[str]]:
        return {
            name: [each["name"] for each in file.usual_cards()] for name, file in self.game.card_files.items()
        }

    def in_words(self) -> dict[str, str]:
        """Say what each card or character with a power or an effect does, by its name."""
        told = {}
        for file, cards in self.cards.items():
            powers = self.game.card_files[file].powers
            for card in cards if powers else ():
                sentences = (powers.get(each, "") for each in card["power"].split("+"))
                told[card["name"]] = " ".join(sentences).format_map({**self.options, **card})
        for held in self.effects.held:
            told[held.name] = f"{told.get(held.name, '')} {held.words}"
        return {name: text.strip() for name, text in told.items() if text.strip()}

    def described(self) -> dict[str, Any]:
        return {**self.options, **{name: list(map(dict, cards)) for name, cards in self.cards.items()}}

    def placed(self, where: object, *settings: str | Card) -> "Ruleset":
        keys = list(map(setting_key, settings))
        earlier = {key: place for key, place in self.places.items() if key not in keys}
        return replace(self, places=earlier | dict.fromkeys(keys, where))

    def value_at(self, edit: Edit) -> Any:
        if not edit.file:
            return self.options[edit.name]
        card = next((each for each in self.cards[edit.file] if each["name"] == edit.name), {})
        return bool(card) if edit.column == ADDED else card.get(edit.column)

    def with_cell(self, edit: Edit, value: object) -> "Ruleset":
        listed = self.cards[edit.file]
        cards = tuple({**each, edit.column: value} if each["name"] == edit.name else each for each in listed)
        return replace(self, cards={**self.cards, edit.file: cards})

    def about_to(self, edit: Edit, where: object) -> "Ruleset":
        """Note a change before it is made."""
        before = self.edits[edit][0] if edit in self.edits else self.value_at(edit)
        return replace(self, edits={**self.edits, edit: (before, where)})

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
            keys = list(map(setting_key, error.settings if isinstance(error, ConflictError) else settings))
            where = next((str(self.places[key]) for key in reversed(list(self.places)) if key in keys), None)
            raise InputError(error.problem, error.where or where) from None


def setting_key(setting: str | Card) -> str:
    return setting if isinstance(setting, str) else f"card {setting['name']}"


# The reading of rules from a preset, a file, a mapping or `BASE:key=value`.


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
        cards={name: file.usual_cards() for name, file in game.card_files.items()},
        card_source=cards,
        lowest_score_wins=game.lowest_score_wins,
        whole_wins=game.whole_wins,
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
        settings,
        key=lambda each: (
            normal(each.key) not in game.card_files,
            normal(each.key) not in (ADDED, *new_holders(game, {})),
        ),
    )


def _changed(ruleset: Ruleset, changes: Mapping[str, Any], place: Place, folder: Path) -> Ruleset:
    for setting in _card_files_first(ruleset.game, list(settings_of(changes, Place("")).values())):
        ruleset = _with(ruleset, replace(setting, place=place), folder)
    return ruleset


def _with(ruleset: Ruleset, setting: Setting, folder: Path) -> Ruleset:
    game = ruleset.game
    if normal(setting.key) == ADDED and ADDED not in game.options:
        if len(game.card_files) != 1:
            ways = " or ".join(f"`{name}.{ADDED}`" for name in game.card_files)
            raise InputError(
                f"say which list gets the cards, with {ways}." if ways else f"{game.title} has no cards."
            )
        return _with_more_cards(ruleset, next(iter(game.card_files)), setting, folder)
    if file := find(setting.key, (f"{name}.{ADDED}" for name in game.card_files)):
        return _with_more_cards(ruleset, file.rpartition(".")[0], setting, folder)
    if kind := find(setting.key, new_holders(game, {})):
        return _with_new_holders(ruleset, kind, setting, folder)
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
    known = [*game.options, *game.card_files, *new_holders(game, {})]
    name = spelling(setting.key, known, "option", f"See `citadels-sim rules {game.argument}`.")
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


def _cards_in(ruleset: Ruleset, file: CardFile, path: Path) -> dict[str, Card]:
    source = ruleset.card_source
    return file.read_placed(path, source.powers_by_name, _given_columns(ruleset.game, source))


def _emptied(ruleset: Ruleset, name: str) -> Ruleset:
    edits = {edit: each for edit, each in ruleset.edits.items() if edit.file != name}
    return replace(ruleset, cards={**ruleset.cards, name: ()}, edits=edits)


def _with_card_file(ruleset: Ruleset, name: str, path: object, folder: Path) -> Ruleset:
    if not isinstance(path, str | os.PathLike):
        raise InputError(f"{name} must be the name of a file, not {values.shown(path)}.")
    path = input_path(path, folder)
    cards = _cards_in(ruleset, ruleset.game.card_files[name], path)
    rows = {setting_key(card): where for where, card in cards.items()}
    earlier = {key: place for key, place in ruleset.places.items() if key not in rows}
    ruleset = replace(
        _emptied(ruleset, name), cards={**ruleset.cards, name: tuple(cards.values())}, places=earlier | rows
    )
    return replace(ruleset, card_paths={**ruleset.card_paths, name: path.as_posix()}).placed(path, name)


def _listed(ruleset: Ruleset, file: CardFile, setting: Setting, folder: Path) -> dict[object, Card]:
    """Return the cards of a file, of a table or of a list of tables, by their places."""
    cards: dict[object, Card] = {}
    if isinstance(setting.value, str | os.PathLike):
        cards |= _cards_in(ruleset, file, input_path(setting.value, folder)).items()
    else:
        is_list = isinstance(setting.value, list | tuple)
        for number, table in enumerate(setting.value if is_list else [setting.value]):
            with error_context(place := setting.place / number if is_list else setting.place):
                cards[place] = file.new_card(
                    {each.key: each.value for each in settings_of(table, place).values()}
                )
    return cards


def _with_new_holders(ruleset: Ruleset, kind: str, setting: Setting, folder: Path) -> Ruleset:
    """Add characters, or whatever else has effects and is no card. They are kept as one option."""
    assert ruleset.game.effects
    columns = next(each.columns for each in ruleset.game.effects.kinds if each.kind == kind)
    file = CardFile(Path(), "", {**columns, EFFECT: Text(None, "What it does.")})
    for where, new in _listed(ruleset, file, setting, folder).items():
        if taken := find(new["name"], _holders(ruleset)):
            way_on = f'Give the new {kind} another name, or change the old one with "{taken}.{EFFECT}".'
            raise InputError(f'the name "{new["name"]}" is taken. {way_on}', str(where))
        options = {**ruleset.options, kind: [*ruleset.options.get(kind, ()), new]}
        ruleset = replace(ruleset, options=options).placed(where, new)
    return ruleset


def _with_more_cards(ruleset: Ruleset, name: str, setting: Setting, folder: Path) -> Ruleset:
    for where, card in _listed(ruleset, ruleset.game.card_files[name], setting, folder).items():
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
    if file in ruleset.cards:
        return _with_card_edit(ruleset, file, name, Setting(EFFECT, text, setting.place))
    if file:
        listed = [{**each, EFFECT: text} if each["name"] == name else each for each in ruleset.options[file]]
        return replace(ruleset, options={**ruleset.options, file: listed}).placed(
            setting.place, {"name": name}
        )
    key = f"{name}.{EFFECT}"
    return replace(ruleset, options={**ruleset.options, key: text}).placed(setting.place, key)


def _holder(ruleset: Ruleset, name: str) -> tuple[str, str]:
    return look_up(name, _holders(ruleset), "name")


def _holders(ruleset: Ruleset) -> dict[str, tuple[str, str]]:
    """Return the list, if any, and the proper name of whatever may have an effect. A card comes first."""
    assert ruleset.game.effects
    new = new_holders(ruleset.game, ruleset.options)
    others = {
        key: ("", each) for holders in ruleset.game.effects.kinds for key, each in holders.names.items()
    }
    others |= {each["name"]: (kind, each["name"]) for kind, listed in new.items() for each in listed}
    cards = _card_names(ruleset)
    return {**cards, **{key: each for key, each in others.items() if key not in cards}}


def _effect_of(ruleset: Ruleset, holder: tuple[str, str]) -> str:
    file, name = holder
    return str(
        (_card(ruleset, file, name).get(EFFECT) if file else ruleset.options.get(f"{name}.{EFFECT}")) or ""
    )


def _card(ruleset: Ruleset, file: str, name: str) -> Card:
    return next(card for card in ruleset.cards.get(file) or ruleset.options[file] if card["name"] == name)


def _find_card(ruleset: Ruleset, name: str) -> tuple[str, str]:
    can_add = len(ruleset.game.card_files) == 1 and not difflib.get_close_matches(name, _card_names(ruleset))
    return look_up(name, _card_names(ruleset), "card", f"To add a card, use `{ADDED}`." if can_add else "")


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


# A set of rules as a rules file that needs no other file.


def rules_text(ruleset: Ruleset, remarks: Sequence[str]) -> str:
    preset, changes = preset_and_changes(ruleset)
    heading = [toml_entry("game", ruleset.game.name), toml_entry("extends", preset)]
    return "\n".join([*(f"# {printable(each)}" for each in remarks), *heading, "", *changes]).rstrip() + "\n"


def preset_and_changes(ruleset: Ruleset) -> tuple[str, list[str]]:
    """Return a preset, and the lines of TOML that turn it into these rules."""
    game, start = ruleset.game, ruleset.label.partition(":")[0]
    preset = start if start in game.presets else next(iter(game.presets))
    usual = read_rules(game, preset)
    lines = [
        toml_entry(name, value) for name, value in ruleset.options.items() if value != usual.options.get(name)
    ]
    for file, cards in ruleset.cards.items():
        lines += _card_lines(file, usual.cards[file], cards, can_add=len(ruleset.cards) == 1)
    return preset, lines


def _card_lines(file: str, usual: Sequence[Card], cards: Sequence[Card], can_add: bool) -> Iterator[str]:
    """Write what differs from the usual list or, if that cannot say it, the whole list."""
    added = cards[len(usual) :]
    edits = [
        (old["name"], column, new.get(column))
        for old, new in zip(usual, cards, strict=False)
        for column in {**old, **new}
        if old.get(column) != new.get(column)
    ]
    is_whole = len(cards) < len(usual) or (added and not can_add)
    if is_whole or any(
        column == "name" or value is None or column not in usual[0] for _, column, value in edits
    ):
        yield toml_entry(file, cards)
    else:
        yield from (
            f"{toml_key(name)}.{toml_key(column)} = {toml_value(value)}" for name, column, value in edits
        )
        yield from [toml_entry("add", added)] if added else ()
