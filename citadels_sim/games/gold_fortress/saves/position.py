"""Where every card lies between two turns."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from typing import Generic, TypeVar

from citadels_sim.engine.game import Vocabularies
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.state import PLAYER, State
from citadels_sim.games.gold_fortress.view import view
from citadels_sim.jit.records import Row

C = TypeVar("C")  # a card: its name, or its line in a save file
D = TypeVar("D")


@dataclass(frozen=True)
class AltarEntry(Generic[C]):
    treasure: C
    cards: list[C]


@dataclass(frozen=True)
class Position(Generic[C]):
    treasure_deck: list[C]  # from the top
    tasks: list[C]
    mana_deck: list[C]  # from the top
    sanctum: list[C]
    columns: list[list[C]]  # each from its bottom
    altar: list[AltarEntry[C]]

    def each_card(self, change: Callable[[C], D]) -> "Position[D]":
        def changed(cards: list[C]) -> list[D]:
            return list(map(change, cards))

        return Position(
            treasure_deck=changed(self.treasure_deck),
            tasks=changed(self.tasks),
            mana_deck=changed(self.mana_deck),
            sanctum=changed(self.sanctum),
            columns=list(map(changed, self.columns)),
            altar=[AltarEntry(change(entry.treasure), changed(entry.cards)) for entry in self.altar],
        )

    def __iter__(self) -> Iterator[C]:
        yield from (*self.treasure_deck, *self.tasks, *self.mana_deck, *self.sanctum)
        for column in self.columns:
            yield from column
        for entry in self.altar:
            yield from (entry.treasure, *entry.cards)


def position_of(state: State, rules: Rules, vocabularies: Vocabularies) -> Position[str]:
    table = state.table
    seen = view(table, state.secrets[PLAYER], rules, vocabularies)
    return Position(
        treasure_deck=_from_top(state.treasure_deck, table.treasures_left, vocabularies["treasure"].names),
        tasks=seen["tasks"],
        mana_deck=_from_top(state.mana_deck, table.mana_left, vocabularies["spirit"].names),
        sanctum=seen["sanctum"],
        columns=seen["columns"],
        altar=[AltarEntry(**entry) for entry in seen["altar"]],
    )


def _from_top(deck: Row[int], size: int, names: Mapping[int, str]) -> list[str]:
    return [names[deck[place]] for place in reversed(range(size))]


def summary(position: Position[str]) -> dict[str, str]:
    """What the player sees."""
    places = {
        "treasure deck": [f"{len(position.treasure_deck)} face down"],
        "tasks": position.tasks,
        "mana deck": [f"{len(position.mana_deck)} face down"],
        "sanctum": position.sanctum,
        **{f"column {number}, from the bottom": cards for number, cards in enumerate(position.columns, 1)},
        "altar": [f"{entry.treasure} ({' + '.join(entry.cards)})" for entry in position.altar],
    }
    return {place: ", ".join(cards) or "none" for place, cards in places.items()}
