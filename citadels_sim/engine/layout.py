"""How a game is shown to people: its table, the sum behind a score, and the words for its moves.

Every part has a default that follows from the game's view, so a game need not have a layout.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

View = dict[str, Any]
ScoreParts = Sequence[tuple[str, int]]


@dataclass(frozen=True)
class Layout:
    # arrange(view, seat) gives what to draw of a seat's view, in the order to draw it. It has the form of a view: facts
    # and lists of cards, with each player's own under "players". `NAME_size` counts a list, with its hidden cards.
    # A card may be a mapping, with its name as "card" and a "note".
    arrange: Callable[[View, int], View] | None = None
    # What is printed on things that no card file lists, by name: any of "corner", "colour" and "text".
    faces: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    corner: str = "cost"  # the column that is printed in a card's corner
    caption: Callable[[Mapping[str, Any]], str] | None = (
        None  # of a listed card. By default, its other columns
    )
    # score_parts(table, rules, vocabularies, seat) says what a final score is made of; by default, each round's gain.
    score_parts: Callable[[Any, Any, Any, int], ScoreParts] | None = None

    # By decision, the words for an action, with {} for its name. A key such as "bribe none" is for one action.
    moves: Mapping[str, str] = field(default_factory=dict)
    # The decisions that complete a move. By default, any of another kind that the same seat is sure to be asked next.
    details: Collection[str] | None = None
    # By an action of the draft, the decision that completes it later in the round.
    later: Mapping[str, str] = field(default_factory=dict)
    draft: Collection[str] = ()  # those decisions
    # By an event and the field that holds a seat, what then befalls that seat, as in "you are robbed".
    harms: Mapping[tuple[str, str], str] = field(default_factory=dict)
    gains: Mapping[tuple[str, str], str] = field(default_factory=dict)
