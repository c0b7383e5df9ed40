"""Positions built by hand."""

from dataclasses import dataclass

from citadels_sim.engine.machine import NOBODY
from citadels_sim.engine.vocabulary import word
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import add_artists_gold, add_to_city
from citadels_sim.games.citadels.rules.machine import run_on
from citadels_sim.games.citadels.rules.player import add_to_hand
from citadels_sim.games.citadels.state import State
from citadels_sim.games.citadels.words import ROLES, Character, Next, Unique
from citadels_sim.jit.bits import bit
from citadels_sim.jit.kernels import entry
from tests.support.scenario import Scenario

SEVEN = ["Temple", "Church", "Monastery", "Tavern", "Market", "Docks", "Prison"]  # 14 points, three colours
DECK = ["Manor", "Castle", "Palace", "Harbor", "Fortress", "Cathedral"]


@dataclass
class Player:
    gold: int = 0
    hand: list = ()
    city: list = ()
    also: str | None = None  # a second character
    beautified: list = ()


@entry
def _place(state: State, rules: Rules, seat: int, district: int, is_built: bool) -> None:
    if is_built:
        add_to_city(state.table, rules, seat, district)
    else:
        add_to_hand(state, seat, district)


@entry
def _beautify(state: State, rules: Rules, seat: int, district: int) -> None:
    add_artists_gold(state.table, rules, seat, district)


@entry
def _call_next(state: State, rules: Rules) -> None:
    run_on(state, rules, Next.CALL)


class Position(Scenario):
    def __getitem__(self, seat):
        """A seat's gold, hand and city, with the cards from the cheapest up."""
        view = self.view(seat)
        return Player(view["players"][seat]["gold"], view["hand"], view["players"][seat]["city"])

    @property
    def deck(self):
        names, top = self.variant.ruleset.vocabularies["district"].names, self.state.deck_top
        return [names[district] for district in self.state.deck[top : top + self.table.deck_size]]

    def targets(self):
        """Each (seat, district) that the Warlord can destroy now."""
        seats = self.options_after("destroy") if "destroy" in self.options else []
        return {(int(seat[-1]), card) for seat in seats for card in self.options_after("destroy", seat)}

    @property
    def golds(self):
        return [player["gold"] for player in self.view(0)["players"]]

    @property
    def scores(self):
        return [player["score"] for player in self.view(0)["players"]]

    def skip_turn(self):
        return self.play("gold", "end")

    def finish_round(self):
        """Everyone left gathers gold and does nothing else."""
        number = self.table.round_number
        while not self.is_over and self.table.round_number == number:
            self.play("gold" if "gold" in self.options else "end")
        return self


def _rank(name):
    return ROLES[Character[name.upper()]].rank


def position(rules="standard", deck=DECK, killed=None, crown=0, cards=None, seats=2, **players):
    """Round 2, with the players seated in the order given, at the call of the first one's character.

    Characters of lower rank have had their turns.
    """
    game = Position(
        "citadels",
        f"{max(seats, len(players))}xrandom",
        f"{rules}:starting_cards=0:starting_gold=0",
        cards=cards,
    )
    state, table = game.state, game.table
    numbers = {name: number for number, name in game.variant.ruleset.vocabularies["district"].names.items()}
    first = _rank(next(iter(players)))
    table.face_up, table.crown, table.called = 0, crown, first - 1
    table.killed = _rank(killed) if killed else NOBODY
    table.deck_size = len(deck)
    state.deck[: len(deck)] = [numbers[name] for name in deck]
    for seat, (name, player) in enumerate(players.items()):
        table.gold[seat] = player.gold
        for card in player.hand:
            _place(state, game.rules, seat, numbers[card], False)
        for card in player.city:
            _place(state, game.rules, seat, numbers[card], True)
        for card in player.beautified:
            _beautify(state, game.rules, seat, numbers[card])
        for character in (_rank(each) for each in (name, player.also) if each):
            state.holder[character] = seat
            state.held |= bit(character)
            if character < first:
                table.shown_by[character] = seat
                table.revealed |= bit(character)
                table.shown[seat] |= bit(character)
                if game.rules.character[character] == Character.BISHOP and killed != "bishop":
                    table.protected = bit(seat)
    table.round_number = 2
    _call_next(state, game.rules)
    game.events = game.new_events()
    return game


def position_2016(changes="", seats=4, cast=(), deck=DECK, killed=None, crown=0, **players):
    """The same under `edition-2016`, with every unique district, and these players' characters in the cast.

    Any further seats have no character. `cast` names characters that nobody holds.
    """
    names = [*cast, *players, *(player.also for player in players.values() if player.also)]
    rules = f"edition-2016:uniques={'+'.join(map(word, Unique))}:characters={'+'.join(names)}"
    return position(f"{rules}:{changes}".rstrip(":"), deck, killed, crown, seats=seats, **players)
