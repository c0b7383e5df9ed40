from citadels_sim.inputs.verb import LEARNING, LEVELS, Flag, Verb

VERB = Verb(
    __name__,
    "What does this rule change do?",
    flags={
        "rules": Flag(
            "R",
            "A preset or a file. Give it once for the baseline, then for each variant.",
            is_repeatable=True,
        )
    },
    tables={
        "effects": "variant subject metric baseline p_adjusted verdict",
        "strategies": "variant strategy metric",
        "seats": "variant seat metric",
        "metrics": "variant metric",
        "health": "variant metric",
        "health_effects": "variant subject metric baseline",
        "differences": "variant metric",
        "attribution": "variant subject option metric p_adjusted verdict",
        "interactions": "variant subject option other_option metric p_adjusted verdict",
        "adapted": "variant subject metric baseline p_adjusted verdict",  # only runs of 0.2.0 and earlier have it
        **LEARNING,
        **LEVELS,
    },
    metrics=["play_differs", "winner_differs", "first_seat_advantage", "seat_gap"],
)
