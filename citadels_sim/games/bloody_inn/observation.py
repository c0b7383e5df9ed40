"""What a learned player sees. Seats are counted from the decider, and guests go by name, colour and rank."""

from citadels_sim.games.bloody_inn.features import (
    at_once,
    best_bribe,
    best_build,
    best_held,
    best_money,
    has_another_action,
    lead,
    me,
    profit,
    quick_victims,
    rounds_to_come,
    slow_victims,
    stays,
    wage_bill,
)
from citadels_sim.games.bloody_inn.holdings import wealth
from citadels_sim.games.bloody_inn.options import Rules
from citadels_sim.games.bloody_inn.state import (
    COLOURS,
    MAX_PLAYERS,
    NO_CARD,
    PEASANT,
    QUESTIONS,
    Colour,
    Decision,
    Exchange,
    Move,
    Power,
    Secret,
    Table,
)
from citadels_sim.kit import bit, entry, has, kernel, members
from citadels_sim.kit.advanced import (
    ASKERS,
    BRANCHES,
    DECISIONS,
    WITH_EFFECT,
    Encoder,
    InputBlocks,
    Mask,
    Named,
    Observation,
    begin_action,
    begin_position,
    clockwise,
    each_of,
    flag,
    mask_of,
    one_of,
    places_after,
    places_of,
    put,
    word,
)

_STEPS, _RANKS = 10, 4  # the last value of each stands for any more too
_COLOUR_NAMES, _POWER_NAMES = (*map(word, Colour), "none"), tuple(map(word, Power))
_OF_CARDS, _OF_ROOMS = (
    mask_of(decision for decision, question in QUESTIONS.items() if question.kind == kind)
    for kind in ("card", "room")
)
_PARTS_OF_AN_ACTION = mask_of(each for each in Decision if Decision.BRIBE <= each <= Decision.PAY)

INPUTS = InputBlocks()
DECISION, SEATS = (
    INPUTS.add("decision", Named(DECISIONS, len(Decision))),
    INPUTS.add("seats", MAX_PLAYERS + 1),
)
ROUNDS_LEFT, PURSE, HAND_SIZE, PEASANTS, SPACE, CORPSES, TURN_PLACE, TARGET_RANK = (
    INPUTS.add(name, _STEPS)
    for name in (
        "rounds left",
        "headroom in fives",
        "hand size",
        "peasants",
        "space",
        "corpses",
        "place in the round",
        "rank of the targets",
    )
)
TIME, CASH, LEAD, WAGES, ANOTHER_ACTION, POLICE, BISTRO, RIVAL_SPACE, RIVAL_CORPSES = map(
    INPUTS.add,
    (
        "time left",
        "cash",
        "lead",
        "wages",
        "another action",
        "police",
        "bistro",
        "rivals' space",
        "rivals' corpses",
    ),
)
(
    QUICK_PRIZE,
    SLOW_PRIZE,
    BEST_BRIBE,
    BEST_BUILD,
    BEST_HELD,
    ALTERNATING,
    FINE_BY_CORPSE,
    FINAL_FINE,
    CHECKS,
) = map(
    INPUTS.add,
    (
        "quick prize",
        "slow prize",
        "best bribe",
        "best build",
        "best held",
        "alternating",
        "fine by corpse",
        "final fine",
        "checks",
    ),
)
CREW = INPUTS.add("crew", _COLOUR_NAMES)
LODGER, CORPSE, ARRIVING = (
    INPUTS.add(name, _COLOUR_NAMES, _RANKS) for name in ("lodger", "corpse", "arriving")
)
IN_HAND, POWER_BUILT = INPUTS.add("in hand", "card"), INPUTS.add("power built", _POWER_NAMES)
CAN_MOVE, UNDER_WAY = INPUTS.add("can", "move"), INPUTS.add("under way", "move")
THEIR_LEAD, THEIR_HAND, THEIR_SPACE, THEIR_CORPSE = (
    INPUTS.add(f"{name} by place", MAX_PLAYERS) for name in ("lead", "hand", "space", "corpse's money")
)
MOVE, CARD = INPUTS.identity("move", "move"), INPUTS.identity("card", "card")
ROOM = INPUTS.identity(
    "room", ("a rival's", "mine", "white"), ("unserved", "my service", "a rival's service")
)
PLACE, OTHER = INPUTS.identity("seat's place", MAX_PLAYERS), INPUTS.identity("choice", len(Exchange))
KIND, POWER = INPUTS.add("kind", _COLOUR_NAMES, _RANKS), INPUTS.add("power", _POWER_NAMES)
MONEY, AT_ONCE, PROFIT, STAYS, QUICK, SLOW, IN_MY_ROOM, OWNER_LEAD, OWNER_CASH = map(
    INPUTS.add,
    ("money", "at once", "profit", "stays", "quick", "slow", "in my room", "owner's lead", "owner's cash"),
)
EFFECT_BUILT, ASKED_BY = INPUTS.add("effect built", WITH_EFFECT), INPUTS.add("asked by", ASKERS)
BRANCH = INPUTS.identity("branch", Named(BRANCHES, 4))


@entry
def observe(table: Table, secret: Secret, rules: Rules, actions: Mask, out: Observation) -> None:
    is_of_rooms = has(_OF_ROOMS, table.decision)  # these are many and simple, so they skip the details
    if out.is_for_critic:
        flag(out, DECISION + table.decision, True)
        _rivals(table, rules, out)
    if not is_of_rooms:
        begin_position(out)
    if out.is_for_critic or not is_of_rooms:
        _holdings(table, secret, rules, out)
        _inn(table, secret, rules, out)
    if is_of_rooms:
        begin_position(out)
    _outline(table, secret, rules, out)
    if table.decision == Decision.ACTION:
        each_of(out, CAN_MOVE, actions & ~bit(Move.PASS))
        for move in members(actions):
            begin_action(out, MOVE + move)
    elif has(_OF_CARDS, table.decision):
        _cards(table, secret, rules, actions, out)
    elif is_of_rooms:
        for room in members(actions):
            _room(table, rules, room, out)
    elif table.decision == Decision.SITE or table.decision == Decision.TARGET:
        for seat in members(actions):
            begin_action(out, PLACE + places_after(rules, table.seat, seat))
            _owner(table, seat, out)
    else:
        for action in members(actions):
            begin_action(out, (BRANCH if table.decision == Decision.EITHER else OTHER) + action)


@kernel
def _guest(out: Observation, first: int, rules: Rules, card: int) -> None:
    one_of(out, first + rules.colour[card] * _RANKS, rules.rank[card], _RANKS)


@kernel
def _rivals(table: Table, rules: Rules, out: Observation) -> None:
    for place in range(1, rules.seats):
        seat = clockwise(rules, table.seat, place)
        rival = table.players[seat]
        put(out, THEIR_LEAD + place, (wealth(rival) - wealth(me(table))) / 25)
        put(out, THEIR_HAND + place, rival.hand.cards / 3)
        put(out, THEIR_SPACE + place, table.space[seat] / 2)
        put(out, THEIR_CORPSE + place, best_money(rules, rival.corpses.kinds) / 15)


@kernel
def _outline(table: Table, secret: Secret, rules: Rules, out: Observation) -> None:
    flag(out, SEATS + rules.seats, True)
    one_of(out, ROUNDS_LEFT, rounds_to_come(table, rules), _STEPS)
    one_of(out, HAND_SIZE, me(table).hand.cards, _STEPS)
    one_of(out, CORPSES, me(table).corpses.cards, _STEPS)
    put(out, LEAD, lead(table, secret, rules) / 25)
    if table.decision == Decision.LODGE:
        _guest(out, ARRIVING, rules, table.arriving)
    if has(_PARTS_OF_AN_ACTION, table.decision):
        flag(out, UNDER_WAY + table.action.move, True)
        one_of(out, TARGET_RANK, table.action.rank, _STEPS)


@kernel
def _holdings(table: Table, secret: Secret, rules: Rules, out: Observation) -> None:
    player = me(table)
    one_of(out, PURSE, (rules.cash_cap - player.cash) // 5, _STEPS)
    put(out, CASH, min(player.cash, 12) / 8)
    flag(out, CHECKS, player.checks > 0)
    put(out, WAGES, wage_bill(table, secret, rules) / 3)
    one_of(out, PEASANTS, player.hand.copies[PEASANT], _STEPS)
    each_of(out, IN_HAND, player.hand.kinds & ~bit(PEASANT))
    for colour in range(COLOURS):
        put(out, CREW + colour, player.crew[colour] * 0.7)
    each_of(out, POWER_BUILT, player.powers & ~bit(Power.NONE))
    each_of(out, EFFECT_BUILT, player.annexes.kinds & rules.with_effect)
    flag(out, ASKED_BY + table.agenda.asker, table.agenda.is_asking)
    for card in members(player.corpses.kinds):
        _guest(out, CORPSE, rules, card)
    one_of(out, SPACE, table.space[table.seat], _STEPS)
    put(out, BEST_HELD, best_held(table, secret, rules) / 10)


@kernel
def _inn(table: Table, secret: Secret, rules: Rules, out: Observation) -> None:
    put(out, TIME, rounds_to_come(table, rules) / 6)
    flag(out, ANOTHER_ACTION, has_another_action(table, rules))
    one_of(out, TURN_PLACE, places_after(rules, table.first_player, table.seat), _STEPS)
    flag(out, ALTERNATING, rules.night_order != 0)
    flag(out, FINE_BY_CORPSE, rules.fine != 0)
    flag(out, FINAL_FINE, rules.final_fine)
    put(out, POLICE, min(table.police, 2))
    put(out, BISTRO, table.bistro / 4)
    for card in members(table.lodgers):
        _guest(out, LODGER, rules, card)
    space = corpses = 0
    for seat in range(rules.seats):
        space += table.space[seat] * (seat != table.seat)
        corpses += table.players[seat].corpses.cards * (seat != table.seat)
    put(out, RIVAL_SPACE, min(space, 2) / 2)
    put(out, RIVAL_CORPSES, corpses)
    put(out, QUICK_PRIZE, best_money(rules, quick_victims(table, rules)) / 15)
    put(out, SLOW_PRIZE, best_money(rules, slow_victims(table, rules)) / 15)
    put(out, BEST_BRIBE, best_bribe(table, secret, rules) / 8)
    put(out, BEST_BUILD, best_build(table, secret, rules) / 10)


@kernel
def _cards(table: Table, secret: Secret, rules: Rules, cards: Mask, out: Observation) -> None:
    quick, slow = quick_victims(table, rules), slow_victims(table, rules)
    staying = stays(table, secret, rules) if table.decision == Decision.PAY else 0
    for card in members(cards):
        begin_action(out, CARD + card)
        if card == NO_CARD:
            continue
        _guest(out, KIND, rules, card)
        flag(out, POWER + rules.power[card], rules.power[card] != Power.NONE)
        put(out, PROFIT, profit(table, secret, rules, card) / 8)
        if table.decision == Decision.PAY:
            flag(out, STAYS, has(staying, card))
            continue
        put(out, MONEY, rules.money[card] / 15)
        put(out, AT_ONCE, at_once(table, secret, rules, card) / 10)
        flag(out, QUICK, has(quick, card))
        flag(out, SLOW, has(slow, card))
        flag(out, IN_MY_ROOM, places_of(table.guest_in, card) & me(table).rooms != 0)


@kernel
def _room(table: Table, rules: Rules, room: int, out: Observation) -> None:
    owner = has(me(table).rooms, room) + 2 * has(table.white_rooms, room)
    service = (table.served_by[room] >= 0) * (1 + (table.served_by[room] != table.seat))
    begin_action(out, ROOM + 3 * owner + service)
    for seat in range(rules.seats):
        if has(table.players[seat].rooms, room) and seat != table.seat:
            _owner(table, seat, out)


@kernel
def _owner(table: Table, seat: int, out: Observation) -> None:
    put(out, OWNER_LEAD, (wealth(table.players[seat]) - wealth(me(table))) / 20)
    put(out, OWNER_CASH, table.players[seat].cash / 20)


ENCODER = Encoder(
    INPUTS,
    observe,
    of_actions={
        "card": (PROFIT, STAYS, AT_ONCE, QUICK, SLOW, IN_MY_ROOM),
        "room": (ROOM, OWNER_LEAD, OWNER_CASH),
        "seat": (PLACE, OWNER_LEAD, OWNER_CASH),
    },
    implied=(KIND, POWER, MONEY),
)
