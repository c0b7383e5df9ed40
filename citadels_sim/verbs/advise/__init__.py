from citadels_sim.inputs.schemas import LEARNING, Schema, every_row
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "What should I do here?",
    flags={
        "position": Flag(
            "POSITION.toml", "What you can see. `new position` writes one to fill in.", is_positional=True
        ),
        "players": Flag(
            "P",
            "How everyone plays on: one strategy, or one for each seat. master if left out.",
            separator=",",
        ),
        "games": Flag("N", more="If left out, 80,000 are shared among them."),
    },
    tables={
        "actions": Schema("action then metric", "move standing"),
        "reasons": Schema("reason action metric"),
        "losses": Schema("action metric", is_change=every_row),
        **LEARNING,
    },
    metrics=["share", "mean"],
)
