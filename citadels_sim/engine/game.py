"""The `Game` class, which holds all that the engine is told about a game."""

import sys
from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from types import ModuleType
from typing import Any
from uuid import uuid4

from citadels_sim.engine import observers, play
from citadels_sim.engine.cards import Card, CardFile, card_files_of
from citadels_sim.engine.effect_language import Effects
from citadels_sim.engine.events import Telling
from citadels_sim.engine.features import Features
from citadels_sim.engine.hooks import Endings, Holding, PositionFormat, SaveFormat, Solver
from citadels_sim.engine.layout import Layout
from citadels_sim.engine.machine import BaseRules, BaseState
from citadels_sim.engine.metrics import Metrics
from citadels_sim.engine.observation import Encoder, Inputs
from citadels_sim.engine.observers import Intervention, Progress
from citadels_sim.engine.options import Option, options_of
from citadels_sim.engine.views import every_field
from citadels_sim.engine.vocabulary import Question, Vocabulary
from citadels_sim.jit.kernels import Entry, specialised
from citadels_sim.jit.records import Record, record_in

Cards = Mapping[str, tuple[Card, ...]]  # by the option that names each card file
Vocabularies = Mapping[str, Vocabulary]  # by kind of action

_DERIVED: Any = None  # a default that follows from the other fields


@dataclass(frozen=True)
class Preset:
    help: str
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True)
class GameFile:
    """The name of a user's Python file, and the text that it had when it was run."""

    name: str
    text: str


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Game:
    name: str
    player_counts: range
    state: type[BaseState]
    rules: type[BaseRules]
    questions: Mapping[Any, Question]  # by the members of the game's enum of decisions

    # start(state, rules, key) deals a game into a state of zeros.
    start: Entry[..., None]
    # The kernel apply(state, rules, action) carries out a legal action, and runs on to the next decision.
    apply: Callable[[Any, Any, int], None]
    # resample(out, table, secret, rules, stream) draws a whole state from what the deciding seat knows.
    resample: Entry[..., None]

    title: str = _DERIVED
    aliases: tuple[str, ...] = ()
    designer: str = ""
    version: int = 1  # goes up whenever the same seed would give another game
    lowest_score_wins: bool | None = None  # if None, it is worked out from who wins games of random play
    # Whether each winner has a whole win. If None, teams are worked out likewise.
    whole_wins: bool | None = None
    # teammates(rules) takes its place. It gives the seats whose wins take nothing from the other winners'.
    teammates: Callable[[Any], int] | None = None
    # Whether players with no rival can lose. If not, their aim is the score. If None, they can if it is always solo.
    can_lose_alone: bool | None = None
    usual_players: int = _DERIVED
    table: type[Record] = _DERIVED
    secret: type[Record] = _DERIVED

    folder: Path | None = None  # holds `strategies/*.toml`, and any `master` player and `assumptions.md`
    scripts: Mapping[str, str] = field(default_factory=dict)  # or the text of each, by name

    # The first preset is the default.
    presets: Mapping[str, Preset] = field(default_factory=lambda: {"standard": Preset("The usual rules.")})
    card_files: Mapping[str, CardFile] = _DERIVED  # by default, those that the rules declare with `card_file`
    features: Features = field(default_factory=Features)
    metrics: Metrics = field(default_factory=Metrics)
    tellings: Mapping[Any, Telling] = field(default_factory=dict)  # by the members of its enum of events

    marks_secrets: bool = False  # its events say who may learn them, so a seat can be told the game's story
    layout: Layout = field(default_factory=Layout)

    # prepare(rules, cards) fills in what follows from the options and the number of seats, or refuses them.
    prepare: Callable[[Any, Cards], None] = lambda rules, cards: None
    vocabularies: Callable[[Cards], Vocabularies] = _DERIVED
    # view(table, secret, rules, vocabularies) says in plain values what one seat knows.
    view: Callable[[Any, Any, Any, Vocabularies], dict[str, Any]] = every_field
    # overview(state, rules, vocabularies) does so for the whole table, which a replay then shows.
    overview: Callable[[Any, Any, Vocabularies], dict[str, Any]] | None = None
    # labels(table, secret, rules, vocabularies) names the actions on offer, if their meaning can change.
    labels: Callable[[Any, Any, Any, Vocabularies], Vocabulary] | None = None

    caveat: str | None = None  # a sentence that every output about the game carries
    # vocabularies_in_play(rules, cards) gives the vocabularies that also depend on the options. It gets rules that are
    # not prepared, and that have 0 seats until the number of players is known.
    vocabularies_in_play: Callable[[Any, Cards], Vocabularies] | None = None
    # unasked(rules) gives the decisions that cannot arise under these prepared rules. No script is compiled for them.
    unasked: Callable[[Any], Collection[int]] | None = None
    # why_unfinished(rules) says in a sentence why games under these prepared rules may not reach their end.
    why_unfinished: Callable[[Any], str] = lambda rules: ""
    # idle_options(rules) gives each option that cannot act under these prepared rules, with a clause that says why.
    idle_options: Callable[[Any], Mapping[str, str]] = lambda rules: {}
    effects: Effects | None = None
    # vocabularies_of_effects(vocabularies, held) gives the vocabularies that depend on the effects in play.
    vocabularies_of_effects: Callable[[Vocabularies, Sequence[Any]], Vocabularies] = lambda words, held: {}
    saves: SaveFormat | None = None
    positions: PositionFormat | None = None
    # The features that a guide may use, by default all, each with its wording. `verbs/guide/wording.py` lists the keys.
    phrases: Mapping[str, str] = field(default_factory=dict)
    observation: Encoder | None = None  # for learned players. Without it, one is derived from `inputs`
    inputs: Inputs | None = None  # without them, every number in the records is an input
    solver: Solver | None = None
    progress: Progress | None = None
    intervention: Intervention | None = None
    holdings: Mapping[str, Holding] = field(default_factory=dict)  # by the name of each one's column
    endings: Endings | None = None
    copied_options: Sequence[int] = ()  # the bytes of a state that only ever repeat an option
    knowledge: Sequence[int] = (
        _DERIVED  # those that hold what players have found out. By default, all the secrets'
    )
    file: GameFile | None = None  # set if the game was read from a user's file

    def __post_init__(self) -> None:
        derived: dict[str, Callable[[], object]] = {
            "title": lambda: self.name.replace("-", " ").title(),
            "usual_players": lambda: min(self.player_counts, default=0),
            "table": lambda: record_in(self.state, "table", "Table"),
            "secret": lambda: record_in(self.state, "secrets", "Row[Secret] = row(SEATS)"),
            "card_files": lambda: card_files_of(self.rules),
            "vocabularies": lambda: self._declared_words,
            "knowledge": lambda: _bytes_of(self.state, "secrets"),
        }
        for name, derive in derived.items():
            if getattr(self, name) is _DERIVED:
                object.__setattr__(self, name, derive())

    def __repr__(self) -> str:
        return f"<game {self.name}>"

    def _repr_pretty_(self, printer: Any, is_cycle: bool) -> None:
        """Keep the short form, since Hypothesis would print every field of a dataclass."""
        printer.text(repr(self))

    def _declared_words(self, cards: Cards) -> Vocabularies:
        words = {each.kind: Vocabulary.of(each.options) for each in self.questions.values() if each.options}
        for name, file in self.card_files.items():
            if file.kind:
                words[file.kind] = Vocabulary(dict(enumerate(card["name"] for card in cards[name])))
        return words

    def __reduce__(self) -> tuple[Any, ...]:
        """A built-in game is pickled by name. A user's goes whole, which takes `runner.packing`."""
        if self.is_built_in:
            return _game_with, (self.name, self.state)
        declared = {each.name: getattr(self, each.name) for each in fields(self)}
        if self.vocabularies == self._declared_words:
            del declared["vocabularies"]
        _travelled[self._token] = self
        return _game_from, (self._token, declared)

    @cached_property
    def _token(self) -> str:
        return uuid4().hex

    @property
    def is_built_in(self) -> bool:
        """Whether it ships with the package, and so is the same wherever this version is installed."""
        return _built_in.get((self.name, self.state)) is self

    @property
    def module(self) -> ModuleType | None:
        """The module that defines the game's state, or None if another process could not import it."""
        name = self.state.__module__
        is_at_home = getattr(sys.modules.get(name), self.state.__name__, None) is self.state
        return sys.modules[name] if is_at_home and name != "__main__" else None

    @property
    def argument(self) -> str:
        """The name or file that selects this game in a command."""
        return self.file.name if self.file else self.name

    @cached_property
    def options(self) -> dict[str, Option]:
        return options_of(self.rules)

    @cached_property
    def decisions(self) -> dict[str, Any]:
        """The members of the enum of decisions, by the names that scripts use."""
        return {decision.name.lower(): decision for decision in self.questions}

    @cached_property
    def measure(self) -> Entry[..., None]:
        return self.metrics.measure(self.state, self.rules)

    @cached_property
    def play_out(self) -> Entry[..., None]:
        return self._with_my_rules(play.play_out)

    @cached_property
    def step(self) -> Entry[..., None]:
        """The `apply` kernel, as an entry that Python can call."""
        return self._with_my_rules(play.step)

    @cached_property
    def observers(self) -> dict[str, tuple[Entry[..., None], type[Record]]]:
        """Each observer's entry and the record that holds its counts, by name."""
        found = {}
        if self.progress:
            found["health"] = observers.health_observer(self.state, self.rules, self.progress)
        if self.intervention:
            found["usage"] = observers.usage_observer(
                self.state, self.rules, self.intervention, self.progress
            )
        return found

    def actions_at(self, table: Any, secret: Any, rules: Any, vocabularies: Vocabularies) -> Vocabulary:
        if self.labels:
            return self.labels(table, secret, rules, vocabularies)
        return vocabularies[self.questions[table.decision].kind]

    def _with_my_rules(self, template: Callable[..., None]) -> Entry[..., None]:
        return specialised(template, {"state": self.state, "rules": self.rules}, {"apply": self.apply})


def _bytes_of(record: type[Record], name: str) -> range:
    declared: Any = record.dtype.fields
    kind, offset, *_ = declared[name]
    return range(offset, offset + kind.itemsize)


_built_in: dict[tuple[str, type], Game] = {}
_travelled: dict[str, Game] = {}


def built_in(*games: Game) -> tuple[Game, ...]:
    """Declare the games that ship with the package."""
    _built_in.update({(game.name, game.state): game for game in games})
    return games


def _game_with(name: str, state: type) -> Game:
    return _built_in[name, state]


def _game_from(token: str, declared: dict[str, Any]) -> Game:
    """A game that arrives twice is one object, so that what was compiled for it is found again."""
    if token not in _travelled:
        _travelled[token] = Game(**declared)
        vars(_travelled[token])["_token"] = token
    return _travelled[token]
