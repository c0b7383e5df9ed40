"""Fill in the tables that follow from the cards, and refuse options that cannot be played."""

from citadels_sim.engine.cards import Card
from citadels_sim.engine.game import Cards
from citadels_sim.games.gold_fortress.cards import check_cards, mix
from citadels_sim.games.gold_fortress.options import CardList, Rules
from citadels_sim.games.gold_fortress.symbols import packed
from citadels_sim.inputs.errors import InputError


def prepare(rules: Rules, cards: Cards) -> None:
    check_cards(cards)
    _prepare_list(rules.spirits, cards["spirits"])
    _prepare_list(rules.treasures, cards["treasures"])
    for option, most, limit in [
        ("opening_tasks", rules.max_tasks, "max_tasks"),
        ("opening_tasks", rules.treasures.cards, "the number of treasure cards"),
        ("treasures_to_win", rules.treasures.cards, "the number of treasure cards"),
        ("sanctum", rules.spirits.cards, "the number of spirit cards"),
    ]:
        if (value := getattr(rules, option)) > most:
            raise InputError(f"{option} is {value}, which is more than {limit}, {most}.")


def _prepare_list(card_list: CardList, cards: tuple[Card, ...]) -> None:
    for kind, card in enumerate(cards):
        card_list.symbols[kind] = packed(mix(card))
        for _ in range(card["copies"]):
            card_list.deck[card_list.cards] = kind
            card_list.cards += 1
