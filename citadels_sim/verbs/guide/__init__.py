from citadels_sim.inputs.schemas import LEARNING, Schema, every_row
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "What would a strong player tell me, on one page?",
    flags={"games": Flag("N"), "save": Flag("FILE.toml", done="Saved the script in {save}")},
    tables={
        "advice": Schema("decision order rule metric", is_change=every_row),
        "common_sense": Schema("decision order rule metric", is_change=every_row),
        "strength": Schema("rival metric"),
        "chart": Schema("decision situation case action metric"),
        **LEARNING,
    },
    metrics=("chosen",),
    saves="guide.toml",
    saved_ending=".toml",
)
