"""Positions built by hand."""

from dataclasses import dataclass
from enum import IntEnum
from types import SimpleNamespace

from citadels_sim.engine.piles import add
from citadels_sim.games.bloody_inn.actions import add_annex
from citadels_sim.games.bloody_inn.holdings import join_hand, occupy
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules import run_on
from citadels_sim.games.bloody_inn.state import NO_CARD, ROOMS, Next, State
from citadels_sim.jit.kernels import entry
from citadels_sim.jit.memory import clear
from tests.support.scenario import Scenario

ENTRANCE = ["Baron"] * 40


def peasants(number):
    return ["Peasant"] * number


@dataclass
class Player:
    cash: int = 5
    checks: int = 0
    hand: list = ()
    annexes: list = ()  # by the guests who built them
    corpses: list = ()
    buried: int = 0


class Place(IntEnum):
    HAND = 0
    ANNEXES = 1
    CORPSES = 2
    ROOM = 3
    UNSEEN = 4
    EXIT = 5


@entry
def _clear_table(state: State, rules: Rules) -> None:
    table = state.table
    clear(table.unseen)
    table.lodgers, table.police, table.vacant_rooms = 0, 0, rules.open_rooms
    for room in range(ROOMS):
        table.guest_in[room] = NO_CARD
    for seat in range(rules.seats):
        clear(table.players[seat].hand)
        clear(table.players[seat].crew)


@entry
def _put(state: State, rules: Rules, card: int, place: int, number: int) -> None:
    """`number` is a seat or a room."""
    table = state.table
    if place == Place.HAND:
        join_hand(table.players[number], rules, card)
    elif place == Place.ANNEXES:
        add_annex(table, rules, number, card)
    elif place == Place.CORPSES:
        add(table.players[number].corpses, card)
    elif place == Place.ROOM:
        occupy(table, rules, number, card)
    else:
        add(table.unseen if place == Place.UNSEEN else table.exit_stack, card)


@entry
def _begin_night(state: State, rules: Rules) -> None:
    run_on(state, rules, Next.ACTION)


class Position(Scenario):
    def __getitem__(self, seat):
        """A seat's holdings, as a view gives them."""
        return SimpleNamespace(**self.view(0)["players"][seat])

    @property
    def seen(self):
        return SimpleNamespace(**self.view(0))

    @property
    def guests(self):
        return [room["guest"] for room in self.seen.rooms]

    @property
    def scores(self):
        return self.outcome()["scores"]

    def finish_night(self):
        """Everyone passes, up to the next decision of another kind."""
        night = self.table.round_number
        while not self.is_over and self.decision == "action" and self.table.round_number == night:
            self.play("pass")
        return self

    def finish_round(self):
        """Everyone passes, and then keeps all their accomplices."""
        self.finish_night()
        while not self.is_over and self.decision == "dismiss":
            self.play("none")
        return self

    def fill_rooms(self):
        while not self.is_over and self.decision == "lodge":
            self.play(self.options[0])
        return self


def position(
    *players, rooms=(), bistro=0, entrance=ENTRANCE, exit=(), reshuffled=True, rules="standard", seats=2
):
    """Seat 0's first action of round 1. Players who are not given have 5F and nothing else.

    The entrance is listed from the top, and is the second stack unless `reshuffled` is false.
    """
    game = Position("bloody-inn", max(seats, len(players)), rules)
    state, table = game.state, game.table
    numbers = {name: number for number, name in game.variant.ruleset.vocabularies["card"].names.items()}

    def put(cards, place, number=0):
        for card in filter(None, cards):
            _put(state, game.rules, numbers[card], place, number)

    _clear_table(state, game.rules)
    for seat, player in enumerate([*players, *[Player()] * (seats - len(players))]):
        holdings = table.players[seat]
        holdings.cash, holdings.checks, holdings.buried = player.cash, player.checks, player.buried
        table.space[seat] -= player.buried
        put(player.hand, Place.HAND, seat)
        put(player.annexes, Place.ANNEXES, seat)
        put(player.corpses, Place.CORPSES, seat)
    for room, guest in enumerate(rooms):
        put([guest], Place.ROOM, room)
    put(exit, Place.EXIT)
    put(entrance[1:], Place.UNSEEN)
    state.entrance[: len(entrance)] = [numbers[guest] for guest in reversed(entrance)]
    table.entrance_size, table.next_guest = len(entrance), numbers[entrance[0]] if entrance else NO_CARD
    table.bistro, table.is_reshuffled = bistro, reshuffled
    _begin_night(state, game.rules)
    game.events = game.new_events()
    return game


def last_night(*players, **others):
    return position(*players, entrance=[], **others)
