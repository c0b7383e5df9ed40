"""The reader and the writer of Citadels' positions."""

from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np

from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.positions import parts
from citadels_sim.games.citadels.positions.parts import MOST_GOLD, Drafts, Holdings, steps_of
from citadels_sim.games.citadels.rules.early_ranks import gathers_when_killed, spare_if_immune
from citadels_sim.games.citadels.rules.turn import begin_turn, offer_moves
from citadels_sim.games.citadels.state import DRAFTING, Decision, Secret, State, Table
from citadels_sim.games.citadels.view import view
from citadels_sim.games.citadels.words import NO_CARD, NOT_NAMED, RANKS, Character, Move, Power, Rank
from citadels_sim.kit import bit, copy, count, entry, has, members
from citadels_sim.kit.advanced import NOBODY, Entries, Known, Mask, Setup, duplicate, fill, mask_of, only_if

_DERIVED = ("deck_size", "unanswered", "building", "city_size")
_KEYS = (
    *("me", "decision", "round", "crown", "first_picker", "first_finisher", "players", "face_up", "tax"),
    *(
        "hand",
        "drawn",
        "seen",
        "tucked",
        "characters",
        "set_aside",
        "offered",
        "passed",
        "swapped",
        "gave",
        "got",
    ),
    *parts.KEYS,
    *_DERIVED,
)
_PLAYER_KEYS = ("gold", "hand_size", "city", "score", "revealed", "beautified", "museum")


def read(entries: Entries, setup: Setup) -> Known:
    entries.only(_KEYS)
    players = entries.tables("players") or [Entries({}, entries.place)] * int(setup.rules.seats)
    for player in players:
        player.only(_PLAYER_KEYS)
    return _Reader(entries, players, setup).known()


def check_history(entries: Entries, table: Table, rules: Rules) -> None:
    """Refuse holdings that nobody could have by the round that the position gives."""
    if "round" not in entries:
        return
    rounds = int(table.round_number) - (table.called == DRAFTING)
    turns = 2 if rules.seats <= 3 else 1
    most = rounds * (max(int(rules.architect_builds), 1) + turns - 1)
    is_bounded = not rounds or not (rules.is_extended or rules.triggers)
    for seat, player in enumerate(entries.tables("players")):
        problem = f"a city can have {most} districts at most by this point of round {table.round_number}."
        player.require("city", not is_bounded or len(player.listed("city")) <= most, problem)
        dealt = rules.starting_gold + rules.extra_gold[seat], rules.starting_cards + rules.extra_cards[seat]
        problem = (
            f"in the first draft, seat {seat} has the {dealt[0]} gold and {dealt[1]} cards that it was dealt."
        )
        entries.require("round", rounds or (table.gold[seat], table.hand_size[seat]) == dealt, problem)


class _Reader:
    def __init__(self, entries: Entries, players: Sequence[Entries], setup: Setup) -> None:
        self._entries, self._players, self._setup, self._rules = entries, players, setup, setup.rules
        self._words, self._state = setup.vocabularies["character"], State.new()
        self._table = self._state.table
        self._me = self._table.seat = entries.seat("me", setup.rules.seats)
        self._secret = self._state.secrets[self._me]

    def known(self) -> Known:
        entries, table = self._entries, self._table
        round_number = entries.number("round", 1, self._rules.max_rounds, 1)
        holdings = Holdings(self._state, entries, self._players, self._setup)
        self._begin_round()
        if is_turn := self._is_turn():
            parts.Calls(self._state, entries, self._players, self._setup)
        else:
            problem = "a city is complete, so the game would have ended before this draft."
            entries.require("players", not holdings.complete, problem)
        self._read_crown()
        self._read_swap()
        memories = self._memories(is_turn)

        holdings.build_cities()
        table.round_number = round_number
        if is_turn:
            self._remember(self._secret, next(iter(memories)))
            entries.require("killed", _begin_turn(self._state, State.new(), self._rules), parts.NO_TURN)
            self._draw(holdings.drawn)
        secrets = [self._remember(duplicate(self._secret), memory) for memory in memories]
        entries.check_derived(view(table, secrets[0], self._rules, self._setup.vocabularies), _DERIVED)
        return Known(table, secrets, list(memories.values()))

    def _characters(self, key: str) -> Mask:
        return self._entries.name_set(key, self._words, "character")

    def _begin_round(self) -> None:
        entries, table, rules = self._entries, self._table, self._rules
        table.called, table.turn.site = DRAFTING, NO_CARD
        table.killed = table.robbed = table.bewitched = NOT_NAMED
        table.held_up = only_if(has(rules.in_cast, Character.WITCH), bit(Rank.ONE))
        fill(table.shown_by, [NOBODY] * RANKS)
        table.tax = entries.number(
            "tax", 0, only_if(has(rules.in_cast, Character.TAX_COLLECTOR), MOST_GOLD), 0
        )
        table.face_up = self._characters("face_up")
        problem = f"with {rules.seats} players, `face_up` must list {rules.face_up_cards} characters."
        entries.require("face_up", count(table.face_up) == rules.face_up_cards, problem)
        problem = f"under these rules the {self._words.names[Rank.FOUR]} is never face up."
        entries.require("face_up", rules.king_face_up or not has(table.face_up, Rank.FOUR), problem)
        self._secret.characters, self._secret.set_aside = (
            self._characters("characters"),
            self._characters("set_aside"),
        )
        for key in ("characters", "set_aside"):
            self._refuse_face_up(entries, key)

    def _refuse_face_up(self, entries: Entries, key: str) -> None:
        for rank in members(entries.name_set(key, self._words, "character") & int(self._table.face_up)):
            raise entries.fault(key, f"the {self._words.names[rank]} is face up, so it cannot be in `{key}`.")

    def _read_crown(self) -> None:
        entries, table, seats = self._entries, self._table, self._rules.seats
        takes_crown = not has(self._rules.in_cast, Character.EMPEROR) and table.killed != Rank.FOUR
        king = table.shown_by[Rank.FOUR] if takes_crown else NOBODY
        has_moved = has(table.revealed, Rank.FOUR) and table.killed != Rank.FOUR
        table.crown = entries.seat("crown", seats, entries.seat("first_picker", seats, 0))
        is_unclear = (
            has_moved
            and (king in (NOBODY, table.crown) or "crown" not in entries)
            and table.called > Rank.FOUR
        )
        entries.require(
            "crown",
            "first_picker" in entries or not is_unclear,
            "the crown may have moved, so give `first_picker` too.",
        )
        table.first_picker = entries.seat("first_picker", seats, table.crown)
        problem = "the crown has not moved this round, so its holder picked first."
        entries.require("first_picker", has_moved or table.first_picker == table.crown, problem)
        table.crown = table.crown if king == NOBODY else king

    def _is_turn(self) -> bool:
        entries, secret = self._entries, self._secret
        if any(map(entries.listed, (*parts.KEYS, "drawn", "swapped"))) or any(
            each.listed("revealed") for each in self._players
        ):
            return True
        first = entries.seat("first_picker", self._rules.seats, entries.seat("crown", self._rules.seats, 0))
        return count(secret.characters | secret.set_aside) >= sum(
            map(len, steps_of(self._rules, first, self._me))
        )

    def _read_swap(self) -> None:
        entries, table, secret = self._entries, self._table, self._secret
        table.swapped = mask_of(each.seat("swapped", self._rules.seats) for each in entries.items("swapped"))
        problem = "`swapped` lists two seats, in a game with the Theater."
        entries.require(
            "swapped",
            not table.swapped or (count(table.swapped) == 2 and self._rules.with_power[Power.THEATER]),
            problem,
        )
        secret.gave, secret.got = self._characters("gave"), self._characters("got")
        is_sound = (
            count(secret.gave)
            == count(secret.got & secret.characters)
            == count(secret.got)
            == has(table.swapped, self._me)
        )
        problem = "if you are in `swapped`, name what you `gave` and which of your `characters` you `got`."
        entries.require("swapped", is_sound and not secret.gave & secret.characters, problem)

    def _memories(self, is_turn: bool) -> Counter[tuple[int, ...]]:
        """Count the drafts that fit, by what was set aside, offered and passed in the deciding seat's sight."""
        entries, table, secret, rules = self._entries, self._table, self._secret, self._rules
        picks, asides = steps_of(rules, table.first_picker, self._me)
        own = sorted(picks + asides)
        made = count(secret.characters | secret.set_aside)
        table.draft_step = now = rules.draft_steps if is_turn else own[made]
        if not is_turn:
            table.decision = Decision.PICK if now in picks else Decision.SET_ASIDE
        drafts, begun = (
            Drafts(rules, int(table.face_up), table.first_picker),
            [each for each in picks if each <= now],
        )

        def passed(pick: int) -> Any:
            steps = [each for each in (pick, pick + 1) if each in own and each < now]
            return drafts.offered[:, pick] & ~drafts.taken_at(steps)

        self._keep_offers(drafts, begun)
        picked = secret.characters & ~secret.got | secret.gave
        done = [each for each in picks if each < now]
        problem = f"by now you have picked {len(done)} of the characters that you were offered."
        entries.require("characters", drafts.keep(drafts.taken_at(done) == picked), problem)
        aside = [each for each in asides if each < now]
        if secret.set_aside:
            problem = f"by now you have set aside {len(aside)} of the characters that you were offered."
            entries.require("set_aside", drafts.keep(drafts.taken_at(aside) == secret.set_aside), problem)
        for pick, listed in self._lists("passed", begun):
            is_left = drafts.keep(passed(pick) == listed.name_set("passed", self._words, "character"))
            listed.require("passed", is_left, "`passed` is what was left of `offered`. It may be left out.")
        if is_turn:
            self._keep_calls(drafts)
        columns = [
            drafts.taken_at(aside),
            *(each for pick in begun for each in (drafts.offered[:, pick], passed(pick))),
        ]
        rows, weights = np.unique(np.column_stack(columns), axis=0, return_counts=True)
        return Counter(dict(zip(map(tuple, rows.tolist()), weights.tolist(), strict=True)))

    def _lists(self, key: str, picks: list[int]) -> list[tuple[int, Entries]]:
        """The key has a list for each pick. A plain list of names is for the latest."""
        entries = self._entries
        if not (listed := entries.listed(key)):
            return []
        lists = entries.items(key) if isinstance(listed[0], list | tuple) else [entries]
        entries.require(
            key,
            len(lists) <= len(picks),
            f"`{key}` has {len(lists)} lists, but you have begun {len(picks)} picks.",
        )
        return list(zip(picks[len(picks) - len(lists) :], lists, strict=True))

    def _keep_offers(self, drafts: Drafts, begun: list[int]) -> None:
        table, offers = self._table, self._lists("offered", begun)
        self._entries.require(
            "offered", offers or table.called != DRAFTING, "list the characters that you are `offered`."
        )
        for pick, listed in offers:
            self._refuse_face_up(listed, "offered")
            offered, size = (
                listed.name_set("offered", self._words, "character"),
                count(drafts.offered[0, pick]),
            )
            problem = (
                f"seat {table.first_picker} picks first, so you see {size} characters, not {count(offered)}."
            )
            listed.require("offered", count(offered) == size, problem)
            problem = "your second offer can hold only characters that were in your first."
            listed.require("offered", drafts.keep(drafts.offered[:, pick] == offered), problem)

    def _keep_calls(self, drafts: Drafts) -> None:
        table, secret, swapped = self._table, self._secret, list(members(int(self._table.swapped)))
        for seat, player in enumerate(self._players):
            for rank in members(only_if(seat not in swapped, int(table.shown[seat]))):
                problem = f"seat {seat} cannot have picked the {self._words.names[rank]}, given the rest of the draft."
                player.require("revealed", drafts.keep(drafts.picked_by(seat) & bit(rank) != 0), problem)
        if swapped:
            one, other = sorted(swapped, key=lambda seat: seat != self._me)
            fitting = False
            for gave, got in drafts.swaps(one, other):
                fits = table.shown[one] & ~(drafts.picked_by(one) & ~gave | got) == 0
                fits &= table.shown[other] & ~(drafts.picked_by(other) & ~got | gave) == 0
                fitting |= fits & (gave == secret.gave) & (got == secret.got) if secret.gave else fits
            self._entries.require(
                "swapped", drafts.keep(fitting), "no swap gives these two the characters that they hold."
            )
        held = sum(drafts.picked_by(seat) for seat in range(self._rules.seats))
        silent = " and ".join(f"the {name}" for name in self._words.listed(int(table.unanswered)))
        problem = f"nobody has `revealed` {silent}, but that leaves too few characters for the players."
        self._entries.require("players", drafts.keep(held & table.unanswered == 0), problem)

    def _remember(self, secret: Any, memory: tuple[int, ...]) -> Any:
        secret.set_aside, offered, passed = memory[0], memory[1::2], memory[2::2]
        secret.picks_begun = len(offered)
        fill(secret.offered, offered)
        fill(secret.passed, passed)
        if self._table.called == DRAFTING:
            secret.legal = passed[-1]
        return secret

    def _draw(self, drawn: list[int]) -> None:
        if drawn:
            fill(self._state.deck, drawn)
            self._setup.step(self._state, self._rules, int(Move.CARDS))
            is_sound = self._table.decision == Decision.KEEP and self._secret.drawn_count == len(drawn)
            self._entries.require(
                "drawn",
                is_sound,
                "`drawn` lists all the cards that you must choose among.",
            )


@entry
def _begin_turn(state: State, spare: State, rules: Rules) -> bool:
    """Return whether there is a turn. Its opening effects are in the position, so they act on a spare state."""
    table = state.table
    if table.killed == table.called:
        spare_if_immune(state, rules, table.seat)
    if table.killed == table.called and not gathers_when_killed(state, rules, table.seat):
        return False
    copy(spare, state)
    begin_turn(spare, rules, state.table.seat)
    copy(state.table.turn, spare.table.turn)
    state.table.protected = spare.table.protected
    offer_moves(state, rules)
    return True


# The entries of a position that is saved, or that `new` writes.


TEMPLATE = """\
# Your seat. Seats count from 0, clockwise, in the order of `players`.
me = 1
round = 4
crown = 0
face_up = ["bishop", "warlord"]
# The characters that you can pick from, or could when you picked.
offered = ["assassin", "thief", "king", "merchant"]
hand = ["Palace", "Market"]
players = [
    { gold = 1, hand_size = 3, city = ["Manor", "Temple"] },
    { gold = 3, city = ["Docks", "Tavern"] },
    { gold = 6, hand_size = 1, city = ["Castle"] },
    { gold = 0, hand_size = 2, city = ["Prison", "Church", "Harbor"] },
]

# For the start of your turn, say what you picked. Give each rival who has played their character, as in
# { gold = 3, revealed = "assassin" }, and say whom they named, as in killed = "merchant".
#characters = ["thief"]
# For a later choice of that turn, list your moves so far.
#then = ["rob"]
"""


def words(view: dict[str, Any], table: Table, secret: Secret, rules: Rules) -> dict[str, Any] | None:
    if not _can_be_typed(table, secret, rules):
        return None
    for seat, player in enumerate(players := [dict(each) for each in view["players"]]):
        player["score"] = player["score"] if table.cities[seat].points else None
        player["hand_size"] = None if seat == table.seat else player["hand_size"]
        player["museum"] = player.get("museum") or None
    view["players"] = [{key: value for key, value in each.items() if value != []} for each in players]
    return {key: value for key, value in view.items() if key not in ("deck_size", "unanswered", "city_size")}


def _can_be_typed(table: Table, secret: Secret, rules: Rules) -> bool:
    for seat in range(rules.seats):
        city = table.cities[seat]
        is_new = has(city.powers, Power.HAUNTED_CITY) and city.haunted_since == table.round_number
        if is_new or table.tucked[seat] != table.exhibits * has(city.powers, Power.MUSEUM):
            return False
    if table.decision in (Decision.PICK, Decision.SET_ASIDE):
        return True
    turn = table.turn
    fresh = 0 if turn.is_held_up else int(rules.abilities[table.called] | table.cities[table.seat].moves)
    is_untouched = has(turn.unused, Move.GOLD) and not fresh & ~turn.unused and not turn.extra_builds
    return bool(table.decision == Decision.TURN and is_untouched and has(secret.characters, table.called))
