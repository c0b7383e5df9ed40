"""All that a game tells the engine about itself."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from citadels_sim.engine import play, watching
from citadels_sim.engine.cards import Card, CardFile
from citadels_sim.engine.events import Telling
from citadels_sim.engine.features import Features
from citadels_sim.engine.kernels import Entry, specialised
from citadels_sim.engine.machine import BaseRules, BaseState
from citadels_sim.engine.metrics import Metrics
from citadels_sim.engine.options import Option, options_of
from citadels_sim.engine.records import Record
from citadels_sim.engine.saves import SaveFormat
from citadels_sim.engine.solving import Solver
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.engine.watching import Course, Gift

Cards = Mapping[str, tuple[Card, ...]]  # by the option that names each card file
Vocabularies = Mapping[str, Vocabulary]  # by kind of option


@dataclass(frozen=True)
class Question:
    """A kind of decision."""

    kind: str  # the vocabulary of its options
    help: str


@dataclass(frozen=True)
class Preset:
    help: str
    settings: Mapping[str, Any] = field(default_factory=dict)


@dataclass(frozen=True, eq=False)
class Game:
    name: str
    title: str
    aliases: tuple[str, ...]
    designer: str
    version: int  # goes up whenever the same seed would give another game
    player_counts: range
    usual_players: int
    folder: Path  # holds `strategies/*.toml`

    state: type[BaseState]
    table: type[Record]
    secret: type[Record]
    rules: type[BaseRules]
    presets: Mapping[str, Preset]  # the first is the default
    card_files: Mapping[str, CardFile]
    questions: Mapping[Any, Question]  # by the members of the game's enum of decisions
    features: Features
    metrics: Metrics
    tellings: Mapping[Any, Telling]  # by the members of the game's enum of events

    # prepare(rules, cards) fills in what follows from the options and the number of seats, or refuses them.
    prepare: Callable[[Any, Cards], None]
    vocabularies: Callable[[Cards], Vocabularies]
    # view(table, secret, rules, vocabularies) says in plain values what one seat knows.
    view: Callable[[Any, Any, Any, Vocabularies], dict[str, Any]]

    # start(state, rules, luck) deals into a state of zeros.
    start: Entry[..., None]
    # The kernel apply(state, rules, option) carries out a legal option, and runs on to the next decision.
    apply: Callable[[Any, Any, int], None]
    # resample(out, table, secret, rules, stream) draws a whole state from what the deciding seat knows.
    resample: Entry[..., None]

    caveat: str | None = None  # a sentence that every output about the game carries
    # vocabularies_in_play(rules, cards) gives those that depend on the options too. The rules are not prepared,
    # and have 0 seats until there is a table.
    vocabularies_in_play: Callable[[Any, Cards], Vocabularies] | None = None
    saves: SaveFormat | None = None
    solver: Solver | None = None
    course: Course | None = None
    gift: Gift | None = None  # it needs a `course` too

    def __post_init__(self) -> None:
        _made[self.name, self.state] = self

    def __reduce__(self) -> tuple[Any, ...]:
        """Another process gets its own game of that name: to find the state's class, it must import the game."""
        return _game_with, (self.name, self.state)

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
        """`apply`, for Python to call."""
        return self._with_my_rules(play.step)

    @cached_property
    def watchers(self) -> dict[str, tuple[Entry[..., None], type[Record]]]:
        """Each one's code, and the record that it counts in."""
        if not self.course:
            return {}
        records: dict[str, type] = {"state": self.state, "rules": self.rules}
        names: dict[str, object] = {"length": self.course.length, "standing": self.course.standing}
        found: dict[str, Any] = {
            "health": (specialised(watching.watch_health, records, names), watching.Health)
        }
        if self.gift:
            draft = self.gift.draft or watching.NO_DRAFT
            names |= {"played": self.gift.played, "DRAFT": int(draft.decision), "place": draft.place}
            found["usage"] = specialised(watching.watch_usage, records, names), watching.Usage
        return found

    def _with_my_rules(self, template: Callable[..., None]) -> Entry[..., None]:
        return specialised(template, {"state": self.state, "rules": self.rules}, {"apply": self.apply})


_made: dict[tuple[str, type], Game] = {}


def _game_with(name: str, state: type) -> Game:
    return _made[name, state]
