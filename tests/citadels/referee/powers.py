"""The districts that are used as a move, or that act at the end of a turn."""

from tests.citadels.referee import effects


def laboratory(turn):
    card = turn.part_with_a_card("laboratory")
    turn.receive("laboratory", turn.rules.laboratory_gold)
    turn.table.put_under([card])


def smithy(turn):
    turn.player.gold -= turn.rules.smithy_price
    turn.expect("smithy", gold=turn.rules.smithy_price)
    turn.draw(turn.rules.smithy_cards)


def museum(turn):
    card = turn.part_with_a_card("museum")
    turn.player.district_with("museum").tucked.append((turn.player.seat, card))
    turn.expect("museum", district=card)


def armory_targets(turn):
    """By owner."""
    if turn.player.is_complete:
        return {}
    used = turn.player.district_with("armory")
    return {
        owner: districts
        for owner in turn.table.players
        if not owner.is_complete and (districts := [each for each in owner.city if each is not used])
    }


def armory(turn):
    table, used, targets = turn.table, turn.player.district_with("armory"), armory_targets(turn)
    owner = turn.ask_for_player("armory", targets)
    district = turn.ask_for_district("demolish", targets[owner])
    turn.expect("armory", owner=owner.seat, district=district.name)
    table.tally["destroyed"] += 1
    turn.player.lose(used)
    table.after_change(turn.player)
    owner.lose(district)
    is_parted = table.replay.events[table.replay.number + 1].get("cards") == [used.name]
    if is_parted:
        table.put_under([used.name])  # a city that the target's loss completes parts the two cards
    completed = table.after_change(owner)
    table.replay.agree("whether a city is completed between an Armory and its target", completed, is_parted)
    table.bury(district, before=[] if is_parted else [used.name], after=[district.name])
    effects.set_off(table, owner, "destroyed", owner.revealed, district.card, turn.player)


def at_end_of_turn(turn):
    if turn.player.gold == 0 and turn.uses("poor-house"):
        turn.receive("poor_house", 1)
    if not turn.player.hand and turn.uses("park"):
        turn.draw(2)


# The move, which has the name of its power: (whether it is possible, its effect)
MOVES = {
    "laboratory": (lambda turn: turn.player.hand, laboratory),
    "smithy": (lambda turn: turn.player.gold >= turn.rules.smithy_price, smithy),
    "museum": (lambda turn: turn.player.hand, museum),
    "armory": (armory_targets, armory),
}
