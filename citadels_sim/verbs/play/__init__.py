from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "Can I beat it?",
    flags={"players": Flag("P", "In the order of their seats: you,3xbalanced.", separator=",")},
)
