from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "What does perfect play achieve, and how exploitable is a strategy?",
    flags={"against": Flag("S"), "gap": Flag("X")},
    tables={"solution": "metric", "advice": "question situation case share frequency"},
)
