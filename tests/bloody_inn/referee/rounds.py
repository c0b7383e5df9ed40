"""The set-up, the evening, night and morning of each round, and the end."""

from collections import Counter

from tests.bloody_inn.referee import effects
from tests.bloody_inn.referee.actions import take_action
from tests.bloody_inn.referee.table import CHECK

REMOVED = {"short": {1: 34, 2: 35, 3: 28, 4: 22}, "long": {1: 26, 2: 25, 3: 16, 4: 6}}
RENT = 1
WAGE = 1


def play_game(table):
    set_up(table)
    while guests_to_come(table) >= len(table.players):
        table.round += 1
        table.actions_taken = 0
        table.expect("round", round=table.round, first_player=table.first_player)
        evening(table)
        night(table)
        morning(table)
        if table.is_lost:
            return
        table.first_player = (table.first_player + 1) % len(table.players)
    close(table)


def set_up(table):
    replay = table.replay
    deck = Counter({row["name"]: row["copies"] for row in table.rules.cards})
    event = replay.take("remove")
    replay.agree("the keys of remove", ["cards", "event"], sorted(event))
    removed = Counter(event["cards"])
    replay.agree("how many are removed", REMOVED[table.rules.length][len(table.players)], removed.total())
    replay.agree("the removed guests that the deck lacks", [], list((removed - deck).elements()))
    table.removed = [table.cards[name] for name in removed.elements()]
    shuffle_into_entrance(table, list((deck - removed).elements()))


def shuffle_into_entrance(table, names):
    table.entrance = [table.cards[name] for name in table.replay.shuffle("shuffle", "cards", names)]


def guests_to_come(table):
    return len(table.entrance) + (0 if table.reshuffled else len(table.exit))


# Evening and night


def evening(table):
    while empty := [room for room in table.rooms if room.guest is None]:
        if not table.entrance and not table.reshuffled:
            reshuffle(table)
        if not table.entrance:
            return
        lodge(table, table.entrance.pop(0), empty)


def reshuffle(table):
    """An empty exit stack makes a second stack too, which has run out at once."""
    if table.exit:
        shuffle_into_entrance(table, [card.name for card in table.exit])
    table.exit = []
    table.reshuffled = True


def lodge(table, guest, empty):
    table.arriving = guest
    choices = empty[:1] if table.rules.fill_rooms_in_order else empty
    room = table.ask_if_several(table.players[table.first_player], "lodge", choices)
    table.arriving = None
    room.guest = guest
    table.expect("arrive", card=guest.name, room=str(room))
    if room.service and guest.rank:
        table.earn(room.service, guest.rank, "service")
        table.credit(room.service.annexes_with("room-service")[:1])
    for player in table.players:
        effects.set_off(table, player, "arrive", guest)
        if room.owner is player:
            effects.set_off(table, player, "lodge", guest)


def night(table):
    players = table.in_turn_order()
    if table.rules.night_order == "alternating":
        turns = players * table.rules.actions
    else:
        turns = [player for player in players for _ in range(table.rules.actions)]
    for player in turns:
        take_action(table, player)


# Morning


def morning(table):
    police_stayed = any(guest.colour == "police" for guest in table.guests())
    if table.rules.morning_order == "departures-first":
        departures(table)
    if police_stayed:
        table.expect("police")
        for player in table.players:
            effects.set_off(table, player, "police")
        find_corpses(table)
    if table.is_lost:
        return
    if table.rules.morning_order == "police-first":
        departures(table)
    for player in table.in_turn_order():
        pay_wages(table, player)


def departures(table):
    occupied = [room for room in table.rooms if room.guest]
    for room in occupied:
        table.expect("depart", card=room.guest.name, room=str(room))
        table.exit.append(room.guest)
        room.guest = None
    for player in table.players:
        table.earn(player, RENT * sum(room.owner is player for room in occupied), "rent")
        gardens = [annex for annex in player.annexes_with("gardens") if annex.amount]
        table.earn(player, sum(annex.amount for annex in gardens), "gardens")
        table.credit(gardens)
        effects.set_off(table, player, "morning")


def find_corpses(table):
    for player in table.in_turn_order():
        if not player.corpses:
            continue
        table.expect("caught", seat=player.seat, corpses=len(player.corpses))
        if table.is_solo:
            table.is_lost = True
            return
        fine = table.rules.fine_francs * (len(player.corpses) if table.rules.fine == "per-corpse" else 1)
        parts = [min(CHECK, left) for left in range(fine, 0, -CHECK)]
        table.fines_due = len(parts)
        player.corpses = []
        for part in parts:
            pay_fine(table, player, part)
            table.fines_due -= 1


def pay_fine(table, player, part):
    means = [name for name, has in [("cash", player.cash >= part), ("check", player.checks > 0)] if has]
    if means and table.ask(player, "fine", means) == "check":
        francs = part
        player.checks -= 1
        table.add_cash(player, CHECK - part)
    else:
        francs = min(part, player.cash)
        player.cash -= francs
    player.tally["fines_paid"] += francs
    table.expect("fine", seat=player.seat, francs=francs)


def wages_due(table, player):
    return WAGE * max(0, len(player.hand) - table.discount(player, "distillery"))


def pay_wages(table, player):
    while player.hand:
        can_pay = wages_due(table, player) <= player.cash
        if can_pay and table.rules.wages == "forced":
            break
        accomplice = table.ask(player, "dismiss", player.hand + (["none"] if can_pay else []))
        if accomplice == "none":
            break
        table.send_away(player, accomplice)
        table.expect("dismiss", seat=player.seat, card=accomplice.name)
    francs = wages_due(table, player)
    player.cash -= francs
    player.tally["wages_paid"] += francs
    table.expect("wages", seat=player.seat, francs=francs)
    if player.hand:
        table.credit(player.annexes_with("distillery")[:1])


# The end


def close(table):
    table.expect("close", guests=len(table.entrance))
    table.exit += table.entrance
    table.entrance = []
    if table.rules.final_fine or table.is_solo:
        find_corpses(table)
    if table.is_lost:
        return
    for player in table.players:
        paying = [annex for annex in player.annexes if bonus(table, player, annex)]
        table.earn(player, sum(bonus(table, player, annex) for annex in paying), "bonus")
        table.credit(paying)
        effects.set_off(table, player, "end")


def bonus(table, player, annex):
    counts = {
        "per-exit": sum(card.colour == annex.colour for card in table.exit),
        "greenhouse": player.checks,
    }
    return annex.amount * sum(count for power, count in counts.items() if annex.has(power))
