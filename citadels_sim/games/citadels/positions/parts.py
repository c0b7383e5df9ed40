"""The parts of a typed position: the draft, the calls so far and what the players hold."""

from collections import Counter
from collections.abc import Sequence
from itertools import permutations, product
from typing import Any

import numpy as np

from citadels_sim.games.citadels.options import NEVER, Duplicates, KilledReveal, Rules, ThiefTakes
from citadels_sim.games.citadels.rules.city import add_artists_gold, add_to_city, resize_cities, review_city
from citadels_sim.games.citadels.rules.early_ranks import THREATS, WARRANTS
from citadels_sim.games.citadels.state import OUT_OF_REACH, Marks, State, Table
from citadels_sim.games.citadels.words import NOT_NAMED, ROLES, Character, District, Power, Rank, Trigger
from citadels_sim.kit import below, bit, count, entry, has, lowest, members
from citadels_sim.kit.advanced import (
    MAX_SEATS,
    NOBODY,
    Entries,
    Mask,
    Seat,
    Setup,
    Supply,
    duplicate,
    fill_pile,
    mask_of,
    only_if,
    several,
    word,
)

MOST_GOLD = 999
NO_TURN = "you are killed, so you have no turn."
_BUILD, _BEAUTIFY, _RESIZE, _SETTLE = range(4)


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
        size = self._city_size()
        self.complete = [seat for seat, city in enumerate(self._cities) if self._size(city) >= size]
        table.first_finisher = self._first_finisher()

    def _city_size(self) -> int:
        table = duplicate(self._state).table
        if has(self._rules.triggers, Trigger.ALWAYS):
            self._lay_out(table)
        return int(self._rules.city_size + table.size_change)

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
        self._lay_out(table)
        for seat, player in enumerate(self._players):
            if rules.triggers and "score" in player:  # effects may have scored points
                table.cities[seat].points = player.number("score", 0, 9999) - table.scores[seat]
                _change_city(table, rules, seat, _SETTLE, 0)
            player.check_derived({"score": int(table.scores[seat])}, ["score"])

    def _lay_out(self, table: Table) -> None:
        for seat in range(MAX_SEATS):
            table.least_price[seat] = OUT_OF_REACH
        for seat, (city, beautified) in enumerate(zip(self._cities, self._beautified, strict=True)):
            for change, districts in ((_BUILD, city), (_BEAUTIFY, beautified), (_SETTLE, [0])):
                for district in districts:
                    _change_city(table, self._rules, seat, change, district)
        if has(self._rules.triggers, Trigger.ALWAYS):
            _change_city(table, self._rules, 0, _RESIZE, 0)


@entry
def _change_city(table: Table, rules: Rules, seat: Seat, change: int, district: District) -> None:
    if change == _BUILD:
        add_to_city(table, rules, seat, district)
    elif change == _BEAUTIFY:
        add_artists_gold(table, rules, seat, district)
    elif change == _RESIZE:
        resize_cities(table, rules, seat)
    else:
        review_city(table, rules, seat)


# Every way in which a round's draft could have gone, so as to keep those that fit a position.


def steps_of(rules: Rules, first_picker: Seat, seat: Seat) -> tuple[list[int], list[int]]:
    """Return the steps of the draft at which a seat picks, and those at which it sets a character aside."""
    place = (seat - first_picker) % int(rules.seats)
    own = [step for step in range(rules.draft_steps) if rules.draft_place[step] == place]
    aside = [step for step in own if has(rules.set_aside_steps, step)]
    return [step for step in own if step not in aside], aside


class Drafts:
    """`offered` and `taken` have a row for each draft, and a set of characters for each of its steps."""

    def __init__(self, rules: Rules, face_up: Mask, first_picker: Seat) -> None:
        self._rules, self._first_picker = rules, first_picker
        pool = int(rules.all_ranks) & ~face_up
        orders = np.array(
            list(permutations(map(bit, members(pool)))), np.int16
        )  # in which cards leave the pool
        if rules.last_card_step != NEVER:  # the last player may take the first face-down card instead
            orders = np.concatenate([orders, np.column_stack([orders[:, :-1], orders[:, 0]])])
        leaving = iter(orders.T)
        left, offered, taken = pool & ~next(leaving), [], []
        for step in range(rules.draft_steps):
            if step == rules.discard_step:
                left = left & ~next(leaving)
            offered.append(left | orders[:, 0] if step == rules.last_card_step else left)
            taken.append(next(leaving))
            left = left & ~taken[-1]
        self.offered, self.taken = np.column_stack(offered), np.column_stack(taken)

    def keep(self, fitting: Any) -> bool:
        """Drop the other drafts, and return whether any is left."""
        self.offered, self.taken = self.offered[fitting], self.taken[fitting]
        return len(self.taken) > 0

    def taken_at(self, steps: Sequence[int]) -> Any:
        return self.taken[:, list(steps)].sum(1)

    def picks(self, seat: Seat) -> list[int]:
        return steps_of(self._rules, self._first_picker, seat)[0]

    def picked_by(self, seat: Seat) -> Any:
        return self.taken_at(self.picks(seat))

    def swaps(self, one: Seat, other: Seat) -> list[tuple[Any, Any]]:
        """Return each pair of what the two seats may have given to each other."""
        return [
            (self.taken[:, mine], self.taken[:, theirs])
            for mine, theirs in product(self.picks(one), self.picks(other))
        ]


# The part of a position that follows the draft: who has been called, and whom they have named.


KEYS = ("called", "killed", "robbed", "bewitched", "warrants", "real_warrant", "threats", "real_threat")


class Calls:
    """Making one checks the calls so far, and fills them in."""

    def __init__(self, state: State, entries: Entries, players: Sequence[Entries], setup: Setup) -> None:
        self._table, self._secret = table, secret = state.table, state.secrets[state.table.seat]
        self._entries, self._rules, self._words = entries, setup.rules, setup.vocabularies["character"]
        self._read_called()
        table.killed, table.bewitched, table.robbed = (
            self._name(key) for key in ("killed", "bewitched", "robbed")
        )
        may_play = setup.rules.killed_gathers or setup.rules.triggers  # the cities will tell
        entries.require("killed", table.killed != table.called or may_play, NO_TURN)
        for seat, player in enumerate(players):
            self._reveal(seat, player)
        table.unanswered = below(table.called) & ~table.face_up & ~table.revealed & ~self._silent_victim()
        self._namer("killed", Character.ASSASSIN)
        self._namer("bewitched", Character.WITCH)
        table.robber = max(self._namer("robbed", Character.THIEF), 0)
        self._check_theft()
        secret.real_warrant = self._read_marks(table.warrants, "warrant", Character.MAGISTRATE, WARRANTS)
        secret.real_threat = self._read_marks(table.threats, "threat", Character.BLACKMAILER, THREATS)
        table.held_up |= int(table.threats.on) | (0 if table.bewitched == NOT_NAMED else bit(table.bewitched))
        if (bishop := self._player_of(Character.BISHOP)) != NOBODY:
            table.protected = bit(bishop)

    def _name(self, key: str) -> int:
        return self._entries.name(key, self._words, "character", NOT_NAMED)

    def _read_called(self) -> None:
        entries, held = self._entries, int(self._secret.characters)
        entries.require("characters", held, "say which character you picked, in `characters`.")
        entries.require(
            "called", "called" in entries or not several(held), "say whose turn it is, in `called`."
        )
        self._table.called = called = entries.name("called", self._words, "character", lowest(held))
        entries.require(
            "called", has(held, called), f"the {self._words.names[called]} is not one of your `characters`."
        )

    def _silent_victim(self) -> Mask:
        answers = self._rules.killed_reveal == KilledReveal.WHEN_CALLED or self._rules.killed_gathers
        killed = self._table.killed
        return 0 if answers or killed in (NOT_NAMED, self._table.called) else bit(killed)

    def _reveal(self, seat: Seat, player: Entries) -> None:
        table, shown = self._table, player.name_set("revealed", self._words, "character")
        mine = only_if(seat == table.seat, int(self._secret.characters))
        player.require(
            "revealed", seat != table.seat or not shown & ~mine, "this is not one of your `characters`."
        )
        for rank in members(shown | mine & below(table.called + 1) & ~self._silent_victim()):
            name = self._words.names[rank]
            player.require("revealed", rank <= table.called, f"the {name} has not been called yet.")
            player.require(
                "revealed", not has(table.face_up, rank), f"the {name} is face up, so nobody holds it."
            )
            player.require(
                "revealed", not has(self._silent_victim(), rank), f"the {name} is killed, and stays hidden."
            )
            is_taken = has(table.revealed | self._secret.characters & ~mine, rank)
            player.require("revealed", not is_taken, f"two players hold the {name}.")
            table.shown_by[rank] = seat
            table.revealed |= bit(rank)
            table.shown[seat] |= bit(rank)

    def _player_of(self, character: Character) -> Seat:
        """Return who has played this character's turn before now. The Witch plays her victim's."""
        table, rank = self._table, ROLES[character].rank
        if not has(self._rules.in_cast, character) or not rank < table.called or rank == table.killed:
            return NOBODY
        return int(
            table.shown_by[Rank.ONE if rank == table.bewitched and has(table.revealed, rank) else rank]
        )

    def _namer(self, key: str, character: Character) -> Seat:
        """Check that the key's characters could have been named, and return who named them."""
        entries, table, rank = self._entries, self._table, ROLES[character].rank
        if not (named := entries.name_set(key, self._words, "character")):
            return NOBODY
        seat = self._player_of(character)
        entries.require(
            key,
            seat != NOBODY,
            f"`{key}` needs an earlier turn of the {word(character)}. Put that in a player's `revealed`.",
        )
        spared = below(rank + 1)
        for earlier in (table.killed, table.bewitched) if rank == Rank.TWO else ():
            spared |= 0 if earlier == NOT_NAMED else bit(earlier)
        for each in members(named & spared):
            raise entries.fault(key, f"the {word(character)} cannot name the {self._words.names[each]}.")
        return seat

    def _check_theft(self) -> None:
        table, rules = self._table, self._rules
        loses_all = (
            table.robbed == table.called
            and table.robber != table.seat
            and rules.thief_takes != ThiefTakes.HALF
        )
        problem = (
            "you have just been robbed, so you have no gold. Give everyone's gold as it is after the theft."
        )
        self._entries.require(
            "robbed", not (loses_all and table.gold[table.seat] and not rules.triggers), problem
        )

    def _read_marks(self, marks: Marks, name: str, character: Character, number: int) -> Mask:
        """Return the real one, if the deciding seat signed it."""
        entries, key, real_key = self._entries, f"{name}s", f"real_{name}"
        on, real = (entries.name_set(each, self._words, "character") for each in (key, real_key))
        entries.require(
            real_key, count(real) <= 1 and not real & ~on, f"`{real_key}` must be one of `{key}`."
        )
        if not on:
            return 0
        placer = self._namer(key, character)
        entries.require(key, count(on) == number, f"the {word(character)} places {number} {key}.")
        is_mine = placer == self._table.seat
        entries.require(key, real or not is_mine, f"you placed these, so give `{real_key}` too.")
        marks.placer, marks.on, marks.suspects = placer, on, on if is_mine else real or on
        return only_if(is_mine, real)
