"""Fill in the tables that follow from the options, the cards and the number of players."""

from citadels_sim.engine.bits import below, bit, has, mask_of, members
from citadels_sim.engine.cards import Card, ConflictError
from citadels_sim.engine.game import Cards
from citadels_sim.games.citadels.cards import COLOUR, by_number, in_deck, power_of
from citadels_sim.games.citadels.casting import CLASSIC_CAST, cast_of
from citadels_sim.games.citadels.options import MAX_COST, NEVER, AbilityTiming, DestroyPrice, Rules
from citadels_sim.games.citadels.sets import ROLES
from citadels_sim.games.citadels.words import (
    COLOURS,
    NO_CARD,
    NO_COLOUR,
    NO_RANK,
    RANKS,
    Character,
    Move,
    Power,
)

_SMALL_TABLE = 3  # players at most, who have two characters each
_DRAFT_PLACES = {2: (0, 1, 1, 0, 0, 1), 3: (0, 1, 2, 0, 1, 2)}
_SET_ASIDE_STEPS = {2: (2, 4)}


def prepare(rules: Rules, cards: Cards) -> None:
    cast, listed = cast_of(rules), in_deck(rules, cards)
    rules.is_extended = is_extended(cast, listed)
    rules.city_size = rules.districts_to_finish + rules.small_table_extra * (rules.seats <= _SMALL_TABLE)
    _prepare_districts(rules, listed)
    _prepare_characters(rules, cast)
    _prepare_draft(rules)
    for seat in range(rules.seats):
        rules.rivals_of[seat] = below(rules.seats) & ~bit(seat)
    if (needed := int(rules.seats) * int(rules.starting_cards)) > rules.deck_size:
        raise ConflictError(
            f"{rules.seats} starting hands need {needed} cards, but the deck has {rules.deck_size}.",
            "starting_cards",
            "cards",
        )


def is_extended(cast: list[Character], cards: list[Card]) -> bool:
    return cast != CLASSIC_CAST or any(power_of(card) > Power.GREAT_WALL for card in cards)


def _prepare_districts(rules: Rules, cards: list[Card]) -> None:
    districts = by_number(cards)
    deck = [districts.index(card) for card in cards for _ in range(card["copies"])]
    rules.deck_size = len(deck)
    for place, district in enumerate(deck):
        rules.deck[place] = district
    rules.colour[NO_CARD] = NO_COLOUR
    for district, card in enumerate(districts):
        cost = card["cost"]
        value = cost if card["value"] is None else card["value"]
        discounted = (value if rules.destroy_price == DestroyPrice.VALUE else cost) - rules.destroy_discount
        price, rules.beautified_price[district] = max(0, discounted), max(0, discounted + 1)
        colour, power = COLOUR.member(card["colour"]), power_of(card)
        rules.cost[district], rules.value[district], rules.base_price[district] = cost, value, price
        rules.colour[district], rules.power[district] = colour, power
        rules.costing_the_same[district] = mask_of(
            other for other, each in enumerate(districts) if each["cost"] == cost
        )
        rules.of_colour[colour] |= bit(district)
        rules.copies_of_colour[colour] += card["copies"]
        rules.with_power[power] |= bit(district)
    for colours in range(2**COLOURS):
        others = members(below(COLOURS) & ~colours)
        rules.not_of_colours[colours] = sum(rules.of_colour[colour] for colour in others)
    prices = [int(rules.base_price[district]) for district in range(len(districts))]
    for gold in range(MAX_COST + 1):
        rules.costing_up_to[gold] = below(sum(card["cost"] <= gold for card in districts))
        rules.priced_below[gold + 1] = mask_of(each for each, price in enumerate(prices) if price <= gold)


def _prepare_characters(rules: Rules, cast: list[Character]) -> None:
    tied_to_gathering = (Move.BONUS, Move.DESTROY) if rules.ability_timing == AbilityTiming.FIXED else ()
    rules.ranks, rules.all_ranks, rules.in_cast = len(cast), below(len(cast)), mask_of(cast)
    for colour in range(COLOURS + 1):
        rules.taxed_by[colour] = NO_RANK
    for rank, character in enumerate(cast):
        role = ROLES[character]
        rules.character[rank] = character
        rules.abilities[rank] = mask_of(move for move in role.moves if move not in tied_to_gathering)
        rules.build_limit[rank] = rules.architect_builds if character == Character.ARCHITECT else role.builds
        rules.income_colour[rank] = NO_COLOUR if role.income is None else role.income
        if role.income is not None:
            rules.abilities[rank] |= bit(Move.INCOME)
            rules.taxed_by[role.income] = rank


def _prepare_draft(rules: Rules) -> None:
    seats = int(rules.seats)
    places = _DRAFT_PLACES.get(seats, tuple(range(seats)))
    rules.face_up_cards = max(0, rules.ranks - seats - 2) if seats > _SMALL_TABLE else 0
    rules.discard_step = seats if seats == _SMALL_TABLE and rules.ranks == RANKS else NEVER
    rules.last_card_step = seats - 1 if seats == rules.ranks - 1 else NEVER
    rules.set_aside_steps = mask_of(_SET_ASIDE_STEPS.get(seats, ()))
    rules.draft_steps = len(places)
    for step, place in enumerate(places):
        rules.draft_place[step] = place
    pickers = [place for step, place in enumerate(places) if not has(rules.set_aside_steps, step)]
    for mine in range(seats):
        for order, theirs in enumerate(pickers):
            if theirs != mine:
                stretch = pickers[:order].count(mine)
                rules.picks_in[mine][stretch][theirs] += 1
                for earlier in range(stretch + 1):
                    rules.picks_from[mine][earlier][theirs] += 1
