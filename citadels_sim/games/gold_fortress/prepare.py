"""Fill in the tables that follow from the cards, and refuse options that cannot be played."""

from citadels_sim.engine.game import Cards
from citadels_sim.engine.settings.cards import Card, ConflictError
from citadels_sim.games.gold_fortress.cards import check_together, mixes, numbered
from citadels_sim.games.gold_fortress.options import CardList, Rules
from citadels_sim.games.gold_fortress.symbols import packed


def prepare(rules: Rules, cards: Cards) -> None:
    check_together(cards)
    mix = mixes(cards)
    _prepare_list(rules.spirits, cards["spirits"], mix)
    _prepare_list(rules.treasures, cards["treasures"], mix)
    for option, most, limit, set_by in [
        ("opening_tasks", rules.max_tasks, "max_tasks", "max_tasks"),
        ("opening_tasks", rules.treasures.cards, "the number of treasure cards", "treasures"),
        ("treasures_to_win", rules.treasures.cards, "the number of treasure cards", "treasures"),
        ("sanctum", rules.spirits.cards, "the number of spirit cards", "spirits"),
    ]:
        if (value := getattr(rules, option)) > most:
            raise ConflictError(f"{option} is {value}, which is more than {limit}, {most}.", option, set_by)


def _prepare_list(card_list: CardList, cards: tuple[Card, ...], mix: dict[str, tuple[int, ...]]) -> None:
    for kind, card in enumerate(numbered(cards)):
        card_list.symbols[kind] = packed(mix[card["name"]])
        for _ in range(card["copies"]):
            card_list.deck[card_list.cards] = kind
            card_list.cards += 1
