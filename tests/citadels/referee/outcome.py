"""Who won, and the metrics."""

from tests.citadels.referee.scoring import powers_that_scored, score

TIE_BREAKS = {
    "none": lambda table, player: 0,
    "district-value": lambda table, player: sum(district.value for district in player.city),
    "district-cost": lambda table, player: sum(district.cost for district in player.city),
    "gold": lambda table, player: player.gold,
    "last-rank": lambda table, player: max((table.ranks[each] for each in player.revealed), default=0),
}


def outcome(table):
    unfinished = table.first_finisher is None
    scores = [score(table, player) for player in table.players]
    won = [] if unfinished else winners(table)
    shares = [1 / len(won) if player in won else 0.0 for player in table.players]
    for player in table.players:
        table.powers_used.update(powers_that_scored(table, player))
    return {
        "unfinished": unfinished,
        "scores": scores,
        "win_shares": shares,
        "seat_metrics": {},
        "metrics": metrics(table, scores, shares),
    }


def winners(table):
    players = table.players
    tie_breaks = [TIE_BREAKS[name] for name in table.rules.tie_break.split("+")]
    for measure in [score, *tie_breaks]:
        best = max(measure(table, player) for player in players)
        players = [player for player in players if measure(table, player) == best]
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
        **{pick_rate(table, name): table.tally[f"picked {name}"] / table.round for name in table.cast},
        "unfinished": unfinished,
    }


def pick_rate(table, name):
    if name in table.new_characters:
        return f"pick_rate_new_rank_{table.ranks[name]}"
    return f"pick_rate_{name.replace('-', '_')}"
