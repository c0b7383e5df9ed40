"""Saved games, as text in the original program's format."""

import re
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Generic, TypeVar

from citadels_sim.games.gold_fortress.cards import COMMENT, UNSEEN, copies, mixes, numbered
from citadels_sim.games.gold_fortress.options import MAX_ALTAR, MAX_COLUMNS, Rules
from citadels_sim.games.gold_fortress.rules import (
    begin_turn,
    lay_out_stand,
    note_decks,
    put_on_altar,
    put_on_top,
    put_under,
    shuffle_decks,
)
from citadels_sim.games.gold_fortress.state import PLAYER, State
from citadels_sim.games.gold_fortress.view import view
from citadels_sim.games.gold_fortress.words import CAVEAT, MAX_CARDS, Decision
from citadels_sim.kit import Pile, Record, Row, copy, entry, kernel, row
from citadels_sim.kit.advanced import (
    Cards,
    InputError,
    Int8,
    Key,
    Loaded,
    SaveFile,
    SaveFormat,
    Vocabularies,
    add,
    error_context,
    narrow,
    normal,
    spelling,
    values,
)

C = TypeVar("C")  # a card: its name, or its line in a save file
D = TypeVar("D")
UP, DOWN = True, False
TITLE, VERSION = "gold-fortress save pile", 1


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
            altar=[AltarEntry(change(laid.treasure), changed(laid.cards)) for laid in self.altar],
        )

    def __iter__(self) -> Iterator[C]:
        yield from (*self.treasure_deck, *self.tasks, *self.mana_deck, *self.sanctum)
        for column in self.columns:
            yield from column
        for laid in self.altar:
            yield from (laid.treasure, *laid.cards)


def position_of(state: State, rules: Rules, vocabularies: Vocabularies) -> Position[str]:
    table = state.table
    seen = view(table, state.secrets[PLAYER], rules, vocabularies)
    return Position(
        treasure_deck=_from_top(state.treasure_deck, table.treasures_left, vocabularies["treasure"].names),
        tasks=seen["tasks"],
        mana_deck=_from_top(state.mana_deck, table.mana_left, vocabularies["spirit"].names),
        sanctum=seen["sanctum"],
        columns=seen["columns"],
        altar=[AltarEntry(**laid) for laid in seen["altar"]],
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
        "altar": [f"{laid.treasure} ({' + '.join(laid.cards)})" for laid in position.altar],
    }
    return {place: ", ".join(cards) or "none" for place, cards in places.items()}


# Stacking a position into one pile, and laying it out again, step by step as the publisher says.


Packet = tuple[str, list[tuple[bool, str]]]  # a title, and cards from the top as (is face up, name)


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
    for laid in position.altar:
        yield "altar", _turned(UP, [laid.treasure, *laid.cards])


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
    noun = "cards" if rules.sanctum > 1 else "card"
    rule = f"the sanctum, which has {rules.sanctum} face-up spirit {noun}."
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


# Refuse a pile that cannot be a position, and name the card at fault.


def check_complete(pile: Sequence[PileCard], cards: Cards) -> None:
    """Nothing is ever discarded, so the pile is the whole box."""
    box = copies(cards["treasures"]) + copies(cards["spirits"])
    absent = box - Counter(card.name for card in pile)
    not_named = ", ".join(
        f'"{name}" ×{number}' if number > 1 else f'"{name}"' for name, number in absent.items()
    )
    seen: Counter[str] = Counter()
    for card in pile:
        seen[card.name] += 1
        if card.name != UNSEEN and seen[card.name] > box[card.name]:
            hint = f" The pile does not name {not_named}." if 0 < len(absent) <= 3 else ""
            raise card.fault(f"is one too many: the game has {box[card.name]} of that name.{hint}")
    if len(pile) > box.total():
        last_unseen = next(card for card in reversed(pile) if card.name == UNSEEN)
        raise last_unseen.fault(f"makes too many: the pile has {len(pile)} cards, not {box.total()}.")
    if len(pile) < box.total():
        unnamed = f'Its {seen[UNSEEN]} "{UNSEEN}" are too few for' if seen[UNSEEN] else "It lacks"
        raise InputError(
            f"the pile has {len(pile)} of the game's {box.total()} cards. {unnamed} {not_named}."
        )


def check_all_named(pile: Sequence[PileCard]) -> None:
    for card in pile:
        if card.name == UNSEEN:
            raise card.fault("must be named, because shuffle=false keeps the decks in their order.")


def check_layout(layout: Position[PileCard], rules: Rules, cards: Cards) -> None:
    _check_sort(layout.treasure_deck, "the treasure deck", are_treasures=True)
    _check_sort(layout.mana_deck, "the mana deck", are_treasures=False)
    for column in filter(None, layout.columns):
        _check_column(column)
    if not layout.mana_deck:
        raise layout.sanctum[0].fault("begins the sanctum, but a saved game has a mana deck above that.")
    if len(layout.tasks) > rules.max_tasks:
        raise layout.tasks[rules.max_tasks].fault(f"is one task too many: max_tasks is {rules.max_tasks}.")
    face_down = rules.treasures.cards - len(layout.tasks) - len(layout.altar)
    if len(layout.treasure_deck) != face_down:
        raise layout.tasks[0].fault(
            f"is the first task, so the {face_down} unrevealed treasures must lie above it, "
            f"not {len(layout.treasure_deck)} cards."
        )
    for laid in layout.altar:
        _check_payment(laid, rules, cards)


def _check_sort(cards: Iterable[PileCard], place: str, are_treasures: bool) -> None:
    for card in cards:
        if card.is_treasure not in (are_treasures, None):
            raise card.fault(
                f"is a {'treasure' if card.is_treasure else 'spirit card'}, but falls in {place}."
            )


def _check_column(column: list[PileCard]) -> None:
    if column[0].name == UNSEEN:
        raise column[0].fault("is the bottom of a column. It is turned up in loading, so give its name.")
    _check_sort(column, "a column", are_treasures=False)
    for height, card in enumerate(column):
        if card.name in [below.name for below in column[:height]]:
            raise card.fault("is in its column twice, and a column never holds two cards of one name.")


def _check_payment(laid: AltarEntry[PileCard], rules: Rules, cards: Cards) -> None:
    treasure = laid.treasure
    if len(laid.cards) > rules.columns:
        raise laid.cards[rules.columns].fault(
            f'is one card too many for "{treasure.name}": each column pays one at most.'
        )
    mix = mixes(cards)
    for asked, *paid in zip(*(mix[card.name] for card in (treasure, *laid.cards)), strict=True):
        if sum(paid) < asked:
            under = " + ".join(card.name for card in laid.cards) or "nothing"
            raise treasure.fault(f"is on the altar with {under}, which does not cover its symbols.")


# Begin a game from a position, in place of the set-up.


class PacketRecord(Record):
    count: Int8
    cards: Row[Int8] = row(MAX_CARDS)


class Saved(Record):
    """A `Position`, as kernels read it. The decks are from the bottom."""

    is_shuffled: bool
    treasure_deck: PacketRecord
    tasks: PacketRecord
    mana_deck: PacketRecord
    sanctum: PacketRecord
    columns: Row[PacketRecord] = row(MAX_COLUMNS)
    altar: PacketRecord
    payments: Row[PacketRecord] = row(MAX_ALTAR)


def record_of(position: Position[str], cards: Cards, is_shuffled: bool) -> Saved:
    numbers = {card["name"]: kind for listed in cards.values() for kind, card in enumerate(numbered(listed))}

    def fill(packet: PacketRecord, names: Iterable[str]) -> None:
        for name in names:
            packet.cards[packet.count] = numbers[name]
            packet.count += 1

    def deck(names: list[str], sort: str) -> Iterable[str]:
        """The order of a deck that will be shuffled must not matter, nor whether its cards were named."""
        if not is_shuffled:
            return reversed(names)
        elsewhere = Counter(position) - Counter(names)
        return (copies(cards[sort]) - elsewhere).elements()

    saved = Saved.new()
    saved.is_shuffled = is_shuffled
    fill(saved.treasure_deck, deck(position.treasure_deck, "treasures"))
    fill(saved.tasks, position.tasks)
    fill(saved.mana_deck, deck(position.mana_deck, "spirits"))
    fill(saved.sanctum, position.sanctum)
    for number, column in enumerate(position.columns):
        fill(saved.columns[number], column)
    fill(saved.altar, [each.treasure for each in position.altar])
    for number, each in enumerate(position.altar):
        fill(saved.payments[number], each.cards)
    return saved


@entry
def resume(state: State, rules: Rules, key: Key, saved: Saved) -> None:
    """A pile does not record whether the last action was a reveal, so a loaded game may reveal at once."""
    table = state.table
    copy(state.mana_deck, saved.mana_deck.cards)
    copy(state.treasure_deck, saved.treasure_deck.cards)
    table.mana_left, table.treasures_left = saved.mana_deck.count, saved.treasure_deck.count
    if saved.is_shuffled:
        shuffle_decks(state, key)
    note_decks(state)
    _spread_out(table.tasks, saved.tasks)
    _spread_out(table.sanctum, saved.sanctum)
    lay_out_stand(table.stand, rules)
    for column in range(rules.columns):
        for place in range(saved.columns[column].count):
            put_on_top(table.stand, rules, column, saved.columns[column].cards[place])
    for number in range(saved.altar.count):
        offering = put_on_altar(table, saved.altar.cards[number])
        for place in range(saved.payments[number].count):
            put_under(offering, saved.payments[number].cards[place])
    begin_turn(state, rules)


@kernel
def _spread_out(spread: Pile, packet: PacketRecord) -> None:
    for place in range(packet.count):
        add(spread, packet.cards[place])


# A pile as a text file: a heading, and then a line for each card from the top, such as `up AB`.


_FACES = {"up": UP, "down": DOWN, "表": UP, "裏": DOWN}
_LINE = re.compile(rf"(?:(\d+)\s*)?({'|'.join(_FACES)})\s+(.+)", re.IGNORECASE)


def write_pile(packets: Iterable[Packet]) -> str:
    lines = [f"{TITLE} {VERSION}", f"{COMMENT} {CAVEAT}"]
    for title, cards in packets:
        if cards:
            lines += ["", f"{COMMENT} {title}"]
            lines += [f"{'up' if is_up else 'down':<4} {' '.join(name.split())}" for is_up, name in cards]
    return "\n".join([*lines, ""])


def read_pile(file: SaveFile, cards: Cards) -> list[PileCard]:
    is_treasure = {card["name"]: sort == "treasures" for sort, listed in cards.items() for card in listed}
    lines = [
        (f"{file.name}:{number}", content)
        for number, line in enumerate(file.text.split("\n"), 1)
        if (content := narrow(line).partition(COMMENT)[0].strip())
    ]
    where, heading = lines[0] if lines else (file.name, "")
    with error_context(where):
        _check_heading(heading)
    pile: list[PileCard] = []
    for where, line in lines[1:]:
        with error_context(where):
            pile += _cards_on(line, where, is_treasure)
            if len(pile) > 4 * MAX_CARDS:
                raise InputError("the pile has far more cards than the game.")
    return pile


def _check_heading(line: str) -> None:
    title, _, version = normal(line).rpartition("_")
    if title != normal(TITLE):
        raise InputError(f'a save file begins with the line "{TITLE} {VERSION}".')
    if version != str(VERSION):
        raise InputError(f"this is version {version} of the save pile, but only {VERSION} can be read.")


def _cards_on(line: str, where: str, is_treasure: Mapping[str, bool]) -> list[PileCard]:
    parts = _LINE.fullmatch(line)
    if not parts:
        raise InputError(f'expected "up NAME" or "down NAME", not {values.shown(line)}.')
    number = values.whole_number(parts[1] or 1, "the number of cards", 1, 2 * MAX_CARDS)
    is_up, name = _FACES[parts[2].lower()], parts[3]
    if name == UNSEEN and is_up:
        raise InputError(f'"{UNSEEN}" is face up, so give its name.')
    if name != UNSEEN and name not in is_treasure:
        name = spelling(name, is_treasure, "card", "For cards of your own, give their files in --rules.")
    return [PileCard(name, is_up, is_treasure.get(name), where)] * number


# The save pile: a whole position as one pile of cards. The procedure is known, and exact.


def _turn(state: State) -> int | None:
    return int(state.table.turns) + 1 if state.table.decision == Decision.TURN else None


def _write(state: State, rules: Rules, vocabularies: Vocabularies) -> str:
    return write_pile(stack(position_of(state, rules, vocabularies)))


def _load(file: SaveFile, rules: Rules, cards: Cards) -> Loaded:
    with error_context(file.name):
        pile = read_pile(file, cards)
        check_complete(pile, cards)
        if not file.is_shuffled:
            check_all_named(pile)
        layout = unstack(pile, rules)
        check_layout(layout, rules, cards)
    position = layout.each_card(lambda card: card.name)
    return Loaded(
        file, resume, record_of(position, cards, file.is_shuffled), asdict(position), summary(position)
    )


SAVES = SaveFormat(turn=_turn, write=_write, load=_load)
