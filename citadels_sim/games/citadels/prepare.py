"""Fill in the tables that follow from the options, the cards and the number of players."""

from citadels_sim.engine.bits import below, bit, has, mask_of
from citadels_sim.engine.cards import ConflictError
from citadels_sim.engine.game import Cards
from citadels_sim.games.citadels.cards import COLOUR, POWER, kinds
from citadels_sim.games.citadels.options import MAX_COST, AbilityTiming, DestroyPrice, Rules
from citadels_sim.games.citadels.words import NO_CARD, NO_COLOUR, Character, Colour, Move

_ABILITIES = {
    Character.ASSASSIN: (Move.KILL,),
    Character.THIEF: (Move.ROB,),
    Character.MAGICIAN: (Move.SWAP, Move.REDRAW),
    Character.KING: (Move.INCOME,),
    Character.BISHOP: (Move.INCOME,),
    Character.MERCHANT: (Move.INCOME, Move.BONUS),
    Character.ARCHITECT: (Move.BONUS,),
    Character.WARLORD: (Move.INCOME, Move.DESTROY),
}
_INCOME_COLOURS = {
    Character.KING: Colour.YELLOW,
    Character.BISHOP: Colour.BLUE,
    Character.MERCHANT: Colour.GREEN,
    Character.WARLORD: Colour.RED,
}
_FACE_UP_CARDS = {4: 2, 5: 1}
_DRAFT_PLACES = {2: (0, 1, 1, 0, 0, 1), 3: (0, 1, 2, 0, 1, 2)}
_SET_ASIDE_STEPS = {2: (2, 4)}


def prepare(rules: Rules, cards: Cards) -> None:
    _prepare_districts(rules, cards)
    _prepare_characters(rules)
    _prepare_draft(rules)
    for seat in range(rules.seats):
        rules.rivals_of[seat] = below(rules.seats) & ~bit(seat)
    if (needed := int(rules.seats) * int(rules.starting_cards)) > rules.deck_size:
        raise ConflictError(
            f"{rules.seats} starting hands need {needed} cards, but the deck has {rules.deck_size}.",
            "starting_cards",
            "cards",
        )


def _prepare_districts(rules: Rules, cards: Cards) -> None:
    districts = kinds(cards)
    deck = [districts.index(card) for card in cards["cards"] for _ in range(card["copies"])]
    rules.deck_size = len(deck)
    for place, district in enumerate(deck):
        rules.deck[place] = district
    rules.colour[NO_CARD] = NO_COLOUR
    for district, card in enumerate(districts):
        cost = card["cost"]
        value = cost if card["value"] is None else card["value"]
        price = max(
            0, (value if rules.destroy_price == DestroyPrice.VALUE else cost) - rules.destroy_discount
        )
        colour, power = COLOUR.member(card["colour"]), POWER.member(card["power"])
        rules.cost[district], rules.value[district], rules.base_price[district] = cost, value, price
        rules.colour[district], rules.power[district] = colour, power
        rules.costing_the_same[district] = mask_of(
            other for other, each in enumerate(districts) if each["cost"] == cost
        )
        rules.of_colour[colour] |= bit(district)
        rules.with_power[power] |= bit(district)
        for gold in range(cost, MAX_COST + 1):
            rules.costing_up_to[gold] |= bit(district)
        for gold in range(price + 1, MAX_COST + 2):
            rules.priced_below[gold] |= bit(district)


def _prepare_characters(rules: Rules) -> None:
    tied_to_gathering = (Move.BONUS, Move.DESTROY) if rules.ability_timing == AbilityTiming.FIXED else ()
    for character, abilities in _ABILITIES.items():
        rules.abilities[character] = mask_of(move for move in abilities if move not in tied_to_gathering)
        rules.income_colour[character] = _INCOME_COLOURS.get(character, NO_COLOUR)
        rules.build_limit[character] = rules.architect_builds if character == Character.ARCHITECT else 1
    for character, colour in _INCOME_COLOURS.items():
        rules.taxed_by[colour] = character


def _prepare_draft(rules: Rules) -> None:
    seats = int(rules.seats)
    places = _DRAFT_PLACES.get(seats, tuple(range(seats)))
    rules.face_up_cards = _FACE_UP_CARDS.get(seats, 0)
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
