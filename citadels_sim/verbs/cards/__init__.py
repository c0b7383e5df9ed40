from citadels_sim.inputs.verb import LEARNING, LEVELS, Flag, Verb

VERB = Verb(
    __name__,
    "What is each card worth, and what should it cost?",
    flags={
        "only": Flag("NAME+NAME", more="All if left out.", separator="+"),
        "costs": Flag("1..7", more="This needs --only."),
    },
    tables={
        "cards": "card cost metric flag",
        "draft": "option by number metric",
        "characters": "character metric",
        "prices": "card cost points metric flag",
        "plain_cards": "card cost metric",
        **LEARNING,
        **LEVELS,
    },
    metrics=["worth", "beyond_cost", "win_rate_when_played", "pick_rate", "plain_worth", "always", "never"],
)
