"""The words for each kind of action."""

from citadels_sim.engine.game import Cards, Vocabularies
from citadels_sim.engine.vocabulary import Vocabulary, word
from citadels_sim.games.citadels.cards import district_words, in_deck
from citadels_sim.games.citadels.casting import cast_of, character_words
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.prepare import is_extended
from citadels_sim.games.citadels.words import JAPANESE_COLOURS, Answer, Colour, Move, Payment, Resource

_ORIGINAL_MOVES = Vocabulary(
    {int(move): word(move) for move in Move if move <= Move.END},
    {word(move): 0 for move in Move if move > Move.END},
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
        "move": Vocabulary.of(Move) if is_extended(cast, in_deck(rules, cards)) else _ORIGINAL_MOVES,
        "district": district_words(rules, cards),
    }
