"""What one seat knows, in plain values and as an imagined state."""

from typing import Any

from citadels_sim.games.citadels.deductions import last_took_face_down, taken_in
from citadels_sim.games.citadels.options import NEVER, Rules
from citadels_sim.games.citadels.rules.draft import change_character, is_drafting
from citadels_sim.games.citadels.rules.player import see_deck
from citadels_sim.games.citadels.state import Decision, Marks, Secret, State, Table
from citadels_sim.games.citadels.words import NO_CARD, RANKS, Character, Power
from citadels_sim.kit import (
    Pile,
    Stream,
    below,
    bit,
    clear,
    copy,
    count,
    draw_member,
    entry,
    fresh_key,
    has,
    kernel,
    lowest,
    members,
    shuffle,
)
from citadels_sim.kit.advanced import (
    MAX_SEATS,
    NOBODY,
    STEPS,
    Mask,
    Seat,
    Vocabularies,
    add,
    asking,
    card_names,
    clockwise,
    draw_fraction,
    highest,
    largest,
    lay_out,
    only_if,
    places_after,
    remove,
)


@entry
def resample(out: State, table: Table, secret: Secret, rules: Rules, stream: Stream) -> None:
    clear(out)
    copy(out.table, table)
    copy(out.secrets[table.seat], secret)
    out.key = fresh_key(stream)
    _deal_unseen_cards(out, rules, stream)
    _sign_again(out, stream)
    _draft_again(out, rules, stream)
    _begin_tally(out, rules)


@kernel
def _begin_tally(out: State, rules: Rules) -> None:
    """The metrics count from this round's draft on."""
    tally = out.tally
    tally.rounds_before, tally.halfway_leader = out.table.round_number - 1, NOBODY
    tally.is_past_halfway = 2 * largest(out.table.districts, below(rules.seats)) >= rules.city_size
    for rank in members(out.held):
        tally.picks[rank] = 1


@kernel
def _list_unseen_cards(out: State, rules: Rules) -> int:
    """Put them at the start of the deck, and return how many there are."""
    table, secret = out.table, out.secrets[out.table.seat]
    placed = out.secrets[clockwise(rules, table.seat, 1)].hand  # borrowed while it is still empty
    for pile in (secret.hand, secret.seen, secret.tucked):
        _add_all(placed, pile)
    if has(table.searcher, table.seat):
        _add_all(placed, secret.searched)
    for seat in range(rules.seats):
        _add_all(placed, table.cities[seat].cards)
    for place in range(secret.drawn_count):
        add(placed, secret.drawn[place])
    add(placed, table.turn.rubble if table.decision == Decision.RESCUE else table.turn.site)
    unseen = 0
    for place in range(rules.deck_size):
        if placed.copies[rules.deck[place]] > 0:
            remove(placed, rules.deck[place])
        else:
            out.deck[unseen] = rules.deck[place]
            unseen += 1
    clear(placed)
    return unseen


@kernel
def _add_all(pile: Pile, more: Pile) -> None:
    pile.kinds |= more.kinds
    pile.cards += more.cards
    for district in members(more.kinds):
        pile.copies[district] += more.copies[district]


@kernel
def _deal(out: State, pile: Pile, cards: int) -> None:
    for _ in range(cards):
        add(pile, out.deck[out.deck_top])
        out.deck_top += 1


@kernel
def _deal_unseen_cards(out: State, rules: Rules, stream: Stream) -> None:
    table, mine = out.table, out.secrets[out.table.seat]
    shuffle(stream, out.deck, _list_unseen_cards(out, rules))
    for seat in members(rules.rivals_of[table.seat]):
        secret = out.secrets[seat]
        if has(mine.watching, seat):
            copy(secret.hand, mine.seen)
        _deal(out, secret.hand, table.hand_size[seat] - secret.hand.cards)
        _deal(out, secret.tucked, table.tucked[seat])
    for seat in range(rules.seats):  # a rival who saw a hand is taken to be sure of none of it by now
        for watcher in members(table.watchers[seat]):
            out.secrets[watcher].watching = bit(seat)
    if has(table.searcher, table.seat):  # the hands have taken every card that was unseen
        out.deck_top = 0
        lay_out(mine.searched, out.deck)
        shuffle(stream, out.deck, table.deck_size)
    elif table.searcher:
        see_deck(out, lowest(table.searcher))


@kernel
def _sign_again(out: State, stream: Stream) -> None:
    table, warrants, threats = out.table, out.table.warrants, out.table.threats
    if warrants.suspects and warrants.placer != table.seat:
        out.secrets[warrants.placer].real_warrant = bit(draw_member(stream, warrants.suspects))
    if threats.suspects and threats.placer != table.seat:
        out.secrets[threats.placer].real_threat = bit(draw_member(stream, threats.suspects))


@kernel
def _draft_again(out: State, rules: Rules, stream: Stream) -> None:
    """Decide who picked what, and then walk through the draft so that each rival remembers it.

    What the Theater's two players have revealed does not say who picked it, and an effect may have asked who holds
    what. So drafts and swaps are drawn until they fit, which takes some dozens of tries.
    """
    table = out.table
    first, second = lowest(table.swapped | bit(MAX_SEATS)), highest(table.swapped | 1)
    while True:
        _guess_picks(out, rules, stream)
        traded = 0
        if table.swapped:
            gave, got = _guess_given(out, stream, first), _guess_given(out, stream, second)
            if not (_fits_swap(out, first, gave, got) and _fits_swap(out, second, got, gave)):
                continue
            traded = bit(gave) | bit(got)
        if not rules.triggers or _fits_answers(out, rules, traded):
            break
    out.held = rules.all_ranks & ~_held_by(out, NOBODY)
    _walk_through_draft(out, rules, stream)
    if table.swapped:
        change_character(out, first, gave, got)
        change_character(out, second, got, gave)


@kernel
def _guess_given(out: State, stream: Stream, seat: Seat) -> int:
    mine = out.secrets[out.table.seat]
    if mine.gave:
        return lowest(mine.gave if seat == out.table.seat else mine.got)
    return draw_member(stream, _held_by(out, seat))


@kernel
def _fits_swap(out: State, seat: Seat, gave: int, got: int) -> bool:
    held = _held_by(out, seat) & ~bit(gave) | bit(got)
    return out.holder[gave] == seat and out.table.shown[seat] & ~held == 0


@kernel
def _fits_answers(out: State, rules: Rules, traded: Mask) -> bool:
    table = out.table
    for seat in range(rules.seats):
        held = _held_by(out, seat) ^ only_if(has(table.swapped, seat), traded)
        if table.guessed_right[seat] & ~held or table.guessed_wrong[seat] & held:
            return False
    return True


@kernel
def _known_picks(table: Table, seat: Seat) -> Mask:
    return only_if(not has(table.swapped, seat), table.shown[seat])


@kernel
def _guess_picks(out: State, rules: Rules, stream: Stream) -> None:
    table, secret = out.table, out.secrets[out.table.seat]
    for rank in range(RANKS):
        out.holder[rank] = NOBODY
    for seat in range(rules.seats):
        own = secret.characters & ~secret.got | secret.gave
        for rank in members(own if seat == table.seat else _known_picks(table, seat)):
            out.holder[rank] = seat
    is_over, is_last_early = not is_drafting(table, rules), False
    if rules.last_card_step != NEVER and is_over:
        picked = _known_picks(table, clockwise(rules, table.first_picker, rules.last_card_step))
        is_last_early = draw_fraction(stream) < last_took_face_down(table, secret, rules, picked)
    for stretch in range(secret.picks_begun + is_over):
        _share_out(out, rules, stream, stretch, is_last_early)


@kernel
def _share_out(out: State, rules: Rules, stream: Stream, stretch: int, is_last_early: bool) -> None:
    table = out.table
    taken = taken_in(table, out.secrets[table.seat], rules, stretch)
    hidden = taken & _held_by(out, NOBODY) & ~table.unanswered
    mine = places_after(rules, table.first_picker, table.seat)
    for theirs in range(rules.seats):
        seat = clockwise(rules, table.first_picker, theirs)
        picks = rules.picks_in[mine][stretch][theirs]
        if theirs == rules.last_card_step and mine != theirs:
            picks = int(is_last_early == (stretch == 0))
        for _ in range(picks - count(taken & _known_picks(table, seat))):
            rank = draw_member(stream, hidden)
            hidden &= ~bit(rank)
            out.holder[rank] = seat


@kernel
def _held_by(out: State, seat: Seat) -> Mask:
    held = 0
    for rank in range(RANKS):
        held |= only_if(out.holder[rank] == seat, bit(rank))
    return held


@kernel
def _first_face_down(out: State, rules: Rules, stream: Stream) -> int:
    table, secret = out.table, out.secrets[out.table.seat]
    before_me = taken_in(table, secret, rules, 0)
    if rules.last_card_step == NEVER:
        return draw_member(stream, before_me & _held_by(out, NOBODY))
    last = clockwise(rules, table.first_picker, rules.last_card_step)
    if last == table.seat:
        return draw_member(stream, secret.offered[0])
    return lowest(before_me & (_held_by(out, NOBODY) | _held_by(out, last)))


@kernel
def _walk_through_draft(out: State, rules: Rules, stream: Stream) -> None:
    table, mine = out.table, out.secrets[out.table.seat]
    out.face_down = _first_face_down(out, rules, stream)
    out.pool = rules.all_ranks & ~table.face_up & ~bit(out.face_down)
    stretch = 0
    for step in range(min(table.draft_step + 1, rules.draft_steps)):
        seat = clockwise(rules, table.first_picker, rules.draft_place[step])
        secret, is_pick = out.secrets[seat], not has(rules.set_aside_steps, step)
        taken = taken_in(table, mine, rules, stretch)
        out.pool |= only_if(step == rules.last_card_step, bit(out.face_down))
        if step == rules.discard_step:
            out.pool &= ~bit(draw_member(stream, out.pool & taken & _held_by(out, NOBODY)))
        if seat == table.seat:
            stretch += is_pick
            out.pool = mine.passed[stretch - 1]
            continue
        fitting = out.pool & _held_by(out, seat if is_pick else NOBODY)
        rank = draw_member(stream, fitting if step == rules.last_card_step else fitting & taken)
        if is_pick:
            secret.offered[secret.picks_begun] = out.pool
            secret.picks_begun += 1
        secret.characters |= only_if(is_pick, bit(rank))
        secret.set_aside |= only_if(not is_pick, bit(rank))
        out.pool &= ~bit(rank)
        secret.passed[secret.picks_begun - 1] = out.pool


# What one seat knows, in plain values.


# A view has each of these keys only if one of its cards, or of its effects' steps, is in the game.
_ONLY_WITH: dict[str, tuple[Character | Power | str, ...]] = {
    "bewitched": (Character.WITCH,),
    "warrants": (Character.MAGISTRATE,),
    "real_warrant": (Character.MAGISTRATE,),
    "threats": (Character.BLACKMAILER,),
    "real_threat": (Character.BLACKMAILER,),
    "seen": (Character.SPY, Character.WIZARD, "look", "pick"),
    "deck": ("search",),
    "guesses": ("guess",),
    "city_size": ("complete",),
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


def _is_in_game(rules: Rules, vocabularies: Vocabularies, card: Character | Power | str) -> bool:
    if isinstance(card, str):
        return card in vocabularies[STEPS].names.values()
    return has(rules.in_cast, card) if isinstance(card, Character) else bool(rules.with_power[card])


def view(table: Table, secret: Secret, rules: Rules, vocabularies: Vocabularies) -> dict[str, Any]:
    characters, districts = vocabularies["character"], vocabularies["district"].names
    absent = {
        key
        for key, needs in _ONLY_WITH.items()
        if not any(_is_in_game(rules, vocabularies, each) for each in needs)
    }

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
        "deck": cards(secret.searched) if table.searcher & secret.searcher else None,
        "guesses": [
            {"seat": seat, "character": name, "right": is_right}
            for seat in range(rules.seats)
            for is_right, named in ((True, table.guessed_right), (False, table.guessed_wrong))
            for name in characters.listed(named[seat])
        ],
        "city_size": int(rules.city_size + table.size_change),
        **asking(table.agenda, vocabularies),
    }
    return in_play(values)
