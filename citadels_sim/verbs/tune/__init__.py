from citadels_sim.inputs.verb import SECOND_OPINION, Flag, Verb

VERB = Verb(
    __name__,
    "What are this strategy's best parameters?",
    flags={"save": Flag("FILE", "A new file, for the tuned script.", done="Saved the script in {save}")},
    saves="tuned.toml",
    tables={
        "gain": "script metric",
        "parameters": "parameter start tuned",
        "progress": "generation script metric",
        **SECOND_OPINION,
    },
)
