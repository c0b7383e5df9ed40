"""Refuse a pile that cannot be a position, and name the card at fault."""

from collections import Counter
from collections.abc import Iterable, Sequence

from citadels_sim.engine.game import Cards
from citadels_sim.games.gold_fortress.cards import UNSEEN, copies, mixes
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.saves.pile import PileCard
from citadels_sim.games.gold_fortress.saves.position import AltarEntry, Position
from citadels_sim.inputs.errors import InputError


def check_complete(pile: Sequence[PileCard], cards: Cards) -> None:
    """Nothing is ever discarded, so the pile is the whole box."""
    box = copies(cards["treasures"]) + copies(cards["spirits"])
    absent = box - Counter(card.name for card in pile)
    not_named = ", ".join(f'"{name}"' + f" ×{number}" * (number > 1) for name, number in absent.items())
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
    for entry in layout.altar:
        _check_payment(entry, rules, cards)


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


def _check_payment(entry: AltarEntry[PileCard], rules: Rules, cards: Cards) -> None:
    treasure = entry.treasure
    if len(entry.cards) > rules.columns:
        raise entry.cards[rules.columns].fault(
            f'is one card too many for "{treasure.name}": each column pays one at most.'
        )
    mix = mixes(cards)
    for asked, *paid in zip(*(mix[card.name] for card in (treasure, *entry.cards)), strict=True):
        if sum(paid) < asked:
            under = " + ".join(card.name for card in entry.cards) or "nothing"
            raise treasure.fault(f"is on the altar with {under}, which does not cover its symbols.")
