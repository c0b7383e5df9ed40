"""The save pile: a whole position as one pile of cards. The procedure is known, and exact."""

from dataclasses import asdict

from citadels_sim.engine.game import Cards, Vocabularies
from citadels_sim.engine.optional.saves import Loaded, SaveFile, SaveFormat
from citadels_sim.games.gold_fortress.options import Rules
from citadels_sim.games.gold_fortress.saves.checks import check_all_named, check_complete, check_layout
from citadels_sim.games.gold_fortress.saves.pile import stack, unstack
from citadels_sim.games.gold_fortress.saves.position import position_of, summary
from citadels_sim.games.gold_fortress.saves.resume import record_of, resume
from citadels_sim.games.gold_fortress.saves.text import read_pile, write_pile
from citadels_sim.games.gold_fortress.state import State
from citadels_sim.games.gold_fortress.words import Decision
from citadels_sim.inputs.errors import error_context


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
