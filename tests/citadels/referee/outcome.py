"""Who won, and the metrics."""

from tests.citadels.referee.table import CHARACTERS, COLOURS

TIE_BREAKS = {
    "none": lambda player: 0,
    "district-value": lambda player: sum(district.value for district in player.city),
    "district-cost": lambda player: sum(district.cost for district in player.city),
    "gold": lambda player: player.gold,
}


def outcome(table):
    unfinished = table.first_finisher is None
    scores = [table.score(player) for player in table.players]
    won = [] if unfinished else winners(table)
    shares = [1 / len(won) if player in won else 0.0 for player in table.players]
    for player in table.players:
        lacks_a_colour = {district.colour for district in player.city} != COLOURS
        table.powers_used["haunted-city"] += lacks_a_colour and table.has_all_colours(player)
    return {
        "unfinished": unfinished,
        "scores": scores,
        "win_shares": shares,
        "seat_metrics": {},
        "metrics": metrics(table, scores, shares),
    }


def winners(table):
    players = table.players
    for measure in [table.score, *(TIE_BREAKS[name] for name in table.rules.tie_break.split("+"))]:
        best = max(measure(player) for player in players)
        players = [player for player in players if measure(player) == best]
    return players


def metrics(table, scores, shares):
    best, next_best = sorted(scores, reverse=True)[:2]
    unfinished = table.first_finisher is None
    leaders = table.halfway_leaders or []
    return {
        "rounds": table.round,
        "winning_score": best,
        "margin": best - next_best,
        "shared_win": sum(share > 0 for share in shares) > 1,
        "first_finisher_wins": 0.0 if unfinished else shares[table.first_finisher],
        "leader_wins": shares[leaders[0]] if len(leaders) == 1 else None,
        "destroyed": table.tally["destroyed"],
        "turns_killed": table.tally["turns_killed"],
        "gold_stolen": table.tally["gold_stolen"],
        **{f"pick_rate_{name}": table.tally[f"picked {name}"] / table.round for name in CHARACTERS},
        "unfinished": unfinished,
    }
