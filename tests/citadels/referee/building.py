"""Building a district: what may be built, the ways to pay, confiscation and tax."""

from tests.citadels.referee import effects
from tests.citadels.referee.player import District

BUILD_LIMITS = {"seer": 2, "scholar": 2, "navigator": 0}


def build_limit(turn):
    if turn.character == "architect":
        return turn.rules.architect_builds + turn.extra_builds
    return BUILD_LIMITS.get(turn.character, 1) + turn.extra_builds


def is_outside_limit(turn, card):
    return "stables" in card.powers or (turn.character == "trader" and card.colour == "green")


def can_build(turn, name, at_once=False):
    """Of a card that is still in the hand. `at_once` is for the card that the Wizard has just taken."""
    player, card = turn.player, turn.table.cards[name]
    if (
        turn.character == "navigator" and turn.builds_used >= turn.extra_builds
    ) or "secret-vault" in card.powers:
        return False
    if turn.builds_used >= build_limit(turn) and not at_once and not is_outside_limit(turn, card):
        return False
    if "monument" in card.powers and len(player.city) >= 5:
        return False
    if not ways_to_pay(turn, card, price(turn, card), len(player.hand) - 1):
        return False
    return (
        turn.character == "wizard" or player.has("quarry") or not turn.table.forbids_duplicate(player, name)
    )


def factory_helps(player, card):
    return player.has("factory") and card.colour == "purple" and "factory" not in card.powers


def price(turn, card):
    """Of a card that is still in the hand."""
    return max(0, card.cost - factory_helps(turn.player, card) - effects.discount(turn, card))


def ways_to_pay(turn, card, owed, spare_cards, has_spent=False):
    player = turn.player
    short = owed - player.gold
    ways = ["gold"] if short <= 0 else []
    if player.has("framework") and not has_spent:
        ways.append("framework")
    if "necropolis" in card.powers and player.city:
        ways.append("necropolis")
    if "thieves-den" in card.powers and owed > 0 and spare_cards >= max(1, short):
        ways.append("card")
    if turn.character == "cardinal" and 0 < short <= spare_cards and lenders(turn, short):
        ways.append("borrow")
    return ways


def lenders(turn, short):
    return [other for other in turn.others if other.gold >= short]


def choose_and_build(turn):
    build(turn, turn.ask("build", [name for name in set(turn.player.hand) if can_build(turn, name)]))


def build(turn, name, at_once=False):
    table, player, card = turn.table, turn.player, turn.table.cards[name]
    owed = price(turn, card)
    for name_of_use in ("on price", "step discount"):
        table.note(name_of_use, effects.discount(turn, card))
    table.remove_from_hand(player, name, seen_by=table.players)
    table.building = name
    table.note("quarry", player.has("quarry") and table.forbids_duplicate(player, name))
    table.note("factory", factory_helps(player, card) and card.cost)
    if is_outside_limit(turn, card):
        table.note("stables" if "stables" in card.powers else "free green")
    elif not at_once:
        turn.builds_used += 1

    gold = arrange_payment(turn, card, owed)
    district = District(card, table.round)
    if gold is not None and is_confiscated(turn, name):
        owner = table.warrants.signer
        table.warrants.is_shown = True
        table.note("confiscation")
        table.expect("confiscate", seat=owner.seat, builder=player.seat, district=name)
    else:
        owner, gold = player, gold or 0
        player.gold -= gold
        turn.paid_for_building += gold
        turn.built.append(district)
        turn.expect("build", district=name, gold=gold)
    table.building = None
    owner.gain(district)
    table.after_change(owner)
    table.judge_halfway(owner)
    pay_tax(turn, owner)
    if owner is player:
        effects.after_building(turn, district)


def arrange_payment(turn, card, owed):
    """Returns the gold that is then due, or None if a district was given up instead."""
    table, player = turn.table, turn.player
    has_spent = False
    while True:
        ways = ways_to_pay(turn, card, owed, len(player.hand), has_spent)
        way = "gold" if ways == ["gold"] else turn.ask("pay", ways)
        if way != "card":
            break
        spent = turn.part_with_a_card("spend")
        turn.expect("spend", district=spent)
        table.put_under([spent])
        table.note("thieves-den")
        owed, has_spent = owed - 1, True

    if way == "borrow":
        borrow(turn, owed - player.gold)
    if way in ("gold", "borrow"):
        return owed
    if way == "framework":
        district = player.district_with("framework")
    else:
        district = turn.ask_for_district("sacrifice", player.city)
    table.note(way)
    turn.expect("sacrifice", district=district.name)
    player.lose(district)
    table.after_change(player)
    table.bury(district, after=[district.name])
    return None


def borrow(turn, short):
    lender = turn.ask_for_player("borrow", lenders(turn, short))
    turn.table.note("loan")
    turn.table.pay(lender, turn.player, short)
    for _ in range(short):
        turn.table.give_a_card(turn.player, lender)


def is_confiscated(turn, name):
    """Of a paid build. Only the turn's first can be."""
    table, magistrate = turn.table, turn.table.warrants.signer
    is_open, turn.warrant_is_open = turn.warrant_is_open, False
    if not is_open or magistrate is turn.player or table.forbids_duplicate(magistrate, name):
        return False
    return table.ask_whether(magistrate, "confiscate")


def pay_tax(turn, owner):
    is_exempt = turn.character == "tax-collector" and owner is turn.player
    if "tax-collector" in turn.table.cast and owner.gold > 0 and not is_exempt:
        owner.gold -= 1
        turn.table.tax += 1
        turn.table.expect("tax", seat=owner.seat, gold=1)
