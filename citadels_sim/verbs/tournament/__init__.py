from citadels_sim.inputs.verb import LEARNING, Flag, Verb

VERB = Verb(
    __name__,
    "Which strategy is best, and against which field?",
    flags={"line_ups": Flag("N")},
    tables={
        "ratings": "strategy metric",
        "match_ups": "strategy rival metric",
        "equilibrium": "strategy metric",
        **LEARNING,
    },
    metrics=["rating", "share"],
)
