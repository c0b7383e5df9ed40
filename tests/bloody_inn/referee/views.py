"""What a seat knows: all but the removed guests, and the entrance below its top card."""


def expected_view(table):
    # Once the first stack has all been seen, anybody can work out which guests were removed.
    unseen = table.entrance[1:] + ([] if table.reshuffled else table.removed)
    return {
        "round": table.round,
        "first_player": table.first_player,
        "actions_taken": table.actions_taken,
        "arriving": _name(table.arriving),
        "next_guest": table.entrance[0].name if table.entrance else None,
        "entrance_size": len(table.entrance),
        "reshuffled": table.reshuffled,
        "unseen": _names(unseen),
        "exit": _names(table.exit),
        "bistro": table.bistro,
        "rooms": [room_view(room) for room in table.rooms],
        "players": [player_view(player) for player in table.players],
        "fines_due": table.fines_due,
        "action": action_view(table.action) if table.action else None,
        **table.agenda.view(),
    }


def room_view(room):
    return {"owner": _seat(room.owner), "service": _seat(room.service), "guest": _name(room.guest)}


def player_view(player):
    return {
        "cash": player.cash,
        "checks": player.checks,
        "hand": _names(player.hand),
        "annexes": _names(player.annexes),
        "corpses": _names(player.corpses),
        "buried": player.buried,
        "space": player.space(),
    }


def action_view(action):
    return {
        "kind": action.kind,
        "card": _name(action.card),
        "targets": len(action.targets),
        "rank": action.rank,
        "played": action.played,
        "used": _names(action.used),
    }


def _seat(player):
    return player.seat if player else None


def _name(card):
    return card.name if card else None


def _names(cards):
    """In alphabetical order, so that a list cannot give the order of the entrance away."""
    return sorted(card.name for card in cards)
