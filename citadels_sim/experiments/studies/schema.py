"""The tables that each verb can return, so that a study's figures are checked before any game is played."""

_EFFECT = "variant subject metric baseline p_adjusted verdict"
_LEVELS = {"strategies": "strategy metric", "seats": "seat metric", "metrics": "metric"}

# Each table's columns, besides `estimate`, `low` and `high`. A sweep also has one for each thing that it varies.
TABLES = {
    "simulate": _LEVELS | {"health": "metric", "spread": "metric value", "leaders": "round games metric"},
    "compare": {
        "effects": _EFFECT,
        **{name: f"variant {columns}" for name, columns in _LEVELS.items()},
        "differences": "variant metric",
        "attribution": "variant subject option metric p_adjusted verdict",
        "interactions": "variant subject option other_option metric p_adjusted verdict",
        "adapted": _EFFECT,
    },
    "sweep": {"sweep": "subject metric"},
    "tournament": {
        "ratings": "strategy metric",
        "match_ups": "strategy rival metric",
        "equilibrium": "strategy metric",
    },
    "priorities": {"finalists": "rank order metric standing", "places": "option place metric"},
    "tune": {
        "gain": "script metric",
        "parameters": "parameter start tuned",
        "progress": "generation script metric",
    },
    "cards": {"cards": "card cost metric flag", "draft": "option by number metric"},
    "solve": {"solution": "metric", "advice": "question situation case share frequency"},
}

# The metrics that are not the game's own. Those of `solve` are known only once it has solved.
METRICS = {
    "simulate": ["first_seat_advantage", "seat_gap", "length", "leader_wins"],
    "compare": ["play_differs", "winner_differs"],
    "tournament": ["rating", "share"],
    "cards": ["worth", "beyond_cost", "win_rate_when_played", "pick_rate"],
}
