from citadels_sim.runs.verb import LEARNING, LEVELS, Verb

VERB = Verb(
    __name__,
    "What is each card worth?",
    tables={
        "cards": "card cost metric flag",
        "draft": "option by number metric",
        **LEARNING,
        **LEVELS,
    },
    metrics=["worth", "beyond_cost", "win_rate_when_played", "pick_rate"],
)
