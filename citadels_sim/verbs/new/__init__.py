from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "Write a commented file to start from.",
    flags={
        "kind": Flag("KIND", "strategy, rules, cards, position, study or game.", is_positional=True),
        "game": Flag(
            "GAME",
            "Such as citadels. For a new game, the example to copy: leduc, hearts or market.",
            is_positional=True,
        ),
        "file": Flag(
            "FILE", "A new .toml; for cards, .csv, .tsv or .xlsx; for a game, .py.", is_positional=True
        ),
    },
)
