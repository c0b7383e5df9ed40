"""Positions that can be typed: any choice in the draft, the start of a turn, and the cards that it has drawn."""

from citadels_sim.engine.optional.positions import PositionFormat
from citadels_sim.games.citadels.positions.reading import check_history, read
from citadels_sim.games.citadels.positions.recall import recall
from citadels_sim.games.citadels.positions.writing import TEMPLATE, words

POSITIONS = PositionFormat(
    "a choice in the draft, or the start of a turn", read, words, TEMPLATE, recall, check_history
)
