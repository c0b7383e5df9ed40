from citadels_sim.inputs.verb import LEARNING, LEVELS, Flag, Verb

VERB = Verb(
    __name__,
    "Who wins at this table, and how do the games go?",
    flags={"games": Flag("N", more="1e6 is a million.")},
    tables={
        "strategies": "strategy metric",
        "seats": "seat metric",
        "metrics": "metric",
        "health": "metric",
        "spread": "metric value",
        "leaders": "round games metric",
        **LEARNING,
        **LEVELS,
    },
    metrics=["first_seat_advantage", "seat_gap", "length", "leader_wins"],
)
