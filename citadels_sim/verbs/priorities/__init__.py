from citadels_sim.inputs.verb import SECOND_OPINION, Flag, Verb

VERB = Verb(
    __name__,
    "Which orders of preference do best, of all possible orders?",
    flags={
        "decision": Flag("D", "The decision that the list is for, such as pick."),
        "options": Flag("A+B", "What to put in order, if not all its options.", separator="+"),
    },
    tables={"finalists": "rank order metric standing", "places": "option place metric", **SECOND_OPINION},
)
