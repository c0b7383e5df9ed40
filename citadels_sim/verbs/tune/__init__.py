from citadels_sim.inputs.verb import SECOND_OPINION, Flag, Verb

VERB = Verb(
    __name__,
    "What are this strategy's best parameters?",
    flags={
        "save": Flag("FILE", done="Saved the script in {save}"),
        "strategy": Flag("S", "The script to start from. balanced if left out."),
        "seats": Flag("N", "Players at each table."),
    },
    saves="tuned.toml",
    tables={
        "gain": "script metric",
        "parameters": "parameter start tuned",
        "progress": "generation script metric",
        **SECOND_OPINION,
    },
)
