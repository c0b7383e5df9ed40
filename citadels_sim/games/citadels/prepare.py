"""Fill in the tables that follow from the options, the cards and the number of players."""

from collections import defaultdict
from collections.abc import Sequence
from itertools import accumulate

from citadels_sim.engine.game import Cards
from citadels_sim.engine.settings.cards import Card, ConflictError
from citadels_sim.games.citadels.cards import COLOUR, by_number, in_deck, powers_of
from citadels_sim.games.citadels.casting import CLASSIC_CAST, cast_of
from citadels_sim.games.citadels.options import (
    MAX_COST,
    NEVER,
    AbilityTiming,
    DestroyPrice,
    Duplicates,
    Rules,
)
from citadels_sim.games.citadels.sets import ROLES
from citadels_sim.games.citadels.words import (
    COLOURS,
    FIRST_RANKS_ACTION,
    NO_CARD,
    NO_COLOUR,
    NO_RANK,
    OF_RANKS,
    RANKS,
    Character,
    Move,
    Power,
    Trigger,
)
from citadels_sim.jit.bits import Mask, below, bit, has, mask_of, members
from citadels_sim.jit.records import fill

_SMALL_TABLE = 3  # players at most, who have two characters each
_DRAFT_PLACES = {2: (0, 1, 1, 0, 0, 1), 3: (0, 1, 2, 0, 1, 2)}
_SET_ASIDE_STEPS = {2: (2, 4)}


def prepare(rules: Rules, cards: Cards) -> None:
    cast, listed = cast_of(rules), in_deck(rules, cards)
    rules.is_extended = is_extended(cast, listed)
    rules.has_other_prices = rules.is_extended or has(rules.triggers, Trigger.PRICE)
    rules.city_size = rules.districts_to_finish + rules.small_table_extra * (rules.seats <= _SMALL_TABLE)
    _prepare_districts(rules, listed)
    _prepare_characters(rules, cast)
    _prepare_draft(rules)
    for seat in range(rules.seats):
        rules.rivals_of[seat] = below(rules.seats) & ~bit(seat)
        rules.extra_gold[seat], rules.extra_cards[seat] = (
            getattr(rules, f"seat_{seat}_{each}") for each in ("gold", "cards")
        )
    if (
        needed := sum(int(rules.starting_cards) + int(rules.extra_cards[seat]) for seat in range(rules.seats))
    ) > rules.deck_size:
        raise ConflictError(
            f"{rules.seats} starting hands need {needed} cards, but the deck has {rules.deck_size}.",
            "starting_cards",
            "cards",
        )


def why_unfinished(rules: Rules) -> str:
    needed, cards = int(rules.city_size), int(rules.deck_size)
    kinds = len({rules.deck[place] for place in range(cards)})
    if rules.duplicates == Duplicates.FORBIDDEN and kinds < needed:
        return (
            f"The deck is the cause: a city needs {needed} different districts, and it has only {kinds}. "
            "Add more, or set duplicates=allowed or a lower districts_to_finish."
        )
    cap = f"No city was complete within max_rounds={rules.max_rounds}."
    if cards < int(rules.seats) * needed:
        return f"{cap} The deck may be the cause: {rules.seats} cities of {needed} need more than its {cards} cards."
    return cap


def is_extended(cast: list[Character], cards: list[Card]) -> bool:
    return cast != CLASSIC_CAST or any(max(powers_of(card)) > Power.GREAT_WALL for card in cards)


def _prepare_districts(rules: Rules, cards: list[Card]) -> None:
    districts = by_number(cards)
    numbers = {card["name"]: district for district, card in enumerate(districts)}
    deck = [numbers[card["name"]] for card in cards for _ in range(card["copies"])]
    rules.deck_size = len(deck)
    fill(rules.deck, deck)
    _prepare_costs(rules, districts)
    _prepare_colours(rules, districts)
    _prepare_powers(rules, list(map(powers_of, districts)))


def _prepare_powers(rules: Rules, powers: list[list[Power]]) -> None:
    fill(rules.power, [each[0] for each in powers])
    fill(rules.powers, list(map(mask_of, powers)))
    for district, own in enumerate(powers):
        for power in own:
            rules.with_power[power] |= bit(district)
    for trigger in Trigger:
        rules.with_effect |= rules.holders[trigger]
    rules.special = below(len(powers)) & ~int(rules.with_power[Power.NONE]) | rules.with_effect


def _prepare_costs(rules: Rules, districts: list[Card]) -> None:
    costs = [card["cost"] for card in districts]
    values = [card["cost"] if card["value"] is None else card["value"] for card in districts]
    discount = int(rules.destroy_discount)
    discounted = [
        each - discount for each in (values if rules.destroy_price == DestroyPrice.VALUE else costs)
    ]
    prices = [max(0, each) for each in discounted]
    costing, priced = _grouped(costs), _grouped(prices)
    fill(rules.cost, costs)
    fill(rules.value, values)
    fill(rules.base_price, prices)
    fill(rules.beautified_price, [max(0, each + 1) for each in discounted])
    fill(rules.costing_the_same, [costing[cost] for cost in costs])
    fill(rules.costing_up_to, [*accumulate(costing[gold] for gold in range(MAX_COST + 1))])
    fill(rules.priced_below, [0, *accumulate(priced[gold] for gold in range(MAX_COST + 1))])


def _prepare_colours(rules: Rules, districts: list[Card]) -> None:
    colours = [COLOUR.member(card["colour"]) for card in districts]
    groups = _grouped(colours)
    of_colour = [groups[colour] for colour in range(COLOURS)]
    fill(rules.colour, colours)
    rules.colour[NO_CARD] = NO_COLOUR
    fill(rules.of_colour, of_colour)
    fill(
        rules.copies_of_colour,
        [sum(districts[each]["copies"] for each in members(kinds)) for kinds in of_colour],
    )
    others = (members(below(COLOURS) & ~chosen) for chosen in range(2**COLOURS))
    fill(rules.not_of_colours, [sum(of_colour[colour] for colour in each) for each in others])


def _grouped(traits: Sequence[int]) -> dict[int, Mask]:
    """The set of districts that have each value of a trait."""
    groups = defaultdict[int, Mask](int)
    for district, trait in enumerate(traits):
        groups[int(trait)] |= bit(district)
    return groups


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
        if has(rules.holders[OF_RANKS + Trigger.ACTION], rank):
            rules.abilities[rank] |= bit(FIRST_RANKS_ACTION + rank)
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
