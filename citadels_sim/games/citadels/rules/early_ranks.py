"""The characters of ranks 1 to 4."""

from citadels_sim.games.citadels.narration import Event
from citadels_sim.games.citadels.options import Rules, ThiefTakes
from citadels_sim.games.citadels.rules.building import affordable, break_ground, permitted
from citadels_sim.games.citadels.rules.city import names_taken
from citadels_sim.games.citadels.rules.player import (
    ask_for_a_card,
    ask_player,
    copies_among,
    draw,
    forget_hand,
    give_card,
    move_gold,
    note_end_of_turn,
    others,
    pay_player,
    put_under,
    random_card,
    remove_from_hand,
    see_hand,
    take_card,
    take_from_seen_hand,
)
from citadels_sim.games.citadels.rules.triggers import amount_for, for_everyone, is_immune, set_off
from citadels_sim.games.citadels.state import Decision, State, Table
from citadels_sim.games.citadels.words import (
    COLOURS,
    NO_CARD,
    NOT_NAMED,
    YES_OR_NO,
    Amount,
    Answer,
    District,
    Move,
    Next,
    Rank,
    Resource,
    Trigger,
)
from citadels_sim.kit import ask, below, bit, count, has, kernel, lowest, note
from citadels_sim.kit.advanced import Mask, Seat, clockwise, only_if, places_of, swap


@kernel
def _later_ranks(rules: Rules) -> Mask:
    return rules.all_ranks & ~bit(Rank.ONE)


# Assassin


@kernel
def ask_assassin(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.KILL, _later_ranks(rules))


@kernel
def kill(state: State, rank: int) -> int:
    state.table.killed = rank
    note(state, Event.KILL, (state.table.turn.seat, rank))
    return Next.MOVE


@kernel
def spare_if_immune(state: State, rules: Rules, seat: Seat) -> None:
    """When the killed character is called. It is then as if nobody had been killed."""
    if is_immune(state, rules, seat, bit(state.table.killed), Amount.KILLED):
        state.table.killed = NOT_NAMED
        note(state, Event.SPARED, (seat, int(Rank.ONE)))


@kernel
def gathers_when_killed(state: State, rules: Rules, seat: Seat) -> bool:
    killed, assassin = bit(state.table.killed), state.table.shown_by[Rank.ONE]
    return (
        rules.killed_gathers
        or amount_for(state, rules, Trigger.KILLED, seat, killed, assassin, Amount.GATHER) > 0
    )


# Witch, whose turn stops after gathering, and goes on in place of her victim's


@kernel
def ask_witch(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.BEWITCH, _later_ranks(rules))


@kernel
def bewitch(state: State, rank: int) -> int:
    state.table.bewitched = rank
    state.table.held_up |= bit(rank)
    note(state, Event.BEWITCH, (state.table.turn.seat, rank))
    return Next.CALL


@kernel
def resume_as_victim(state: State) -> int:
    """The victim has gathered."""
    table = state.table
    note_end_of_turn(state)
    table.turn.seat = table.shown_by[Rank.ONE]
    note(state, Event.RESUME, (table.turn.seat, table.called))
    return Next.RELEASE


# Magistrate

WARRANTS = 3


@kernel
def ask_magistrate(state: State, rules: Rules) -> int:
    """The real one is chosen last, so that the order of placing gives nothing away."""
    placed = state.table.warrants.on
    if count(placed) < WARRANTS:
        return ask_player(state, Decision.WARRANT, _later_ranks(rules) & ~placed)
    return ask_player(state, Decision.SIGN, placed)


@kernel
def place_warrant(state: State, rules: Rules, rank: int) -> int:
    state.table.warrants.on |= bit(rank)
    note(state, Event.WARRANT, (state.table.turn.seat, rank))
    return ask_magistrate(state, rules)


@kernel
def sign_warrant(state: State, rank: int) -> int:
    seat, warrants = state.table.turn.seat, state.table.warrants
    warrants.placer, warrants.suspects = seat, warrants.on
    state.secrets[seat].real_warrant = bit(rank)
    note(state, Event.SIGN, (seat, rank))
    return Next.MOVE


@kernel
def may_confiscate(state: State, rules: Rules) -> bool:
    """Of the district that is being paid for."""
    table, turn, magistrate = state.table, state.table.turn, state.table.warrants.placer
    if turn.has_paid or magistrate == turn.seat:
        return False
    is_real = has(state.secrets[magistrate].real_warrant, table.called)
    return is_real and not has(names_taken(table.cities[magistrate], rules), turn.site)


@kernel
def confiscate(state: State) -> Seat:
    """Returns the district's new owner. The builder has not parted with any gold."""
    table, warrants = state.table, state.table.warrants
    warrants.suspects = bit(table.called)
    note(state, Event.CONFISCATE, (warrants.placer, table.turn.seat, table.turn.site))
    return warrants.placer


# The Thief, the Spy and the Blackmailer.


@kernel
def _victims(table: Table, rules: Rules) -> Mask:
    """For the Thief and the Blackmailer."""
    victims = rules.all_ranks & ~below(Rank.THREE)
    if table.killed != NOT_NAMED:
        victims &= ~bit(table.killed)
    if table.bewitched != NOT_NAMED:
        victims &= ~bit(table.bewitched)
    return victims


# Thief


@kernel
def ask_thief(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.ROB, _victims(state.table, rules))


@kernel
def rob(state: State, rank: int) -> int:
    table = state.table
    table.robbed, table.robber = rank, table.turn.seat
    note(state, Event.ROB, (table.robber, rank))
    return Next.MOVE


@kernel
def steal(state: State, rules: Rules, victim: Seat) -> None:
    """When the robbed character is called."""
    purses, thief, robbed = state.table.gold, state.table.robber, bit(state.table.robbed)
    if thief == victim:
        return
    if is_immune(state, rules, victim, robbed, Amount.ROBBED):
        note(state, Event.SPARED, (victim, int(Rank.TWO)))
        return
    gold = purses[victim] // 2 if rules.thief_takes == ThiefTakes.HALF else purses[victim]
    kept = amount_for(state, rules, Trigger.ROBBED, victim, robbed, thief, Amount.KEEP)
    gold = max(0, min(gold, purses[victim] - kept))
    move_gold(state.table, victim, thief, gold)
    state.tally.gold_stolen += gold
    note(state, Event.STEAL, (thief, victim, gold))
    set_off(state, rules, Trigger.ROBBED, victim, robbed, NO_CARD, thief)


# Spy


@kernel
def ask_spy(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.SPY, others(state.table, rules))


@kernel
def spy_on(state: State, other: Seat) -> int:
    state.table.turn.victim = other
    return ask_player(state, Decision.GUESS, below(COLOURS))


@kernel
def guess(state: State, rules: Rules, colour: int) -> int:
    table, seat, other = state.table, state.table.turn.seat, state.table.turn.victim
    see_hand(state, seat, other)
    matches = copies_among(state.secrets[other].hand, rules.of_colour[colour])
    gold = min(matches, table.gold[other])
    move_gold(table, other, seat, gold)
    note(state, Event.SPY, (seat, other, colour, gold))
    draw(state, seat, matches)
    return Next.MOVE


# Blackmailer

THREATS = 2


@kernel
def ask_blackmailer(state: State, rules: Rules) -> int:
    placed = state.table.threats.on
    if count(placed) < THREATS:
        return ask_player(state, Decision.THREATEN, _victims(state.table, rules) & ~placed)
    return ask_player(state, Decision.SIGN, placed)


@kernel
def place_threat(state: State, rules: Rules, rank: int) -> int:
    table = state.table
    table.threats.on |= bit(rank)
    table.held_up |= bit(rank)
    note(state, Event.THREATEN, (table.turn.seat, rank))
    return ask_blackmailer(state, rules)


@kernel
def sign_threat(state: State, rank: int) -> int:
    seat, threats = state.table.turn.seat, state.table.threats
    threats.placer, threats.suspects = seat, threats.on
    state.secrets[seat].real_threat = bit(rank)
    note(state, Event.SIGN, (seat, rank))
    return Next.MOVE


@kernel
def is_own_threat(table: Table) -> bool:
    """One on the Blackmailer's second character does nothing."""
    return has(table.threats.on, table.called) and table.threats.placer == table.turn.seat


@kernel
def bribe(state: State, answer: int) -> int:
    table, seat, blackmailer = state.table, state.table.turn.seat, state.table.threats.placer
    if answer == Answer.NO:
        ask(state, blackmailer, Decision.EXPOSE, YES_OR_NO)
        return Next.WAIT
    gold = table.gold[seat] // 2
    move_gold(table, seat, blackmailer, gold)
    note(state, Event.BRIBE, (seat, blackmailer, gold))
    return Next.RELEASE


@kernel
def expose(state: State, answer: int) -> int:
    table, victim, threats = state.table, state.table.turn.seat, state.table.threats
    if answer == Answer.YES:
        threats.suspects = state.secrets[threats.placer].real_threat
        is_real = has(threats.suspects, table.called)
        gold = only_if(is_real, table.gold[victim])
        move_gold(table, victim, threats.placer, gold)
        note(state, Event.EXPOSE, (threats.placer, victim, int(is_real), gold))
    return Next.RELEASE


# The Magician, the Wizard and the Seer.


# Magician, who either swaps or redraws


@kernel
def ask_swap(state: State, rules: Rules) -> int:
    state.table.turn.unused &= ~bit(Move.REDRAW)
    return ask_player(state, Decision.SWAP, others(state.table, rules))


@kernel
def swap_hands(state: State, other: Seat) -> int:
    seat = state.table.turn.seat
    swap(state.secrets[seat].hand, state.secrets[other].hand)
    sizes = state.table.hand_size
    sizes[seat], sizes[other] = sizes[other], sizes[seat]
    forget_hand(state, seat)
    forget_hand(state, other)
    note(state, Event.SWAP, (seat, other))
    return Next.MOVE


@kernel
def ask_redraw(state: State) -> int:
    seat = state.table.turn.seat
    state.table.turn.unused &= ~bit(Move.SWAP)
    return ask_player(state, Decision.REDRAW, state.secrets[seat].hand.kinds | bit(NO_CARD))


@kernel
def redraw(state: State, district: District) -> int:
    """Put one more card under the deck, or stop and draw as many."""
    turn = state.table.turn
    if district == NO_CARD:
        draw(state, turn.seat, turn.redrawn)
        return Next.MOVE
    remove_from_hand(state, turn.seat, district)
    put_under(state, district)
    turn.redrawn += 1
    return ask_redraw(state)


# Wizard, who may also build duplicates: see `building`


@kernel
def others_with_cards(table: Table, rules: Rules) -> Mask:
    return others(table, rules) & ~places_of(table.hand_size, 0)


@kernel
def conjure(state: State, other: Seat) -> int:
    state.table.turn.victim = other
    see_hand(state, state.table.turn.seat, other)
    return ask_player(state, Decision.TAKE, state.secrets[other].hand.kinds)


@kernel
def take_seen_card(state: State, rules: Rules, district: District) -> int:
    table, seat, other = state.table, state.table.turn.seat, state.table.turn.victim
    secret = state.secrets[seat]
    take_from_seen_hand(state, seat, other, district)
    if has(permitted(table, secret, rules) & affordable(table, rules, seat, bit(district)), district):
        return ask_player(state, Decision.BUILD_NOW, bit(district) | bit(NO_CARD))
    return Next.MOVE


@kernel
def build_now(state: State, rules: Rules, district: District) -> int:
    return Next.MOVE if district == NO_CARD else break_ground(state, rules, district)


# Seer


@kernel
def foresee(state: State, rules: Rules) -> int:
    turn = state.table.turn
    turn.owed_a_card = others_with_cards(state.table, rules)
    for place in range(1, rules.seats):
        other = clockwise(rules, turn.seat, place)
        if has(turn.owed_a_card, other):
            take_card(state, turn.seat, other, random_card(state, other))
    return _ask_gift(state)


@kernel
def _ask_gift(state: State) -> int:
    turn = state.table.turn
    if not turn.owed_a_card:
        return Next.MOVE
    after_me = turn.owed_a_card & ~below(turn.seat)
    turn.victim = lowest(after_me if after_me else turn.owed_a_card)
    return ask_for_a_card(state, Decision.GIVE)


@kernel
def give_back(state: State, district: District) -> int:
    turn = state.table.turn
    give_card(state, turn.seat, turn.victim, district)
    turn.owed_a_card &= ~bit(turn.victim)
    return _ask_gift(state)


# The King, the Emperor and the Patrician. Their income is in `income`.


# King and Patrician, when they are called or at the end of the round in which they were killed


@kernel
def take_crown(state: State, rules: Rules, seat: Seat) -> None:
    before, state.table.crown = state.table.crown, seat
    note(state, Event.CROWN, (seat,))
    if rules.triggers and seat != before:
        for_everyone(state, rules, Trigger.CROWN, seat)


# Emperor


@kernel
def ask_emperor(state: State, rules: Rules) -> int:
    return ask_player(state, Decision.CROWN, others(state.table, rules) & ~bit(state.table.crown))


@kernel
def give_crown(state: State, rules: Rules, heir: Seat) -> int:
    table = state.table
    take_crown(state, rules, heir)
    if table.killed == Rank.FOUR:
        return Next.CLOSE_ROUND
    owned = only_if(table.gold[heir] > 0, bit(Resource.GOLD))
    owned |= only_if(table.hand_size[heir] > 0, bit(Resource.CARDS))
    return ask_player(state, Decision.RESOURCE, owned) if owned else Next.MOVE


@kernel
def levy(state: State, resource: int) -> int:
    seat, heir = state.table.turn.seat, state.table.crown
    if resource == Resource.GOLD:
        pay_player(state, heir, seat, 1)
    else:
        take_card(state, seat, heir, random_card(state, heir))
    return Next.MOVE
