from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "Can I beat it?",
    flags={"players": Flag("P", "In the order of their seats: you,3xbalanced.", separator=",")},
    why_no_step="`play` waits for a person's moves, so a study could not repeat it. Use `replay`.",
)
