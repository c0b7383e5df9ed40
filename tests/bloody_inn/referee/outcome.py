"""Who won, and the metrics."""

from tests.bloody_inn.referee.table import CHECK

GRADES = [110, 130, 150, 170]
TALLIES = ["kills", "burials", "fines_paid", "lost_to_cap", "wages_paid"]


def outcome(table):
    players = table.players
    scores = [0 if table.is_lost else player.cash + CHECK * player.checks for player in players]
    standings = [(score, player.buried) for score, player in zip(scores, players, strict=True)]
    wins = [standing == max(standings) and not table.is_lost for standing in standings]
    return {
        "unfinished": False,
        "scores": scores,
        "win_shares": [1 / sum(wins) if won else 0.0 for won in wins],
        "seat_metrics": {
            "annexes": [len(player.annexes) for player in players],
            **{name: [player.tally[name] for player in players] for name in TALLIES},
        },
        "metrics": {
            "rounds": table.round,
            "winning_score": max(scores),
            "margin": None if table.is_solo else max(scores) - sorted(scores)[-2],
            "shared_win": None if table.is_solo else sum(wins) > 1,
            "unfinished": False,
            **grades(table, scores[0]),
        },
    }


def grades(table, score):
    earned = max((grade for grade in GRADES if score >= grade), default=None)
    metrics = {"graded": earned is not None, **{f"grade_{grade}": grade == earned for grade in GRADES}}
    return metrics if table.is_solo and table.rules.length == "long" else dict.fromkeys(metrics)
