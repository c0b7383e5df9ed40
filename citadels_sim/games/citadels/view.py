"""What one seat knows, in plain values."""

from typing import Any

from citadels_sim.engine.components.piles import Pile, card_names
from citadels_sim.engine.game import Vocabularies
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.state import Marks, Secret, Table
from citadels_sim.games.citadels.words import NO_CARD, Character, Power
from citadels_sim.jit.bits import Mask, count, has, lowest, members

# A view has each of these keys only if one of its cards is in the game.
_ONLY_WITH: dict[str, tuple[Character | Power, ...]] = {
    "bewitched": (Character.WITCH,),
    "warrants": (Character.MAGISTRATE,),
    "real_warrant": (Character.MAGISTRATE,),
    "threats": (Character.BLACKMAILER,),
    "real_threat": (Character.BLACKMAILER,),
    "seen": (Character.SPY, Character.WIZARD),
    "tax": (Character.TAX_COLLECTOR,),
    "building": (
        Character.MAGISTRATE,
        Character.CARDINAL,
        Power.FRAMEWORK,
        Power.NECROPOLIS,
        Power.THIEVES_DEN,
    ),
    "swapped": (Power.THEATER,),
    "gave": (Power.THEATER,),
    "got": (Power.THEATER,),
    "tucked": (Power.MUSEUM,),
    "beautified": (Character.ARTIST,),
    "museum": (Power.MUSEUM,),
}


def _is_in_game(rules: Rules, card: Character | Power) -> bool:
    return has(rules.in_cast, card) if isinstance(card, Character) else bool(rules.with_power[card])


def view(table: Table, secret: Secret, rules: Rules, vocabularies: Vocabularies) -> dict[str, Any]:
    characters, districts = vocabularies["character"], vocabularies["district"].names
    absent = {key for key, needs in _ONLY_WITH.items() if not any(_is_in_game(rules, each) for each in needs)}

    def in_play(values: dict[str, Any]) -> dict[str, Any]:
        return {key: value for key, value in values.items() if key not in absent}

    def cards(pile: Pile) -> list[str]:
        return card_names(pile, districts)

    def the_one(ranks: Mask) -> str | None:
        return characters.names[lowest(ranks)] if count(ranks) == 1 else None

    def real(marks: Marks, signed: Mask) -> str | None:
        return the_one(signed or marks.suspects)

    def player(seat: Seat) -> dict[str, Any]:
        city = table.cities[seat]
        return {
            "gold": int(table.gold[seat]),
            "hand_size": int(table.hand_size[seat]),
            "city": cards(city.cards),
            "score": int(table.scores[seat]),
            "revealed": characters.listed(table.shown[seat]),
            "beautified": cards(city.beautified),
            "museum": int(table.exhibits) if has(city.powers, Power.MUSEUM) else 0,
        }

    values = {
        "round": int(table.round_number),
        "crown": int(table.crown),
        "first_picker": int(table.first_picker),
        "first_finisher": None if table.first_finisher == NOBODY else int(table.first_finisher),
        "deck_size": int(table.deck_size),
        "face_up": characters.listed(table.face_up),
        "unanswered": characters.listed(table.unanswered),
        "called": characters.names.get(table.called),
        "killed": characters.names.get(table.killed),
        "robbed": characters.names.get(table.robbed),
        "players": [in_play(player(seat)) for seat in range(rules.seats)],
        "hand": cards(secret.hand),
        "drawn": [districts[secret.drawn[place]] for place in range(secret.drawn_count)],
        "characters": characters.listed(secret.characters),
        "set_aside": characters.listed(secret.set_aside),
        "offered": [characters.listed(secret.offered[pick]) for pick in range(secret.picks_begun)],
        "passed": [characters.listed(secret.passed[pick]) for pick in range(secret.picks_begun)],
        "bewitched": characters.names.get(table.bewitched),
        "warrants": characters.listed(table.warrants.on),
        "real_warrant": real(table.warrants, secret.real_warrant),
        "threats": characters.listed(table.threats.on),
        "real_threat": real(table.threats, secret.real_threat),
        "seen": {"seat": lowest(secret.watching), "cards": cards(secret.seen)} if secret.watching else None,
        "tax": int(table.tax),
        "building": None if table.turn.site == NO_CARD else districts[table.turn.site],
        "swapped": list(members(table.swapped)),
        "gave": the_one(secret.gave),
        "got": the_one(secret.got),
        "tucked": cards(secret.tucked),
    }
    return in_play(values)
