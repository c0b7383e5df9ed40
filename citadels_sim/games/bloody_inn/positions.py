"""Positions that can be typed: the start of an action."""

from collections import Counter
from typing import Any

from citadels_sim.games.bloody_inn.actions import add_annex
from citadels_sim.games.bloody_inn.holdings import join_hand, occupy
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.rules import (
    BARN_SPACE,
    SOLO_BISTRO,
    STARTING_CHECKS,
    STARTING_PEASANTS,
    offer_actions,
)
from citadels_sim.games.bloody_inn.state import (
    MAX_GUESTS,
    NO_CARD,
    PEASANT,
    ROOMS,
    Decision,
    Kind,
    Power,
    Room,
    Secret,
    State,
    Table,
)
from citadels_sim.kit import bit, clear, copy, count, entry, members
from citadels_sim.kit.advanced import (
    NOBODY,
    Entries,
    Known,
    PositionFormat,
    Seat,
    Setup,
    Supply,
    fill,
    fill_pile,
)

_TEMPLATE = """\
# Seats count from 0, clockwise, in the order of `players`.
round = 2
first_player = 1
# The actions that all the players have taken tonight. Whose go it is follows from this.
actions_taken = 0
# The guest in each room, from room 0. For more, write { guest = "Baron", owner = 2, service = 0 }.
rooms = ["Baron", "Monk", "none", "Brigadier", "Mechanic", "Count", "Newsboy", "Novice"]
next_guest = "Abbot"
exit = ["Viscount", "Peacekeeper", "Cultivator", "Concierge"]
# The cards in the entrance stack. After the exit stack has been shuffled into it, add reshuffled = true.
entrance_size = 33
players = [
    { cash = 4, checks = 1, hand = ["Peasant", "Peasant", "Peacekeeper"] },
    { cash = 14, checks = 1, hand = ["Peasant", "Peasant"], buried = 1 },
    { cash = 5, checks = 1, hand = ["Peasant"], annexes = ["Mechanic"] },
    { cash = 4, checks = 1, hand = ["Peasant"], corpses = ["Viscount"] },
]

# For a later choice of the action, list your moves so far.
#then = ["kill"]
"""
_OF_OTHER_DECISIONS = ("arriving", "action", "fines_due")
_KEYS = (
    *("me", "decision", "round", "first_player", "actions_taken", "players", "rooms", "bistro"),
    *("next_guest", "entrance_size", "reshuffled", "unseen", "exit", *_OF_OTHER_DECISIONS),
)
_PLAYER_KEYS = ("cash", "checks", "hand", "annexes", "corpses", "buried", "space")


class _Reader:
    def __init__(self, entries: Entries, setup: Setup) -> None:
        self._entries, self._rules, self._state = entries, setup.rules, State.new()
        self._table, rules = self._state.table, setup.rules
        peasants = STARTING_PEASANTS * int(rules.seats) + SOLO_BISTRO * int(rules.seats == 1)
        self._supply = Supply(
            [*[PEASANT] * peasants, *rules.deck[: rules.guests.cards]], setup.vocabularies["card"], "card"
        )

    def state(self) -> State:
        entries, table = self._entries, self._table
        entries.only(_KEYS)
        for key in _OF_OTHER_DECISIONS:
            problem = f"only the start of an action can be typed, so leave out `{key}`. For a later choice, use `then`."
            entries.require(key, not entries.get(key), problem)
        self._read_night()
        players = entries.tables("players") or [Entries({}, entries.place)] * int(self._rules.seats)
        for seat, player in enumerate(players):
            self._read_player(seat, player)
        self._read_rooms()
        table.bistro = entries.number("bistro", 0, self._supply.left[PEASANT], self._supply.left[PEASANT])
        del self._supply.left[PEASANT]
        self._read_stacks()
        _work_out_the_rest(self._state, Table.new(), self._rules)
        for seat, player in enumerate(players):
            player.check_derived({"space": int(table.space[seat])}, ["space"])
        return self._state

    def _read_night(self) -> None:
        entries, table, seats = self._entries, self._table, int(self._rules.seats)
        table.round_number = entries.number("round", 1, 2 * MAX_GUESTS, 1)
        table.first_player = entries.seat("first_player", seats, (table.round_number - 1) % seats)
        actors = [
            int(self._rules.actor[table.first_player][each])
            for each in range(int(self._rules.actions) * seats)
        ]
        first_of_mine = actors.index(entries.seat("me", seats, table.first_player))
        table.actions_taken = entries.number("actions_taken", 0, len(actors) - 1, first_of_mine)

    def _read_player(self, seat: Seat, entries: Entries) -> None:
        entries.only(_PLAYER_KEYS)
        rules, player = self._rules, self._table.players[seat]
        player.cash = entries.number("cash", 0, rules.cash_cap, rules.first_cash[seat])
        player.checks = entries.number("checks", 0, 999, STARTING_CHECKS)
        is_untouched = not entries.settings
        hand = Entries({"hand": ["Peasant"] * STARTING_PEASANTS}, entries.place) if is_untouched else entries
        fill_pile(player.hand, self._supply.take(hand, "hand"))
        fill_pile(player.corpses, self._supply.take(entries, "corpses"))
        fill_pile(player.annexes, annexes := self._supply.take(entries, "annexes"))
        entries.require(
            "annexes", not player.annexes.kinds & ~rules.with_annex, "one of these cards has no annex."
        )
        player.buried = entries.number(
            "buried", 0, BARN_SPACE + sum(int(rules.rank[each]) for each in annexes), 0
        )

    def _guests(self, entries: Entries, key: str) -> list[Kind]:
        problem = "a peasant is never in a room or a stack."
        entries.require(key, PEASANT not in entries.names(key, self._supply.words, "card"), problem)
        return self._supply.take(entries, key)

    def _guest(self, entries: Entries, key: str) -> Kind:
        self._guests(entries, key)
        return entries.name(key, self._supply.words, "card", NO_CARD)

    def _read_rooms(self) -> None:
        entries, table, rules = self._entries, self._table, self._rules
        listed, rooms = entries.listed("rooms"), count(rules.open_rooms)
        entries.require(
            "rooms",
            len(listed) == rooms,
            f'`rooms` must list the inn\'s {rooms} rooms, with "none" for an empty one.',
        )
        fill(table.guest_in, [NO_CARD] * ROOMS)
        fill(table.served_by, [NOBODY] * ROOMS)
        for room, item in enumerate(listed):
            self._read_room(
                room,
                Entries(item if isinstance(item, dict) else {"guest": item}, entries.where("rooms") / room),
            )
        for seat in range(rules.seats):
            player = table.players[seat]
            served = sum(table.served_by[room] == seat for room in range(rooms))
            for power, used, what in (
                (Power.ROOM, count(player.rooms) - 1, "keys"),
                (Power.ROOM_SERVICE, served, "Room Service"),
            ):
                built = sum(
                    int(player.annexes.copies[card]) for card in members(int(rules.with_power[power]))
                )
                entries.require("rooms", used <= built, f"seat {seat} has more {what} than its annexes give.")

    def _read_room(self, room: Room, entries: Entries) -> None:
        entries.only(["guest", "owner", "service"])
        table, seats = self._table, self._rules.seats
        table.guest_in[room], table.served_by[room] = (
            self._guest(entries, "guest"),
            entries.seat("service", seats, NOBODY),
        )
        owner = entries.seat("owner", seats, room if room < seats else NOBODY)
        entries.require("owner", room >= seats or owner == room, f"room {room} is that of seat {room}.")
        if owner == NOBODY:
            table.white_rooms |= bit(room)
        else:
            table.players[owner].rooms |= bit(room)

    def _read_stacks(self) -> None:
        """Any guest whom the position does not name may still come, unless it lists the `unseen`."""
        entries, table = self._entries, self._table
        table.is_reshuffled, table.next_guest = (
            entries.switch("reshuffled"),
            self._guest(entries, "next_guest"),
        )
        fill_pile(table.exit_stack, self._guests(entries, "exit"))
        unseen = Counter(self._guests(entries, "unseen")) if "unseen" in entries else self._supply.left
        fill_pile(table.unseen, unseen.elements())
        most = unseen.total() + (table.next_guest != NO_CARD)
        usual = most if "unseen" in entries else None
        if not table.is_reshuffled:
            most = max(most - int(self._rules.guests_removed), 0)
            buried = sum(int(table.players[seat].buried) for seat in range(self._rules.seats))
            usual = max(most - buried * ("unseen" not in entries), 0)
        usual = 0 if table.next_guest == NO_CARD and table.is_reshuffled else usual
        table.entrance_size = entries.number("entrance_size", 0, most, usual)
        problem = "`next_guest` names the top card of the entrance, unless that is empty."
        entries.require("next_guest", (table.next_guest == NO_CARD) == (table.entrance_size == 0), problem)


@entry
def _work_out_the_rest(state: State, typed: Table, rules: Rules) -> None:
    """Lay the typed cards again, through the rules that keep count of them."""
    table = state.table
    copy(typed, table)
    table.vacant_rooms = rules.open_rooms
    for room in members(rules.open_rooms):
        if typed.guest_in[room] != NO_CARD:
            occupy(table, rules, room, typed.guest_in[room])
    for seat in range(rules.seats):
        player, hand, annexes = table.players[seat], typed.players[seat].hand, typed.players[seat].annexes
        clear(player.hand)
        clear(player.annexes)
        table.space[seat] = BARN_SPACE - player.buried
        for card in members(hand.kinds | annexes.kinds):
            for _ in range(hand.copies[card]):
                join_hand(player, rules, card)
            for _ in range(annexes.copies[card]):
                add_annex(table, rules, seat, card)
    offer_actions(state, rules)


def _read(entries: Entries, setup: Setup) -> Known:
    return Known.of(_Reader(entries, setup).state())


def _check_history(entries: Entries, table: Table, rules: Rules) -> None:
    """Every round fills all the rooms afresh, so the round and the guests who have come go together."""
    if "round" not in entries:
        return
    rooms, stack = count(rules.open_rooms), int(rules.guests.cards) - int(rules.guests_removed)
    left = int(table.entrance_size) if "entrance_size" in entries else 0
    most = (2 * stack if table.is_reshuffled else stack) - left
    fewest = stack + 1 if table.is_reshuffled else most if "entrance_size" in entries else 1
    first, last = -(-fewest // rooms), -(-most // rooms)
    span = f"round {first}" if first == last else f"a round from {first} to {last}"
    problem = f"{rooms} guests come in each round, from a stack of {stack}, so this must be {span}."
    entries.require(
        "round", first <= table.round_number <= last, f"{problem} Check `entrance_size` and `reshuffled` too."
    )


def _words(view: dict[str, Any], table: Table, secret: Secret, rules: Rules) -> dict[str, Any] | None:
    if table.decision != Decision.ACTION:
        return None
    view["players"] = [
        {key: value for key, value in each.items() if key != "space" and value != []}
        for each in view["players"]
    ]
    return {key: value for key, value in view.items() if key not in _OF_OTHER_DECISIONS}


POSITIONS = PositionFormat("the start of an action", _read, _words, _TEMPLATE, check_history=_check_history)
