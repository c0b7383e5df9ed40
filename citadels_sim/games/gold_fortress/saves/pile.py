"""Stacking a position into one pile, and laying it out again, step by step as the publisher says."""

from collections import deque
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.saves.position import AltarEntry, Position
from citadels_sim.inputs.errors import InputError

Packet = tuple[str, list[tuple[bool, str]]]  # a title, and cards from the top as (is face up, name)
UP, DOWN = True, False


@dataclass(frozen=True)
class PileCard:
    name: str
    is_up: bool
    is_treasure: bool | None  # None for a card that the file does not name
    where: str

    def fault(self, problem: str) -> InputError:
        return InputError(f'"{self.name}" {problem}', self.where)


def stack(position: Position[str]) -> Iterator[Packet]:
    """The pile from its top."""
    if not position.mana_deck:
        raise InputError("the mana deck is empty, and a game can be saved only while it holds a card.")
    yield "treasure deck", _turned(DOWN, position.treasure_deck)
    yield "tasks", _turned(UP, position.tasks)
    yield "mana deck", _turned(DOWN, position.mana_deck)
    yield "sanctum", _turned(UP, position.sanctum)
    for bottom, *rest in filter(None, position.columns):
        yield "column: its bottom card, then from the top", [(DOWN, bottom), *_turned(UP, rest[::-1])]
    for entry in position.altar:
        yield "altar", _turned(UP, [entry.treasure, *entry.cards])


def _turned(face: bool, names: list[str]) -> list[tuple[bool, str]]:
    return [(face, name) for name in names]


def unstack(cards: Sequence[PileCard], rules: Rules) -> Position[PileCard]:
    """No step asks what a face-down card is. `checks` then sees whether each card may lie where it fell."""
    pile = deque(cards)

    def take_while(fits: Callable[[PileCard], bool]) -> list[PileCard]:
        taken = []
        while pile and fits(pile[0]):
            taken.append(pile.popleft())
        return taken

    treasure_deck, tasks, mana_deck = take_while(_is_down), [], []
    if pile and _is_treasure_up(pile[0]):
        tasks = take_while(lambda card: card.is_up)
        _check_tasks(tasks)
        mana_deck = take_while(_is_down)

    sanctum = [pile.popleft() for _ in range(min(rules.sanctum, len(pile)))]
    _check_sanctum(sanctum, rules, cards[-1])

    columns: list[list[PileCard]] = []
    while pile and _is_down(pile[0]) and len(columns) < rules.columns:
        columns.append([pile.popleft(), *reversed(take_while(_is_spirit_up))])

    altar: list[AltarEntry[PileCard]] = []
    while pile and _is_treasure_up(pile[0]) and len(altar) < rules.treasures_to_win - 1:
        altar.append(AltarEntry(pile.popleft(), take_while(_is_spirit_up)))
    if pile:
        raise pile[0].fault(_why_left_over(pile[0], rules, has_altar=bool(altar)))

    if not tasks:
        size = rules.treasures.cards - len(altar)
        treasure_deck, mana_deck = treasure_deck[:size], treasure_deck[size:]
    columns += [[] for _ in range(rules.columns - len(columns))]
    return Position(treasure_deck, tasks, mana_deck, sanctum, columns, altar)


def _is_down(card: PileCard) -> bool:
    return not card.is_up


def _is_treasure_up(card: PileCard) -> bool:
    return card.is_up and bool(card.is_treasure)


def _is_spirit_up(card: PileCard) -> bool:
    return card.is_up and not card.is_treasure


def _check_tasks(tasks: list[PileCard]) -> None:
    for card in filter(_is_spirit_up, tasks):
        raise card.fault(
            "is a spirit card, face up among the tasks. The mana deck comes next, face down, "
            "and must hold a card."
        )


def _check_sanctum(sanctum: list[PileCard], rules: Rules, last: PileCard) -> None:
    rule = f"the sanctum, which has {rules.sanctum} face-up spirit card{'s' * (int(rules.sanctum) > 1)}."
    for card in sanctum:
        if not _is_spirit_up(card):
            raise card.fault(f"is {'a treasure' if card.is_up else 'face down'}, but falls in {rule}")
    if len(sanctum) < rules.sanctum:
        raise last.fault(f"ends the pile too soon for {rule}")


def _why_left_over(card: PileCard, rules: Rules, has_altar: bool) -> str:
    if _is_treasure_up(card):
        return f"would be treasure {rules.treasures_to_win} on the altar, so the game would be over."
    if card.is_up:
        return (
            f"has no place: the sanctum has its {rules.sanctum} already, "
            "and a column begins with its bottom card face down."
        )
    if has_altar:
        return "is face down on the altar, where every card is face up."
    return f"is face down, so it would begin column {rules.columns + 1}, but the stand has {rules.columns}."
