"""The part of a position that outlasts a round: gold, hands and cities."""

from collections import Counter
from collections.abc import Sequence

from citadels_sim.engine.components.piles import fill_pile
from citadels_sim.engine.entries import Entries, Supply
from citadels_sim.engine.machine import MAX_SEATS, NOBODY, Seat
from citadels_sim.engine.optional.positions import Setup
from citadels_sim.games.citadels.options import Duplicates, Rules
from citadels_sim.games.citadels.rules.city import add_artists_gold, add_to_city, update_barred, update_score
from citadels_sim.games.citadels.state import OUT_OF_REACH, State, Table
from citadels_sim.games.citadels.words import Character, District, Power
from citadels_sim.jit.bits import bit, has, mask_of
from citadels_sim.jit.kernels import entry

MOST_GOLD = 999
_BUILD, _BEAUTIFY, _SETTLE = range(3)


class Holdings:
    """Making one checks the holdings and fills in all but the cities, which need compiled code."""

    def __init__(self, state: State, entries: Entries, players: Sequence[Entries], setup: Setup) -> None:
        self._state, self._entries, self._players, self._rules = state, entries, players, setup.rules
        self._words, table, rules = setup.vocabularies["district"], state.table, setup.rules
        self._supply = Supply(rules.deck[: rules.deck_size], self._words, "district")
        self._cities = [self._city(each) for each in players]
        self._beautified = [self._artists_gold(*pair) for pair in zip(players, self._cities, strict=True)]
        secret = state.secrets[table.seat]
        fill_pile(secret.hand, self._supply.take(entries, "hand"))
        fill_pile(secret.tucked, self._supply.take(entries, "tucked"))
        self.drawn = self._supply.take(entries, "drawn")
        for seat, player in enumerate(players):
            self._read_player(seat, player)
        self._read_seen()
        placed = sum(map(len, self._cities)) + sum(
            int(table.hand_size[seat] + table.tucked[seat]) for seat in range(rules.seats)
        )
        table.deck_size = rules.deck_size - placed
        problem = (
            f"the hands and cities have {placed + len(self.drawn)} cards, but the game has {rules.deck_size}."
        )
        entries.require("players", table.deck_size >= len(self.drawn), problem)
        self.complete = [
            seat for seat, city in enumerate(self._cities) if self._size(city) >= rules.city_size
        ]
        table.first_finisher = self._first_finisher()

    def _has(self, city: Sequence[District], power: Power) -> bool:
        return bool(mask_of(city) & int(self._rules.with_power[power]))

    def _size(self, city: Sequence[District]) -> int:
        return len(city) + self._has(city, Power.MONUMENT)

    def _city(self, player: Entries) -> list[District]:
        city, rules = self._supply.take(player, "city"), self._rules
        player.require("city", not self._has(city, Power.SECRET_VAULT), "a Secret Vault cannot be built.")
        may_repeat = rules.duplicates == Duplicates.ALLOWED or rules.with_power[Power.QUARRY]
        for district, copies in Counter(city).items():
            problem = f"this city has {self._words.names[district]} twice, and these rules forbid duplicates."
            player.require("city", copies == 1 or may_repeat, problem)
        return city

    def _artists_gold(self, player: Entries, city: list[District]) -> list[District]:
        listed = player.names("beautified", self._words, "district")
        has_artist = has(self._rules.in_cast, Character.ARTIST)
        player.require("beautified", has_artist or not listed, "the Artist is not in this game.")
        player.require(
            "beautified", Counter(listed) <= Counter(city), "a beautified district must be in `city` too."
        )
        return listed

    def _read_player(self, seat: Seat, player: Entries) -> None:
        table, rules, mine = self._state.table, self._rules, self._state.secrets[self._state.table.seat]
        table.gold[seat] = player.number("gold", 0, MOST_GOLD, rules.starting_gold + rules.extra_gold[seat])
        usual = mine.hand.cards if seat == table.seat else rules.starting_cards + rules.extra_cards[seat]
        table.hand_size[seat] = player.number("hand_size", 0, rules.deck_size, usual)
        table.tucked[seat] = player.number(
            "museum", 0, rules.deck_size, mine.tucked.cards * (seat == table.seat)
        )
        table.exhibits += table.tucked[seat]
        has_museum = self._has(self._cities[seat], Power.MUSEUM)
        player.require(
            "museum", has_museum or not table.tucked[seat], "this city has no Museum to put cards under."
        )
        if seat == table.seat:
            problem = f"this is your seat, and `hand` lists {mine.hand.cards} cards."
            player.require("hand_size", table.hand_size[seat] == mine.hand.cards, problem)
            problem = "this is your seat, so list the Museum's cards in `tucked`."
            player.require("museum", table.tucked[seat] == mine.tucked.cards, problem)

    def _read_seen(self) -> None:
        table, mine = self._state.table, self._state.secrets[self._state.table.seat]
        for seen in self._entries.tables("seen")[:1]:
            seen.only(["seat", "cards"])
            seat, cards = seen.seat("seat", self._rules.seats), self._supply.take(seen, "cards")
            seen.require("seat", seat != table.seat, "`seen` is for a rival's hand.")
            seen.require(
                "cards", len(cards) <= table.hand_size[seat], "that hand has fewer cards than these."
            )
            mine.watching, table.watchers[seat] = bit(seat), bit(table.seat)
            fill_pile(mine.seen, cards)

    def _first_finisher(self) -> Seat:
        entries = self._entries
        if not self.complete and "first_finisher" not in entries:
            return NOBODY
        seat = entries.seat(
            "first_finisher", self._rules.seats, self.complete[0] if len(self.complete) == 1 else None
        )
        entries.require("first_finisher", seat in self.complete, f"the city of seat {seat} is not complete.")
        return seat

    def build_cities(self) -> None:
        """Call this while the round is still 0, so that every district counts as built in an earlier one."""
        table, rules = self._state.table, self._rules
        for seat in range(MAX_SEATS):
            table.least_price[seat] = OUT_OF_REACH
        for seat, player in enumerate(self._players):
            for change, districts in (
                (_BUILD, self._cities[seat]),
                (_BEAUTIFY, self._beautified[seat]),
                (_SETTLE, [0]),
            ):
                for district in districts:
                    _change_city(table, rules, seat, change, district)
            if rules.triggers and "score" in player:  # effects may have scored points
                table.cities[seat].points = player.number("score", 0, 9999) - table.scores[seat]
                _change_city(table, rules, seat, _SETTLE, 0)
            player.check_derived({"score": int(table.scores[seat])}, ["score"])


@entry
def _change_city(table: Table, rules: Rules, seat: Seat, change: int, district: District) -> None:
    if change == _BUILD:
        add_to_city(table, rules, seat, district)
    elif change == _BEAUTIFY:
        add_artists_gold(table, rules, seat, district)
    else:
        update_barred(table, rules, seat)
        update_score(table, rules, seat, True)
