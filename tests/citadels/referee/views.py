"""What each seat knows. Lists of names are sorted, since a view promises no order."""

from tests.citadels.referee.scoring import score

PAYING_TAKES_STEPS = {"magistrate", "cardinal", "framework", "necropolis", "thieves-den"}


def view(table, player):
    known = {
        "round": table.round,
        "crown": table.crown,
        "first_picker": table.first_picker,
        "first_finisher": table.first_finisher,
        "deck_size": len(table.deck),
        "called": table.called,
        "killed": table.killed,
        "robbed": table.robbed,
        "face_up": sorted(table.face_up),
        "unanswered": sorted(table.unanswered),
        "players": [public_view(table, each) for each in table.players],
        "hand": sorted(player.hand),
        "drawn": sorted(player.drawn),
        "characters": sorted(player.characters),
        "set_aside": sorted(player.set_aside),
        "offered": [sorted(pile) for pile in player.offered],
        "passed": [sorted(pile) for pile in player.passed],
    }
    in_play = table.in_play
    if "witch" in in_play:
        known["bewitched"] = table.bewitched
    if "magistrate" in in_play:
        known["warrants"] = sorted(table.warrants.on)
        known["real_warrant"] = table.warrants.real_as_known_to(player)
    if "blackmailer" in in_play:
        known["threats"] = sorted(table.threats.on)
        known["real_threat"] = table.threats.real_as_known_to(player)
    if in_play & {"spy", "wizard"} or table.agenda.words & {"look", "pick"}:
        known["seen"] = in_order(player.seen)
    if "tax-collector" in in_play:
        known["tax"] = table.tax
    if in_play & PAYING_TAKES_STEPS:
        known["building"] = table.building
    if "theater" in in_play:
        known["swapped"] = [each.seat for each in table.players if each.gave]
        known["gave"], known["got"] = player.gave, player.got
    if "museum" in in_play:
        tucked = [pair for each in table.players for district in each.city for pair in district.tucked]
        known["tucked"] = sorted(card for seat, card in tucked if seat == player.seat)
    if "search" in table.agenda.words:
        known["deck"] = sorted(table.deck) if table.searcher is player else None
    if "guess" in table.agenda.words:
        known["guesses"] = in_order(table.guesses)
    if "complete" in table.agenda.words:
        known["city_size"] = table.full_size
    return known | table.agenda.view()


def public_view(table, player):
    known = {
        "gold": player.gold,
        "hand_size": len(player.hand),
        "city": sorted([district.name for district in player.city]),
        "revealed": sorted(player.revealed),
        "score": score(table, player),
    }
    if "artist" in table.in_play:
        known["beautified"] = sorted(district.name for district in player.city if district.artists_gold)
    if "museum" in table.in_play:
        known["museum"] = sum(len(district.tucked) for district in player.city)
    return known


def in_order(value):
    """A copy with its lists of names sorted."""
    if type(value) is dict:
        return {key: in_order(item) if type(item) in (dict, list) else item for key, item in value.items()}
    if type(value) is list and value:
        return sorted(value) if type(value[0]) is str else in_any_order([in_order(item) for item in value])
    return value


def in_any_order(items):
    """Guesses are in no promised order either."""
    are_guesses = type(items[0]) is dict and "right" in items[0]
    return sorted(items, key=lambda guess: (guess["seat"], guess["character"])) if are_guesses else items
