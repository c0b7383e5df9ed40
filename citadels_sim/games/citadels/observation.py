"""What a learned player sees. Seats are counted from the decider, and characters and districts go by name."""

from citadels_sim.games.citadels.deductions import chances_held
from citadels_sim.games.citadels.features import (
    builds_in_reach,
    dead,
    dearest,
    dearest_affordable,
    districts_to_go,
    earns,
    finisher_chance,
    held_chance,
    holder_gold,
    income,
    is_my_turn,
    last_of_colour,
    lead,
    leader_chance,
    leader_price,
    leading_rivals,
    my_city,
    new_colour,
    owed,
    playable_kinds,
    price,
    rival_earns,
    rival_to_go,
    rivals,
    same_colour,
    their_prize,
    threat_chance,
)
from citadels_sim.games.citadels.options import Rules
from citadels_sim.games.citadels.rules.city import allowed_in, dearest_of, payable_with
from citadels_sim.games.citadels.state import OUT_OF_REACH, QUESTIONS, Decision, Secret, Table
from citadels_sim.games.citadels.words import COLOURS, NO_CARD, SIGHT, Character, Colour, Power
from citadels_sim.kit import bit, count, entry, has, kernel, members
from citadels_sim.kit.advanced import (
    ASKERS,
    DECISIONS,
    LANES,
    MAX_SEATS,
    WITH_EFFECT,
    Encoder,
    InputBlocks,
    Mask,
    Named,
    Observation,
    Seat,
    VectorPair,
    begin_action,
    begin_position,
    clockwise,
    each_of,
    flag,
    largest,
    mask_of,
    one_of,
    only_if,
    places_after,
    put,
    rarely,
    word,
)

_STEPS = 9  # a count has one input for each value up to 8, which stands for any more too
_COLOUR_NAMES, _POWER_NAMES = tuple(map(word, Colour)), tuple(map(word, Power))
_OF_2016 = mask_of(each for each in Character if each > Character.WARLORD)
_OF_MOVES, _OF_CHARACTERS, _OF_DISTRICTS, _OF_SEATS = (
    mask_of(decision for decision, question in QUESTIONS.items() if question.kind == kind)
    for kind in ("move", "character", "district", "seat")
)
_FROM_A_RIVAL = mask_of([Decision.DESTROY, Decision.ACQUIRE, Decision.DEMOLISH, Decision.OFFER])
# These are most of the decisions, and they skip the rivals' details.
_ABOUT_MYSELF = mask_of([Decision.TURN, Decision.KEEP, Decision.BUILD])

INPUTS = InputBlocks()
DECISION, SEATS = INPUTS.add("decision", Named(DECISIONS, len(Decision))), INPUTS.add("seats", MAX_SEATS + 1)
IN_CAST = INPUTS.add("in the cast", tuple(map(word, Character)))
GOLD, TO_GO, HAND_SIZE, DEAREST, AFFORDABLE, CROWN, RIVAL_TO_GO, PICK_PLACE = (
    INPUTS.add(name, _STEPS)
    for name in (
        "gold",
        "to go",
        "hand size",
        "dearest playable",
        "dearest affordable",
        "crown's place",
        "rival to go",
        "place in the draft",
    )
)
WEALTH, LEAD, MEAN_LEAD, PROGRESS, LAST_ROUND, RIVAL_GOLD, RIVAL_HAND, DEAD_CARDS, TAX = map(
    INPUTS.add,
    (
        "gold in all",
        "lead",
        "mean lead",
        "districts to go",
        "last round",
        "richest rival",
        "largest rival hand",
        "dead cards",
        "tax",
    ),
)
GATHERED, BUILDS_LEFT, INCOME, HIT_PRICE, CAN_HIT, OWED, THREAT, VICTIM_LEAD, VICTIM_TO_GO = map(
    INPUTS.add,
    (
        "gathered",
        "builds left",
        "income",
        "leader's price",
        "can hit the leader",
        "owed",
        "threat",
        "victim's lead",
        "victim to go",
    ),
)
COLOURS_BUILT, OF_COLOUR = INPUTS.add("colours built", 2**COLOURS), INPUTS.add("built", _COLOUR_NAMES)
POWER_BUILT, POWER_HELD = INPUTS.add("power built", _POWER_NAMES), INPUTS.add("power in hand", _POWER_NAMES)
PLAYABLE = INPUTS.add("playable", _COLOUR_NAMES, _STEPS)
MINE, PLAYING, KILLED, ROBBED, BEWITCHED, MARKED, FACE_UP, PASSED, ON_OFFER = (
    INPUTS.add(name, "character")
    for name in (
        "mine",
        "playing",
        "killed",
        "robbed",
        "bewitched",
        "marked",
        "face up",
        "passed",
        "on offer",
    )
)
CAN_MOVE = INPUTS.add("can", "move")
THEIR_GOLD, THEIR_HAND, THEIR_LEAD, THEIR_NEARNESS = (
    INPUTS.add(f"{name} by place", MAX_SEATS) for name in ("gold", "hand", "lead", "nearness")
)
MOVE, CHARACTER, DISTRICT = (INPUTS.identity(kind, kind) for kind in ("move", "character", "district"))
PLACE, OTHER = INPUTS.identity("seat's place", MAX_SEATS), INPUTS.identity("choice", COLOURS)
EARNS, RIVAL_EARNS, HELD, LEADER_HOLDS, FINISHER_HOLDS, HOLDER_GOLD = map(
    INPUTS.add, ("earns", "rival earns", "held", "leader holds", "finisher holds", "holder's gold")
)
COST, GOLD_AFTER, SEAT_TO_GO = (INPUTS.add(name, _STEPS) for name in ("cost", "gold after", "seat's to go"))
COLOUR, POWER = INPUTS.add("colour", _COLOUR_NAMES), INPUTS.add("power", _POWER_NAMES)
VALUE, NEW_COLOUR, SAME_COLOUR, DEAD, PRICE, LAST_OF_COLOUR = map(
    INPUTS.add, ("value", "new colour", "same colour", "dead", "price", "last of colour")
)
SEAT_GOLD, SEAT_HAND, SEAT_LEAD, SEAT_LEADS, SEAT_PRICE, SEAT_PRIZE, SEAT_HAS_PLAYED = map(
    INPUTS.add,
    (
        "seat's gold",
        "seat's hand",
        "seat's lead",
        "seat leads",
        "seat's price",
        "seat's prize",
        "seat has played",
    ),
)
EFFECT_BUILT, EFFECT_HELD = (INPUTS.add(name, WITH_EFFECT) for name in ("effect built", "effect in hand"))
# Who holds which character follows from each rival's needs, and from where in the draft they chose.
_CHOSE = tuple(f"{when} me, at {place}" for place in range(MAX_SEATS) for when in ("before", "after"))
_NEEDS = ("gold", "hand", "lead", "nearness", "no cards", "last district", *_COLOUR_NAMES[: Colour.PURPLE])
DRAFTER = INPUTS.add("drafter", _CHOSE, _NEEDS)
IN_REACH = INPUTS.add("builds in reach", 4)
MY_PRICE, PRICE_OF_A_HIT = (INPUTS.add(name, _STEPS) for name in ("my least price", "price of a hit"))
COULD_BUILD, COULD_FINISH = map(INPUTS.add, ("could build", "could finish"))
ASKED_BY, TARGET_HOLDS = INPUTS.add("asked by", ASKERS), INPUTS.add("target holds, for", ASKERS)
SEEN, SEAT_SEEN = (INPUTS.add(name, Named(SIGHT, 3)) for name in ("seen", "seat's seen"))


@entry
def observe(table: Table, secret: Secret, rules: Rules, actions: Mask, out: Observation) -> None:
    is_about_myself = has(_ABOUT_MYSELF, table.decision)
    if out.is_for_critic:
        flag(out, DECISION + table.decision, True)
    if not is_about_myself:
        begin_position(out)
    if out.is_for_critic or not is_about_myself:
        _rivals(table, secret, rules, out)
    if is_about_myself:
        begin_position(out)
    _race(table, secret, rules, out)
    _holdings(table, secret, rules, out)
    _round(table, secret, rules, out)
    if has(_OF_MOVES, table.decision):
        each_of(out, CAN_MOVE, actions)
        for move in members(actions):
            begin_action(out, MOVE + move)
    elif has(_OF_CHARACTERS, table.decision):
        _characters(table, secret, rules, actions, out)
    elif has(_OF_DISTRICTS, table.decision):
        _districts(table, secret, rules, actions, out)
    elif has(_OF_SEATS, table.decision):
        for seat in members(actions):
            _seat(table, secret, rules, seat, out)
    else:
        for action in members(actions):
            begin_action(out, OTHER + action)


@kernel
def _rivals(table: Table, secret: Secret, rules: Rules, out: Observation) -> None:
    for place in range(1, rules.seats):
        seat = clockwise(rules, table.seat, place)
        put(out, THEIR_GOLD + place, table.gold[seat] / 4)
        put(out, THEIR_HAND + place, table.hand_size[seat] / 4)
        put(out, THEIR_LEAD + place, (table.scores[seat] - table.scores[table.seat]) / 8)
        put(out, THEIR_NEARNESS + place, max(4 - districts_to_go(table, rules, seat), 0) / 2)
    each_of(out, FACE_UP, table.face_up)
    one_of(out, PICK_PLACE, places_after(rules, table.first_picker, table.seat), _STEPS)


@kernel
def _race(table: Table, secret: Secret, rules: Rules, out: Observation) -> None:
    points = 0
    for seat in range(rules.seats):
        points += table.scores[seat]
    flag(out, SEATS + rules.seats, True)
    each_of(out, IN_CAST, rules.in_cast & _OF_2016)
    one_of(out, TO_GO, districts_to_go(table, rules, table.seat), _STEPS)
    one_of(out, RIVAL_TO_GO, rival_to_go(table, secret, rules), _STEPS)
    put(out, PROGRESS, (districts_to_go(table, rules, table.seat) - 4) / 4)
    put(out, LEAD, lead(table, secret, rules) / 8)
    put(out, MEAN_LEAD, (table.scores[table.seat] - points / rules.seats) / 6)
    flag(out, LAST_ROUND, table.completed != 0)
    one_of(out, CROWN, places_after(rules, table.crown, table.seat), _STEPS)
    put(out, RIVAL_GOLD, largest(table.gold, rivals(table, rules)) / 4)
    put(out, RIVAL_HAND, largest(table.hand_size, rivals(table, rules)) / 4)


@kernel
def _holdings(table: Table, secret: Secret, rules: Rules, out: Observation) -> None:
    city, gold, playable = my_city(table), table.gold[table.seat], 0
    one_of(out, GOLD, gold, _STEPS)
    put(out, WEALTH, gold / 4)
    one_of(out, HAND_SIZE, table.hand_size[table.seat], _STEPS)
    flag(out, COLOURS_BUILT + city.colours, True)
    for colour in range(Colour.PURPLE):
        put(out, OF_COLOUR + colour, max(city.of_colour[colour] - 1, 0) * 0.7)
    each_of(out, POWER_BUILT, city.powers & ~bit(Power.NONE))
    for district in members(playable_kinds(table, secret)):
        one_of(out, PLAYABLE + rules.colour[district] * _STEPS, rules.cost[district], _STEPS)
        flag(out, POWER_HELD + rules.power[district], rules.power[district] != Power.NONE)
        playable += 1
    if rarely(rules.with_effect != 0):
        each_of(out, EFFECT_BUILT, city.cards.kinds & rules.with_effect)
        each_of(out, EFFECT_HELD, playable_kinds(table, secret) & rules.with_effect)
    if rarely(rules.triggers != 0):
        flag(out, ASKED_BY + table.agenda.asker, table.agenda.is_asking)
        _seen_hand(table, secret, rules, secret.watching, SEEN, out)
    put(out, DEAD_CARDS, table.hand_size[table.seat] - playable)
    one_of(out, DEAREST, dearest(table, secret, rules), _STEPS)
    one_of(out, AFFORDABLE, dearest_affordable(table, secret, rules), _STEPS)


@kernel
def _seen_hand(table: Table, secret: Secret, rules: Rules, seats: Mask, first: int, out: Observation) -> None:
    for seat in members(seats & secret.watching):
        playable = allowed_in(table.cities[seat], secret.seen)
        purse = table.gold[seat] + rules.gather_gold
        put(out, first, count(playable) / 2)
        put(out, first + 1, dearest_of(rules, playable) / 3)
        put(out, first + 2, dearest_of(rules, playable & payable_with(rules, purse)) / 3)


@kernel
def _round(table: Table, secret: Secret, rules: Rules, out: Observation) -> None:
    each_of(out, MINE, secret.characters & ~table.revealed)
    if rarely(rules.is_extended):
        put(out, TAX, table.tax / 3)
        put(out, OWED, owed(table, secret, rules) / 3)
        put(out, THREAT, threat_chance(table, secret, rules))
        flag(out, BEWITCHED + max(table.bewitched, 0), table.bewitched >= 0)
        each_of(out, MARKED, table.warrants.on | table.threats.on)
    if not is_my_turn(table):
        return
    hit_price = leader_price(table, secret, rules)
    flag(out, PLAYING + table.called, True)
    flag(out, KILLED + max(table.killed, 0), table.killed > table.called)
    flag(out, ROBBED + max(table.robbed, 0), table.robbed > table.called)
    flag(out, GATHERED, table.turn.has_gathered)
    put(out, BUILDS_LEFT, table.turn.builds_left * 0.7)
    put(out, INCOME, income(table, secret, rules) * 0.7)
    if rules.character[table.called] == Character.WARLORD and hit_price < OUT_OF_REACH:
        flag(out, CAN_HIT, True)
        put(out, HIT_PRICE, hit_price / 2)


@kernel
def _lane(values: VectorPair, rank: int) -> float:
    return values[0][rank] if rank < LANES else values[1][rank - LANES]


@kernel
def _characters(table: Table, secret: Secret, rules: Rules, ranks: Mask, out: Observation) -> None:
    if is_my_turn(table):
        each_of(out, PASSED, secret.passed[0])
    else:
        each_of(out, ON_OFFER, ranks)
        one_of(out, IN_REACH, builds_in_reach(table, secret, rules), 4)
        one_of(out, MY_PRICE, table.least_price[table.seat], _STEPS)
        one_of(out, PRICE_OF_A_HIT, leader_price(table, secret, rules), _STEPS)
    _drafters(table, rules, out)
    mine, theirs = earns(table, secret, rules), rival_earns(table, secret, rules)
    held, gold = held_chance(table, secret, rules), holder_gold(table, secret, rules)
    playable = only_if(not is_my_turn(table), playable_kinds(table, secret))
    purse, is_last = (
        table.gold[table.seat] + rules.gather_gold,
        districts_to_go(table, rules, table.seat) == 1,
    )
    by_leader = leader_chance(table, secret, rules)
    by_finisher = finisher_chance(table, secret, rules)
    for rank in members(ranks):
        begin_action(out, CHARACTER + rank)
        put(out, EARNS, _lane(mine, rank) * 0.7)
        put(out, RIVAL_EARNS, _lane(theirs, rank) / 2)
        put(out, HELD, _lane(held, rank) * 2)
        put(out, LEADER_HOLDS, _lane(by_leader, rank) * 3)
        put(out, FINISHER_HOLDS, _lane(by_finisher, rank) * 3)
        put(out, HOLDER_GOLD, _lane(gold, rank) * 0.7)
        buildable = playable & payable_with(rules, purse + table.income[table.seat][rank])
        put(out, COULD_BUILD, dearest_of(rules, buildable) / 3)
        flag(out, COULD_FINISH, is_last & (buildable != 0))
        if rarely(table.decision == Decision.ACCUSE):
            by_target = chances_held(table, secret, rules, bit(table.agenda.rival), False)
            put(out, TARGET_HOLDS + table.agenda.asker, _lane(by_target, rank) * 3)


@kernel
def _drafters(table: Table, rules: Rules, out: Observation) -> None:
    mine = places_after(rules, table.first_picker, table.seat)
    for seat in members(rivals(table, rules)):
        place, to_go = places_after(rules, table.first_picker, seat), districts_to_go(table, rules, seat)
        first = DRAFTER + (2 * place + (place > mine)) * len(_NEEDS)
        put(out, first, table.gold[seat] / 4)
        put(out, first + 1, table.hand_size[seat] / 4)
        put(out, first + 2, (table.scores[seat] - table.scores[table.seat]) / 8)
        put(out, first + 3, max(4 - to_go, 0) / 2)
        flag(out, first + 4, table.hand_size[seat] == 0)
        flag(out, first + 5, to_go == 1)
        for colour in range(Colour.PURPLE):
            put(out, first + 6 + colour, table.cities[seat].of_colour[colour] / 2)


@kernel
def _districts(table: Table, secret: Secret, rules: Rules, districts: Mask, out: Observation) -> None:
    new_colours, is_a_rivals = (
        new_colour(table, secret, rules),
        has(_FROM_A_RIVAL, table.decision),
    )
    if is_a_rivals:
        put(out, VICTIM_LEAD, (table.scores[table.turn.victim] - table.scores[table.seat]) / 6)
        put(out, VICTIM_TO_GO, districts_to_go(table, rules, table.turn.victim) / 3)
    for district in members(districts):
        begin_action(out, DISTRICT + district)
        if district == NO_CARD:
            continue
        one_of(out, COST, rules.cost[district], _STEPS)
        one_of(out, GOLD_AFTER, table.gold[table.seat] - rules.cost[district] + 5, _STEPS)
        put(out, VALUE, rules.value[district] / 3)
        flag(out, COLOUR + rules.colour[district], True)
        flag(out, POWER + rules.power[district], rules.power[district] != Power.NONE)
        flag(out, NEW_COLOUR, has(new_colours, district))
        put(out, SAME_COLOUR, same_colour(table, secret, rules, district) * 0.7)
        flag(out, DEAD, dead(table, secret, rules, district))
        if is_a_rivals:
            put(out, PRICE, price(table, secret, rules, district) / 2)
            flag(out, LAST_OF_COLOUR, last_of_colour(table, secret, rules, district))


@kernel
def _seat(table: Table, secret: Secret, rules: Rules, seat: Seat, out: Observation) -> None:
    begin_action(out, PLACE + places_after(rules, table.seat, seat))
    put(out, SEAT_GOLD, table.gold[seat] / 3)
    put(out, SEAT_HAND, table.hand_size[seat] / 2)
    put(out, SEAT_LEAD, (table.scores[seat] - table.scores[table.seat]) / 6)
    one_of(out, SEAT_TO_GO, districts_to_go(table, rules, seat), _STEPS)
    flag(out, SEAT_LEADS, has(leading_rivals(table, rules), seat))
    put(out, SEAT_PRICE, min(table.least_price[seat], 6) / 2)
    flag(out, SEAT_HAS_PLAYED, table.shown[seat] != 0)
    if rarely(rules.is_extended):
        put(out, SEAT_PRIZE, their_prize(table, secret, rules, seat) / 2)
    _seen_hand(table, secret, rules, bit(seat), SEAT_SEEN, out)


ENCODER = Encoder(
    INPUTS,
    observe,
    of_actions={
        "character": (EARNS, RIVAL_EARNS, HELD, LEADER_HOLDS, FINISHER_HOLDS, HOLDER_GOLD, TARGET_HOLDS),
        "district": (NEW_COLOUR, SAME_COLOUR, DEAD, PRICE, LAST_OF_COLOUR),
        "seat": (
            PLACE,
            SEAT_GOLD,
            SEAT_HAND,
            SEAT_LEAD,
            SEAT_TO_GO,
            SEAT_LEADS,
            SEAT_PRICE,
            SEAT_PRIZE,
            SEAT_HAS_PLAYED,
            SEAT_SEEN,
        ),
    },
    implied=(
        COST,
        GOLD_AFTER,
        VALUE,
        COLOUR,
        POWER,
        DRAFTER,
        IN_REACH,
        MY_PRICE,
        PRICE_OF_A_HIT,
        COULD_BUILD,
        COULD_FINISH,
    ),
)
