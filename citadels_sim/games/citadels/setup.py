"""What follows from the options and the cards before a game: the cast, the tables of districts and the names."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import accumulate

from citadels_sim.games.citadels.cards import COLOUR, INCOME, by_number, district_words, in_deck, powers_of
from citadels_sim.games.citadels.options import (
    MAX_COST,
    NEVER,
    AbilityTiming,
    DestroyPrice,
    Duplicates,
    Rules,
    Unnamed,
)
from citadels_sim.games.citadels.words import (
    COLOURS,
    FIRST_ACTION,
    FIRST_RANKS_ACTION,
    JAPANESE_CHARACTERS,
    JAPANESE_COLOURS,
    MOST_ACTIONS,
    NEW_CHARACTER,
    NO_CARD,
    NO_COLOUR,
    NO_RANK,
    OF_RANKS,
    RANKS,
    ROLES,
    SETS,
    SIGHT,
    Answer,
    Cast,
    Character,
    Colour,
    Move,
    Payment,
    Power,
    Rank,
    Resource,
    Role,
    Trigger,
)
from citadels_sim.kit import below, bit, has, lowest, members
from citadels_sim.kit.advanced import (
    MAX_SEATS,
    Card,
    Cards,
    ConflictError,
    Held,
    Mask,
    Vocabularies,
    Vocabulary,
    fill,
    mask_of,
    normal,
    word,
)

_SMALL_TABLE = 3  # players at most, who have two characters each
_FEWEST_PLAYERS = {Character.EMPEROR: 3, Character.QUEEN: 5, Character.ARTIST: 3, Character.TAX_COLLECTOR: 3}
_STAND_INS = {Character.EMPEROR: Character.KING, Character.QUEEN: Character.ARTIST}


def _of_set(cast: Cast) -> list[Character]:
    return [Character[normal(name).upper()] for name in SETS[cast].characters.split()]


@dataclass(frozen=True)
class Member:
    """One character of a cast."""

    number: int
    name: str
    role: Role

    @classmethod
    def of(cls, character: Character) -> "Member":
        return cls(character, word(character), ROLES[character])

    @classmethod
    def new(cls, card: Card) -> "Member":
        rank, income = Rank(card["rank"] - 1), INCOME.member(card["income"])
        role = Role(rank, (), None if income == NO_COLOUR else Colour(income))
        return cls(NEW_CHARACTER + rank, card["name"], role)


CLASSIC_CAST = list(map(Member.of, _of_set(Cast.CLASSIC)))


def cast_of(rules: Rules, cards: Cards) -> list[Member]:
    """By rank. While the number of players is unknown, and so 0, nobody gives way and nobody is refused."""
    named, seats = _named(rules), int(rules.seats)
    needs_ninth = seats == MAX_SEATS or (seats == 3 and rules.three_need_nine)
    cast: dict[Rank, Character | None] = {Rank.NINE: Character.ARTIST if needs_ninth else None}
    cast |= {ROLES[each].rank: _suited(each, seats) for each in _of_set(Cast(rules.cast))}
    cast |= named
    for rank, character in named.items():
        if character is not None and _lacks_players(character, seats):
            fewest = _FEWEST_PLAYERS[character]
            problem = f"the {word(character)} needs {fewest} players or more, not {seats}."
            raise ConflictError(problem, "characters", _option(rank))
    by_rank = {rank: Member.of(each) for rank, each in cast.items() if each is not None} | _new(rules, cards)
    if needs_ninth and Rank.NINE not in by_rank:
        problem = f"{seats} players need a character of rank 9, such as the artist."
        raise ConflictError(problem, "characters", _option(Rank.NINE))
    return [by_rank[rank] for rank in sorted(by_rank)]


def _new(rules: Rules, cards: Cards) -> dict[Rank, Member]:
    new: dict[Rank, Member] = {}
    for card in cards["character"]:
        member = Member.new(card)
        rank = member.role.rank
        if rank in new:
            raise ConflictError(
                f"the {new[rank].name} and the {member.name} both have rank {rank + 1}.", card
            )
        if rank == Rank.NINE and 0 < rules.seats < _SMALL_TABLE:
            raise ConflictError(f"a character of rank 9 needs {_SMALL_TABLE} players or more.", card)
        if re.fullmatch(r"rank_\d|none|new_character", normal(member.name)):
            raise ConflictError(f'a character cannot be called "{member.name}": scripts use that name.', card)
        new[rank] = member
    return new


def _lacks_players(character: Character, seats: int) -> bool:
    return 0 < seats < _FEWEST_PLAYERS.get(character, 0)


def _suited(character: Character | None, seats: int) -> Character | None:
    while character is not None and _lacks_players(character, seats):
        character = _STAND_INS.get(character)
    return character


def _option(rank: Rank) -> str:
    return f"rank_{rank + 1}"


def _named(rules: Rules) -> dict[Rank, Character | None]:
    """The ranks that the user has filled, or emptied."""
    named: dict[Rank, Character | None] = {}
    for character in map(Character, members(int(rules.characters))):
        rank = ROLES[character].rank
        if (rival := named.get(rank)) is not None:
            problem = f"the {word(rival)} and the {word(character)} both have rank {rank + 1}."
            raise ConflictError(f"{problem} Name one of them.", "characters")
        named[rank] = character
    if len(named.keys() - {Rank.NINE}) == Rank.NINE:  # a whole cast
        named.setdefault(Rank.NINE, None)
    for rank in Rank:
        if (chosen := int(getattr(rules, _option(rank)))) != Unnamed.AS_CAST:
            named[rank] = None if chosen == Unnamed.NONE else Character(chosen)
    return named


def character_words(cast: list[Member]) -> Vocabulary:
    """Every character and rank is a valid name. One that is not in the cast names nothing."""
    masks = dict.fromkeys(map(int, Character), 0) | {each.number: bit(each.role.rank) for each in cast}
    aliases = {f"rank {rank + 1}": bit(rank) if rank < len(cast) else 0 for rank in Rank}
    aliases |= {word(character): masks[character] for character in Character}
    aliases |= {name: masks[character] for name, character in JAPANESE_CHARACTERS.items()}
    new = [each for each in cast if each.number >= NEW_CHARACTER]
    aliases["new-character"] = mask_of(each.role.rank for each in new)
    usual = [*(each.name for each in CLASSIC_CAST), word(Character.ARTIST)]
    like = {each.name: usual[each.role.rank] for each in new}
    return Vocabulary(dict(enumerate(each.name for each in cast)), aliases, cast == CLASSIC_CAST, like)


# Fill in the tables that follow from the options, the cards and the number of players.


_DRAFT_PLACES = {2: (0, 1, 1, 0, 0, 1), 3: (0, 1, 2, 0, 1, 2)}
_SET_ASIDE_STEPS = {2: (2, 4)}


def prepare(rules: Rules, cards: Cards) -> None:
    cast, listed = cast_of(rules, cards), in_deck(rules, cards)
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


def is_extended(cast: list[Member], cards: list[Card]) -> bool:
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


def _prepare_characters(rules: Rules, cast: list[Member]) -> None:
    tied_to_gathering = (Move.BONUS, Move.DESTROY) if rules.ability_timing == AbilityTiming.FIXED else ()
    rules.ranks, rules.all_ranks = len(cast), below(len(cast))
    rules.in_cast = mask_of(each.number for each in cast)
    for colour in range(COLOURS + 1):
        rules.taxed_by[colour] = NO_RANK
    for rank, member in enumerate(cast):
        character, role = member.number, member.role
        rules.character[rank] = character
        rules.abilities[rank] = mask_of(move for move in role.moves if move not in tied_to_gathering)
        rules.build_limit[rank] = rules.architect_builds if character == Character.ARCHITECT else role.builds
        rules.income_colour[rank] = NO_COLOUR if role.income is None else role.income
        if has(rules.holders[OF_RANKS + Trigger.ACTION], rank):
            rules.abilities[rank] |= bit(FIRST_RANKS_ACTION + rank)
        if role.income is not None:
            rules.abilities[rank] |= bit(Move.INCOME)
            if character < NEW_CHARACTER:
                rules.taxed_by[role.income] = rank
            else:  # it may share its colour with another
                rules.new_earners |= bit(rank)


def _prepare_draft(rules: Rules) -> None:
    seats = int(rules.seats)
    places = _DRAFT_PLACES.get(seats, tuple(range(seats)))
    rules.face_up_cards = max(0, rules.ranks - seats - 2) if seats > _SMALL_TABLE else 0
    rules.discard_step = seats if seats == _SMALL_TABLE and rules.ranks == RANKS else NEVER
    rules.last_card_step = seats - 1 if seats == rules.ranks - 1 else NEVER
    rules.set_aside_steps = mask_of(_SET_ASIDE_STEPS.get(seats, ()))
    rules.draft_steps, rules.picks = len(places), 2 if seats <= _SMALL_TABLE else 1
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


# The words for each kind of action.


# What a script calls all the moves of effects, without and with a price.
_FREE, _PAID = ("free-action", "paid-action")
_ALL_MOVES = Vocabulary({int(move): word(move) for move in Move}, {_FREE: 0, _PAID: 0})
_ORIGINAL_MOVES = Vocabulary(
    {int(move): word(move) for move in Move if move <= Move.END},
    {word(move): 0 for move in Move if move > Move.END} | {_FREE: 0, _PAID: 0},
)


def vocabularies(cards: Cards) -> Vocabularies:
    return {
        "colour": Vocabulary.of(Colour, JAPANESE_COLOURS),
        "payment": Vocabulary.of(Payment),
        "resource": Vocabulary.of(Resource),
        "answer": Vocabulary.of(Answer),
    }


def vocabularies_in_play(rules: Rules, cards: Cards) -> Vocabularies:
    cast = cast_of(rules, cards)
    return {
        "character": character_words(cast),
        "move": _ALL_MOVES if is_extended(cast, in_deck(rules, cards)) else _ORIGINAL_MOVES,
        "district": district_words(rules, cards),
    }


def vocabularies_of_effects(plain: Vocabularies, held: Sequence[Held]) -> Vocabularies:
    """Name the move of each `action`, and what a network is told of a hand that it has seen."""
    moves, aliases, districts = dict(plain["move"].names), dict(plain["move"].aliases), 0
    for each in sorted(held, key=lambda each: each.numbers):
        for action in (effect for effect in each.effects if effect.trigger == "action" and each.numbers):
            if each.kind == "district":
                move, districts = FIRST_ACTION + districts, districts + 1
            else:
                move = FIRST_RANKS_ACTION + lowest(each.numbers)
            moves[move] = f"use {each.label}"
            aliases[
                _PAID if any(step in ("pay", "lose", "discard") for step, _ in action.steps) else _FREE
            ] |= bit(move)
    if districts > MOST_ACTIONS:
        raise ConflictError(
            f"{MOST_ACTIONS} districts at most may have an `action`, not {districts}.", "cards"
        )
    steps = {name for each in held if each.numbers for effect in each.effects for name, _ in effect.steps}
    seen = ("cards", "dearest", "dearest affordable") if steps & {"look", "pick"} else ()
    return {"move": Vocabulary(moves, aliases), SIGHT: Vocabulary(dict(enumerate(seen)))}
