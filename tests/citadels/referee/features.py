"""What an effect can read. The features that are not here are not refereed."""

from tests.citadels.referee.box import COLOURS, Card, slug
from tests.citadels.referee.scoring import colourings, score


def exists(name):
    """Whether the game has it, so that it is not another feature read of the rivals."""
    is_listed = any(name in features for features in (OF_THE_OWNER, OF_A_TURN, OF_A_DISTRICT, OF_A_CHARACTER))
    return is_listed or name.startswith(("is_", "playing_")) or name.removesuffix("_districts") in COLOURS


def read(table, player, subject, name):
    """The subject is the card or the character that set the effect off, if any did."""
    if name.startswith("is_"):
        kind = subject.colour if isinstance(subject, Card) else f"rank_{subject.rank}"
        return name.removeprefix("is_") in (kind, as_a_feature(subject.name))
    if name.startswith("playing_"):
        return is_playing(table, player) and as_a_feature(table.called) == name.removeprefix("playing_")
    if name.removesuffix("_districts") in COLOURS:
        return count_of(player, name.removesuffix("_districts"))
    if name in OF_A_DISTRICT:
        return OF_A_DISTRICT[name](player, subject)
    if name in OF_A_CHARACTER:
        return OF_A_CHARACTER[name](subject)
    if name in OF_A_TURN:
        return OF_A_TURN[name](table.turn) if table.turn and table.turn.player is player else 0
    return OF_THE_OWNER[name](table, player)


def as_a_feature(name):
    return slug(name).replace("-", "_")


def is_playing(table, player):
    """Whether the character that has been called and revealed is theirs, or they have gone on in its place."""
    turn = table.turn
    has_resumed = turn and turn.player is player and turn.character == table.called == table.bewitched
    return bool(table.called in player.revealed or has_resumed)


def count_of(player, colour):
    return sum(district.colour == colour for district in player.city)


def to_go(table, player):
    return 0 if player.is_complete else table.full_size - player.size()


def lead(table, player):
    return score(table, player) - max(score(table, other) for other in table.others(player))


OF_THE_OWNER = {
    "players": lambda table, _: len(table.players),
    "round_number": lambda table, _: table.round,
    "last_round": lambda table, _: table.first_finisher is not None,
    "deck_size": lambda table, _: len(table.deck),
    "draft_place": lambda table, player: (player.seat - table.first_picker) % len(table.players),
    "tax_pot": lambda table, _: table.tax,
    "gold": lambda _, player: player.gold,
    "score": score,
    "districts": lambda _, player: player.size(),
    "to_go": to_go,
    "colours": lambda table, player: max(len(set(colours)) for colours in colourings(table, player)),
    "has_crown": lambda table, player: table.crown == player.seat,
    "has_library": lambda _, player: player.has("library"),
    "has_observatory": lambda _, player: player.has("observatory"),
    "hand_size": lambda _, player: len(player.hand),
    "lead": lead,
    "rival_to_go": lambda table, player: min(to_go(table, other) for other in table.others(player)),
    "rival_gold": lambda table, player: max(other.gold for other in table.others(player)),
    "rival_hand": lambda table, player: max(len(other.hand) for other in table.others(player)),
}
OF_A_TURN = {
    "built_this_turn": lambda turn: len({district.name for district in turn.built}),
}
OF_A_CHARACTER = {
    "rank": lambda character: character.rank,
}
OF_A_DISTRICT = {
    "cost": lambda _, card: card.cost,
    "value": lambda _, card: card.value,
    "same_colour": lambda player, card: count_of(player, card.colour),
}
