from citadels_sim.inputs.schemas import SECOND_OPINION, Schema, every_row
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "Which orders of preference do best, of all possible orders?",
    flags={"decision": Flag("D"), "options": Flag("A+B", separator="+")},
    tables={
        "finalists": Schema("order metric", "rank standing"),
        "places": Schema("option place metric", is_change=every_row),
        **SECOND_OPINION,
    },
)
