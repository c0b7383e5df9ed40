from citadels_sim.runs.verb import Verb

VERB = Verb(
    __name__,
    "What is each card worth?",
    tables={"cards": "card cost metric flag", "draft": "option by number metric"},
    metrics=["worth", "beyond_cost", "win_rate_when_played", "pick_rate"],
)
