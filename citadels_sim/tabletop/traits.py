"""What cards of different kinds have in common. By these, a network or a script can judge a new card."""

from citadels_sim.engine.observation import VALUE_ONE
from citadels_sim.tabletop.decks import Face, Word
from citadels_sim.tabletop.design import Design

_MOST_WORDS = 16  # in a column of categories, such as colours. One with more is names or prose


class Traits:
    """Each column of numbers is one trait, and so is each word in a column of categories."""

    def __init__(self, design: Design) -> None:
        faces = [face for _, face in design.faces(design.usual_cards)]
        self.scales: dict[str, int] = {}
        self.categories: list[tuple[str, str]] = []
        for name, column in design.columns.items():
            found = dict.fromkeys(face[name] for face in faces if face[name])
            if not isinstance(column, Word) and name != "copies":
                self.scales[name] = max(map(abs, found), default=1)
            elif isinstance(column, Word) and name != "name" and len(found) <= _MOST_WORDS:
                self.categories += [(name, word) for word in found]
        self.names = [*self.scales, *(f"{name} {word}" for name, word in self.categories)]

    def of(self, face: Face) -> list[tuple[int, int]]:
        """Return the place and the value, in fixed point, of each trait that is not 0."""
        sizes = [max(-7, min(7, face[name] / scale)) for name, scale in self.scales.items()]
        found = [*sizes, *(face[name] == word for name, word in self.categories)]
        return [(place, round(VALUE_ONE * each)) for place, each in enumerate(found) if each]
