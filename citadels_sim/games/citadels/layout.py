"""How Citadels is shown: the table, the characters' cards, the sum behind a score, and the words for moves."""

from collections.abc import Iterator

from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import SCORING_POWERS
from citadels_sim.games.citadels.state import Table
from citadels_sim.games.citadels.words import ROLES, Character
from citadels_sim.kit import has
from citadels_sim.kit.advanced import Layout, ScoreParts, Seat, View, Vocabularies, card_names, word

_ABILITIES = {
    Character.ASSASSIN: "Name a character, who loses their turn.",
    Character.THIEF: "Name a character, and take their gold when they are called.",
    Character.MAGICIAN: "Swap hands with a rival, or redraw any of your cards.",
    Character.KING: "Take the crown, and so pick first.",
    Character.BISHOP: "Your city is safe from rank 8.",
    Character.MERCHANT: "Take extra gold.",
    Character.ARCHITECT: "Draw extra cards, and build several districts.",
    Character.WARLORD: "Pay to destroy a district.",
    Character.WITCH: "Gather, and name a character whose turn you then take.",
    Character.MAGISTRATE: "Put warrants on three characters. The real one takes a district as it is built.",
    Character.SPY: "See a hand, and gain for its cards of a colour that you name.",
    Character.BLACKMAILER: "Threaten two characters, who pay half their gold or risk it all.",
    Character.WIZARD: "Take a card from a hand that you see, and build it at once if you wish.",
    Character.SEER: "Take a card from each hand, and give one back to each. Build two districts.",
    Character.EMPEROR: "Give the crown to a rival, for a gold or a card.",
    Character.PATRICIAN: "Take the crown. Your income is in cards.",
    Character.ABBOT: "Your income is in gold or cards, and the richest rival gives you a gold.",
    Character.CARDINAL: "Your income is in cards. Buy a rival's gold with cards, to build.",
    Character.ALCHEMIST: "Get back the gold that you build with.",
    Character.TRADER: "Build any number of green districts.",
    Character.NAVIGATOR: "Take four gold or four cards, and build nothing.",
    Character.SCHOLAR: "Keep one of seven cards. Build two districts.",
    Character.DIPLOMAT: "Exchange a district with a rival, and pay any difference.",
    Character.MARSHAL: "Buy a rival's cheap district.",
    Character.QUEEN: "Take three gold if you sit beside rank 4.",
    Character.ARTIST: "Pay a gold to add a point to a district, twice.",
    Character.TAX_COLLECTOR: "Collect the tax that is paid on every district built.",
}
_OF_THE_ROUND = ("called", "killed", "robbed", "bewitched", "warrants", "threats", "tax", "city_size")
_OWN = ("set_aside", "real_warrant", "real_threat")


def _arrange(view: View, me: Seat) -> View:
    def player(seat: Seat, known: View) -> View:
        seen = view["seen"]["cards"] if view.get("seen") and view["seen"]["seat"] == seat else []
        own = {
            key: view.get(key) for key in ("drawn", "tucked", "deck", *_OWN) if view.get(key) and seat == me
        }
        return {
            "score": known["score"],
            "gold": known["gold"],
            "crown": view["crown"] == seat,
            "first to finish": view["first_finisher"] == seat,
            "under the Museum": known.get("museum") or None,
            "character": view["characters"] if seat == me else known["revealed"],
            "hand": view["hand"] if seat == me else seen,
            "hand_size": known["hand_size"],
            "city": _city(known),
            **own,
        }

    return {
        "round": view["round"],
        **{key: view.get(key) or None for key in _OF_THE_ROUND},
        "deck_size": view["deck_size"],
        "face up": view["face_up"],
        **({"being built": [view["building"]]} if view.get("building") else {}),
        "players": [player(seat, known) for seat, known in enumerate(view["players"])],
    }


def _city(player: View) -> list[object]:
    city = list(player["city"])
    for name in player.get("beautified", ()):
        city[city.index(name)] = {"card": name, "note": "beautified"}
    return city


def _score_parts(table: Table, rules: Rules, vocabularies: Vocabularies, seat: Seat) -> ScoreParts:
    city, words = table.cities[seat], vocabularies["district"]

    def parts() -> Iterator[tuple[str, int]]:
        numbers = {name: number for number, name in words.names.items()}
        yield from ((name, int(rules.value[numbers[name]])) for name in card_names(city.cards, words.names))
        yield "the Artist's gold", int(city.beautified.cards)
        if has(table.completed, seat):
            is_first = table.first_finisher == seat
            yield (
                ("first complete city", int(rules.first_bonus))
                if is_first
                else ("complete city", int(rules.finish_bonus))
            )
        yield "powers", int(city.points)

    listed = list(parts())
    rest = int(table.scores[seat]) - sum(points for _, points in listed)
    is_for_colours = rest == rules.colour_bonus and not city.powers & SCORING_POWERS
    return [
        each for each in (*listed, ("five colours" if is_for_colours else "other bonuses", rest)) if each[1]
    ]


LAYOUT = Layout(
    _arrange,
    faces={
        word(character): {
            "corner": role.rank + 1,
            "colour": None if role.income is None else word(role.income),
            "text": _ABILITIES[character] + ("" if role.income is None else f" Income: {word(role.income)}."),
        }
        for character, role in ROLES.items()
    },
    score_parts=_score_parts,
    moves={
        "pick": "take the {}",
        "set_aside": "set the {} aside",
        **{name: f"{name} the {{}}" for name in ("kill", "rob", "bewitch")},
        "accuse": "guess the {}",
        "redraw none": "stop, and draw",
        "build_now": "build the {} now",
        "build_now none": "keep it in hand",
        "rescue": "rescue the {}",
        "rescue none": "let it go",
        **{
            name: f"{name} the {{}}" for name in ("build", "keep", "destroy", "redraw", "discard", "beautify")
        },
        **dict.fromkeys(("fetch", "plunder", "take", "acquire"), "take the {}"),
        **dict.fromkeys(("attack", "armory"), "attack {}"),
        "swap": "swap hands with {}",
        "laboratory": "give the {} to the Laboratory",
        "museum": "put the {} under the Museum",
        "demolish": "destroy the {}",
        "crown": "crown {}",
        "spy": "spy on {}",
        "guess": "look for {} cards",
        "conjure": "see the hand of {}",
        "seize": "turn to the city of {}",
        "exchange": "turn to the city of {}",
        "target": "choose {}",
        "either": "do the {} thing",
    },
    details=(
        *("build", "kill", "rob", "swap", "attack", "destroy", "laboratory", "museum", "armory", "demolish"),
        *("crown", "spy", "guess", "conjure", "seize", "exchange", "acquire", "beautify", "target", "either"),
        *("discard", "accuse"),
    ),
    later={"assassin": "kill", "thief": "rob", "witch": "bewitch"},
    draft=("pick", "set_aside"),
    harms={
        ("turn_lost", "seat"): "you are killed",
        ("steal", "victim"): "you are robbed",
        ("destroy", "owner"): "you lose a district to the Warlord",
        ("confiscate", "builder"): "you lose a district to the Magistrate",
        ("seize", "owner"): "you lose a district to the Marshal",
        ("swap", "other"): "you lose your hand to the Magician",
    },
    gains={
        ("steal", "seat"): "you rob a rival",
        ("complete", "seat"): "you complete your city",
        ("build", "seat"): "you build",
        ("crown", "seat"): "you take the crown",
    },
)
