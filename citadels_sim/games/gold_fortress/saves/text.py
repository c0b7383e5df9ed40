"""A pile as a text file: a heading, and then a line for each card from the top, such as `up AB`."""

import re
from collections.abc import Iterable, Mapping

from citadels_sim.engine.game import Cards
from citadels_sim.engine.optional.saves import SaveFile
from citadels_sim.games.gold_fortress.cards import COMMENT, UNSEEN
from citadels_sim.games.gold_fortress.saves.pile import DOWN, UP, Packet, PileCard
from citadels_sim.games.gold_fortress.words import CAVEAT, MAX_CARDS
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import narrow, normal, spelling

TITLE, VERSION = "gold-fortress save pile", 1

_FACES = {"up": UP, "down": DOWN, "表": UP, "裏": DOWN}
_LINE = re.compile(rf"(?:(\d+)\s*)?({'|'.join(_FACES)})\s+(.+)", re.IGNORECASE)


def write_pile(packets: Iterable[Packet]) -> str:
    lines = [f"{TITLE} {VERSION}", f"{COMMENT} {CAVEAT}"]
    for title, cards in packets:
        if cards:
            lines += ["", f"{COMMENT} {title}"]
            lines += [f"{'up' if is_up else 'down':<4} {' '.join(name.split())}" for is_up, name in cards]
    return "\n".join([*lines, ""])


def read_pile(file: SaveFile, cards: Cards) -> list[PileCard]:
    is_treasure = {card["name"]: sort == "treasures" for sort, listed in cards.items() for card in listed}
    lines = [
        (f"{file.name}:{number}", content)
        for number, line in enumerate(file.text.split("\n"), 1)
        if (content := narrow(line).partition(COMMENT)[0].strip())
    ]
    where, heading = lines[0] if lines else (file.name, "")
    with error_context(where):
        _check_heading(heading)
    pile: list[PileCard] = []
    for where, line in lines[1:]:
        with error_context(where):
            pile += _cards_on(line, where, is_treasure)
            if len(pile) > 4 * MAX_CARDS:
                raise InputError("the pile has far more cards than the game.")
    return pile


def _check_heading(line: str) -> None:
    title, _, version = normal(line).rpartition("_")
    if title != normal(TITLE):
        raise InputError(f'a save file begins with the line "{TITLE} {VERSION}".')
    if version != str(VERSION):
        raise InputError(f"this is version {version} of the save pile, but only {VERSION} can be read.")


def _cards_on(line: str, where: str, is_treasure: Mapping[str, bool]) -> list[PileCard]:
    parts = _LINE.fullmatch(line)
    if not parts:
        raise InputError(f'expected "up NAME" or "down NAME", not {values.shown(line)}.')
    number = values.whole_number(parts[1] or 1, "the number of cards", 1, 2 * MAX_CARDS)
    is_up, name = _FACES[parts[2].lower()], parts[3]
    if name == UNSEEN and is_up:
        raise InputError(f'"{UNSEEN}" is face up, so give its name.')
    if name != UNSEEN and name not in is_treasure:
        name = spelling(name, is_treasure, "card", "For cards of your own, give their files in --rules.")
    return [PileCard(name, is_up, is_treasure.get(name), where)] * number
