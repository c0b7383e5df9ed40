"""Positions that can be typed: any choice in the draft, the start of a turn, and the cards that it has drawn."""

from citadels_sim.games.citadels.positions.format import TEMPLATE, check_history, read, words
from citadels_sim.games.citadels.positions.recall import recall
from citadels_sim.kit.advanced import PositionFormat

POSITIONS = PositionFormat(
    "a choice in the draft, or the start of a turn", read, words, TEMPLATE, recall, check_history
)
