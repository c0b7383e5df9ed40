"""The save pile, as the support page makes and reads it. A pile is (name, is face up) pairs, from the top."""

from tests.gold_fortress.referee.table import Position, every_copy

HEADING = "gold-fortress save pile 1"


def read(text):
    lines = [line.partition("#")[0].strip() for line in text.splitlines()]
    heading, *cards = filter(None, lines)
    assert heading == HEADING, f"the file starts with {heading!r}"
    sides_and_names = [card.split(maxsplit=1) for card in cards]
    return [(name, {"up": True, "down": False}[side]) for side, name in sides_and_names]


def face_up(cards):
    return [(card, True) for card in cards]


def face_down(cards):
    return [(card, False) for card in cards]


def save(position):
    pile = face_down(position.treasure_deck) + face_up(position.tasks)
    pile += face_down(position.mana_deck) + face_up(position.sanctum)
    for column in position.columns:
        pile += face_down(column[:1]) + face_up(reversed(column[1:]))
    for treasure, cards in position.altar:
        pile += face_up([treasure, *cards])
    return pile


def load(pile, rules):
    """Decides where each card goes by what lies face up, and by nothing else."""
    pile, treasures = list(pile), every_copy(rules.treasures)

    def top():
        if not pile:
            return "nothing"
        name, is_face_up = pile[0]
        return "a back" if not is_face_up else "a treasure" if name in treasures else "a spirit"

    def take():
        assert pile, "the pile runs out while loading"
        return pile.pop(0)[0]

    def take_while(seen):
        cards = []
        while top() == seen:
            cards.append(take())
        return cards

    position = Position(columns=[[] for _ in range(rules.columns)])
    provisional = take_while("a back")
    if top() == "a treasure":
        position.tasks = take_while("a treasure")
        position.mana_deck = take_while("a back")
    position.sanctum = [take() for _ in range(rules.sanctum)]
    for column in position.columns:
        if top() == "a back":
            column.append(take())
            column += reversed(take_while("a spirit"))
    for _ in range(rules.treasures_to_win - 1):
        if top() == "a treasure":
            position.altar.append((take(), take_while("a spirit")))
    if position.tasks:
        position.treasure_deck = provisional
    else:
        count = len(treasures) - len(position.altar)
        position.treasure_deck, position.mana_deck = provisional[:count], provisional[count:]
    assert not pile, f"cards are left over after loading: {pile}"
    return position
