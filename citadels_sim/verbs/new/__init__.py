from citadels_sim.runs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "Write a commented file to start from.",
    flags={
        "kind": Flag("KIND", "strategy, rules, cards, position or study.", is_positional=True),
        "file": Flag("FILE", "A new .toml; for cards, .csv, .tsv or .xlsx.", is_positional=True),
    },
)
