from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "What does perfect play achieve, and how exploitable is a strategy?",
    flags={
        "against": Flag("S", "A script, to find the exact best response to."),
        "gap": Flag("X", "How far apart the proven bounds may be. 0.001 if left out."),
    },
    tables={"solution": "metric", "advice": "question situation case share frequency"},
)
