"""What the Warlord, the Diplomat and the Marshal do to cities."""

from tests.citadels.referee import effects
from tests.citadels.referee.player import by_name


def find_safe_cities(turn):
    table = turn.table
    table.safe_cities = [
        owner for owner in table.players if effects.is_immune(table, owner, "destroyed", owner.revealed)
    ]


def within_reach(table, owner):
    if owner.is_complete or owner is table.player_of("bishop") or owner in table.safe_cities:
        return []
    return [district for district in by_name(owner.city).values() if "keep" not in district.powers]


def wall_toll(owner, district):
    if not owner.has("great-wall"):
        return 0
    return int(any("great-wall" in other.powers and other is not district for other in owner.city))


def choose_target(turn, seat_decision, district_decision, owners, targets):
    owner = turn.ask_for_player(seat_decision, [owner for owner in owners if targets(turn, owner)])
    district = turn.ask_for_district(district_decision, targets(turn, owner))
    turn.table.note("keep", owner.has("keep"))
    turn.table.note("great-wall", wall_toll(owner, district))
    return owner, district


def hand_over(table, *moves):
    """Each move is a district, its giver and its taker. Cities are judged once all have arrived."""
    for district, giver, taker in moves:
        table.note("museum moved", district.tucked)
        giver.lose(district)
        taker.gain(district)
    table.after_change(table.turn.player)
    table.judge_halfway(*(taker for _, _, taker in moves))


# The Warlord


def destroy_price(rules, owner, district):
    base = district.cost if rules.destroy_price == "cost" else district.value
    return max(0, base - rules.destroy_discount) + wall_toll(owner, district)


def destroyable(turn, owner):
    districts = within_reach(turn.table, owner)
    return [each for each in districts if destroy_price(turn.rules, owner, each) <= turn.player.gold]


def can_destroy(turn):
    if turn.timing_is_fixed and not turn.has_gathered:
        return False
    return any(destroyable(turn, owner) for owner in turn.table.players)


def destroy(turn):
    table = turn.table
    owner, district = choose_target(turn, "attack", "destroy", table.players, destroyable)
    price = destroy_price(turn.rules, owner, district)
    turn.player.gold -= price
    table.tally["destroyed"] += 1
    turn.expect("destroy", owner=owner.seat, district=district.name, gold=price)
    owner.lose(district)
    table.after_change(owner)
    following = table.replay.events[table.replay.number + 1]
    if district.tucked and len(following.get("cards", ())) == len(district.tucked):
        table.bury(district)  # some other event parts the Museum's cards from the Museum itself
    effects.set_off(table, owner, "destroyed", owner.revealed, district.card, turn.player)
    rescue_or_bury(turn, district)
    turn.is_over = turn.timing_is_fixed


def rescue_or_bury(turn, district):
    table, card = turn.table, district.name
    rescuers = [other for other in turn.others if other.has("graveyard") and other.gold >= 1]
    if rescuers:
        table.bury(district)
    for other in rescuers:
        if table.ask(other, "rescue", [card, "none"]) == card:
            other.gold -= 1
            other.hand.append(card)
            table.note("graveyard")
            table.expect("rescue", seat=other.seat, district=card, gold=1)
            return
    table.bury(district, after=[card])


# The Diplomat and the Marshal


def takeable(turn, owner):
    districts = within_reach(turn.table, owner)
    return [each for each in districts if not turn.table.forbids_duplicate(turn.player, each.name)]


def exchange_price(owner, theirs, mine):
    return max(0, theirs.cost - mine.cost) + wall_toll(owner, theirs)


def offers(turn, owner, theirs):
    for mine in by_name(turn.player.city).values():
        is_affordable = exchange_price(owner, theirs, mine) <= turn.player.gold
        if is_affordable and "keep" not in mine.powers and not turn.table.forbids_duplicate(owner, mine.name):
            yield mine


def exchangeable(turn, owner):
    return [theirs for theirs in takeable(turn, owner) if any(offers(turn, owner, theirs))]


def exchange(turn):
    table, player = turn.table, turn.player
    owner, theirs = choose_target(turn, "exchange", "acquire", turn.others, exchangeable)
    mine = turn.ask_for_district("offer", offers(turn, owner, theirs))
    price = exchange_price(owner, theirs, mine)
    turn.expect("exchange", owner=owner.seat, district=theirs.name, given=mine.name)
    if price:
        table.pay(player, owner, price)
    hand_over(table, (theirs, owner, player), (mine, player, owner))


def seize_price(owner, district):
    return district.cost + wall_toll(owner, district)


def seizable(turn, owner):
    districts = takeable(turn, owner)
    return [each for each in districts if each.cost <= 3 and seize_price(owner, each) <= turn.player.gold]


def seize(turn):
    owner, district = choose_target(turn, "seize", "acquire", turn.others, seizable)
    price = seize_price(owner, district)
    turn.player.gold -= price
    owner.gold += price
    turn.expect("seize", owner=owner.seat, district=district.name, gold=price)
    hand_over(turn.table, (district, owner, turn.player))


def in_another_city(targets):
    return lambda turn: any(targets(turn, owner) for owner in turn.others)


# character: {move: (whether it is possible, its effect)}
MOVES = {
    "warlord": {"destroy": (can_destroy, destroy)},
    "diplomat": {"exchange": (in_another_city(exchangeable), exchange)},
    "marshal": {"seize": (in_another_city(seizable), seize)},
}
