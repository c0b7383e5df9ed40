from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "Write a commented file to start from.",
    flags={
        "kind": Flag("KIND", is_positional=True),
        "game": Flag("GAME", is_positional=True),
        "file": Flag(
            "FILE", "A new .toml; for cards, .csv, .tsv or .xlsx; for a game, .py.", is_positional=True
        ),
    },
)
