"""The part of a position that follows the draft: who has been called, and whom they have named."""

from collections.abc import Sequence

from citadels_sim.engine.entries import Entries
from citadels_sim.engine.machine import NOBODY, Seat
from citadels_sim.engine.optional.positions import Setup
from citadels_sim.engine.vocabulary import word
from citadels_sim.games.citadels.characters.rank_1 import WARRANTS
from citadels_sim.games.citadels.characters.rank_2 import THREATS
from citadels_sim.games.citadels.options import KilledReveal, ThiefTakes
from citadels_sim.games.citadels.sets import ROLES
from citadels_sim.games.citadels.state import Marks, State
from citadels_sim.games.citadels.words import NOT_NAMED, Character, Rank
from citadels_sim.jit.bits import Mask, below, bit, count, has, lowest, members, only_if, several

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
        entries.require(
            "killed",
            table.killed != table.called or setup.rules.killed_gathers,
            "you are killed, so you have no turn.",
        )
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
        return 0 if answers or self._table.killed == NOT_NAMED else bit(self._table.killed)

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
