from citadels_sim.inputs.verb import SECOND_OPINION, Flag, Verb

VERB = Verb(
    __name__,
    "Which orders of preference do best, of all possible orders?",
    flags={"decision": Flag("D"), "options": Flag("A+B", separator="+")},
    tables={"finalists": "rank order metric standing", "places": "option place metric", **SECOND_OPINION},
)
