"""A full set of rules: every option and card, and what follows from them."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

from citadels_sim.engine.effects.in_play import EffectsInPlay
from citadels_sim.engine.game import Cards, Game, Vocabularies
from citadels_sim.engine.settings.card_source import CardSource
from citadels_sim.engine.settings.cards import Card, ConflictError
from citadels_sim.engine.settings.options import Value
from citadels_sim.engine.teams import teammates_under
from citadels_sim.engine.vocabulary import Vocabulary
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.bits import Mask, below, count
from citadels_sim.jit.digests import digest
from citadels_sim.jit.records import duplicate

ADDED = "add"  # the key that adds cards, which also stands for the column in an `Edit` that adds one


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
    options: Mapping[str, Value]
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
            self.game, self.options, self.cards, self._plain_vocabularies, self._error_context
        )

    @cached_property
    def _plain_vocabularies(self) -> Vocabularies:
        seats, in_play = Vocabulary.of_seats(max(self.game.player_counts)), self.game.vocabularies_in_play
        with self._error_context():
            varying = in_play(self._encoded(self.seats), self.cards) if in_play else {}
        return {"seat": seats, **self.game.vocabularies(self.cards), **varying}

    @cached_property
    def names_digest(self) -> str:
        """A digest that two rulesets share if they have the same names for everything."""
        return digest(self.game.name, self.vocabularies)

    @cached_property
    def unasked(self) -> frozenset[int]:
        """The decisions that cannot arise."""
        find = self.game.unasked
        return frozenset(find(self.record(self.seats)) if find and self.seats else ())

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

    def playable(self, seats: int) -> Any:
        """Return the record with any effects compiled. It is good for as long as this object is kept."""
        self.effects.link(rules := self.record(seats))
        return rules

    @cached_property
    def _records(self) -> dict[int, Any]:
        return {}

    def _prepared(self, seats: int) -> Any:
        self._check_cards()
        rules = self._encoded(seats)
        self.effects.mark(rules)
        with self._error_context():
            self.game.prepare(rules, self.cards)
        rules._teammates = self.teammates(seats)
        return rules

    def teammates(self, seats: int) -> Mask:
        """Return the seats whose wins take nothing from the other winners'. Effects are taken not to change teams."""
        if self.whole_wins is not None or seats == 1:
            return below(seats) if self.whole_wins and seats > 1 else 0
        usual = replace(self, options={name: each.default for name, each in self.game.options.items()})
        return teammates_under(self.game, *(each._without_effects(seats) for each in (self, usual)))

    def sides(self, seats: int) -> int:
        """Return how many play against each other: 1 if all cooperate, and 0 if the teams change between games."""
        return seats - count(self.teammates(seats))

    def _without_effects(self, seats: int) -> bytes:
        self.game.prepare(rules := self._encoded(seats), self.cards)
        return bytes(rules.tobytes())

    def in_play(self, file: str) -> list[Card]:
        """Return the cards of one list, less those with no copies and those that the options leave out."""
        intervention = self.game.intervention
        words = (
            self.vocabularies[intervention.kind].words if intervention and intervention.file == file else {}
        )
        return [card for card in self.cards[file] if card.get("copies", 1) and words.get(card["name"], 1)]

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
