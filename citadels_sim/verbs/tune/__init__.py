from citadels_sim.inputs.schemas import SECOND_OPINION, Schema, where
from citadels_sim.inputs.verb import Flag, Verb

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
        "gain": Schema("script metric", is_change=where("script", "gain")),
        "parameters": Schema("parameter start tuned", has_figures=False),
        "progress": Schema("generation script metric"),
        **SECOND_OPINION,
    },
)
