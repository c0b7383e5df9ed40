from citadels_sim.inputs.schemas import LEARNING, Schema
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "Which strategy is best, and against which field?",
    flags={"line_ups": Flag("N")},
    tables={
        "ratings": Schema(
            "strategy metric",
            units={"rating": "Elo"},
            even=lambda row: 0 if row["metric"] == "rating" else None,
            is_ranked=True,
        ),
        "match_ups": Schema("strategy rival metric"),
        "equilibrium": Schema("strategy metric"),
        **LEARNING,
    },
    metrics=["rating", "share"],
)
