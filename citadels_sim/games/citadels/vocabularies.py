"""The words for each kind of action."""

from collections.abc import Sequence

from citadels_sim.engine.effects.in_play import Held
from citadels_sim.engine.game import Cards, Vocabularies
from citadels_sim.engine.settings.cards import ConflictError
from citadels_sim.engine.vocabulary import Vocabulary, word
from citadels_sim.games.citadels.cards import district_words, in_deck
from citadels_sim.games.citadels.casting import cast_of, character_words
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.prepare import is_extended
from citadels_sim.games.citadels.words import (
    FIRST_ACTION,
    FIRST_RANKS_ACTION,
    JAPANESE_COLOURS,
    MOST_ACTIONS,
    Answer,
    Colour,
    Move,
    Payment,
    Resource,
)
from citadels_sim.jit.bits import bit, lowest

# What a script calls all the moves of effects, without and with a price.
_FREE, _PAID = ("free-action", "paid-action")
_ALL_MOVES = Vocabulary({int(move): word(move) for move in Move}, {_FREE: 0, _PAID: 0})
_ORIGINAL_MOVES = Vocabulary(
    {int(move): word(move) for move in Move if move <= Move.END},
    {word(move): 0 for move in Move if move > Move.END} | {_FREE: 0, _PAID: 0},
)


def vocabularies(cards: Cards) -> Vocabularies:
    return {
        "colour": Vocabulary.of(Colour, JAPANESE_COLOURS),
        "payment": Vocabulary.of(Payment),
        "resource": Vocabulary.of(Resource),
        "answer": Vocabulary.of(Answer),
    }


def vocabularies_in_play(rules: Rules, cards: Cards) -> Vocabularies:
    cast = cast_of(rules)
    return {
        "character": character_words(cast),
        "move": _ALL_MOVES if is_extended(cast, in_deck(rules, cards)) else _ORIGINAL_MOVES,
        "district": district_words(rules, cards),
    }


def vocabularies_of_effects(plain: Vocabularies, held: Sequence[Held]) -> Vocabularies:
    """Name the move of each `action`."""
    moves, aliases, districts = dict(plain["move"].names), dict(plain["move"].aliases), 0
    for each in sorted(held, key=lambda each: each.numbers):
        for action in (effect for effect in each.effects if effect.trigger == "action" and each.numbers):
            if each.kind == "district":
                move, districts = FIRST_ACTION + districts, districts + 1
            else:
                move = FIRST_RANKS_ACTION + lowest(each.numbers)
            moves[move] = f"use {each.label}"
            aliases[_PAID if any(step in ("pay", "lose") for step, _ in action.steps) else _FREE] |= bit(move)
    if districts > MOST_ACTIONS:
        raise ConflictError(
            f"{MOST_ACTIONS} districts at most may have an `action`, not {districts}.", "cards"
        )
    return {"move": Vocabulary(moves, aliases)}
