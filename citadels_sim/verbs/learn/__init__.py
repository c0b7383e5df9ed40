from citadels_sim.inputs.schemas import Schema
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "How is this game played well?",
    flags={
        "against": Flag("P", "Learn to beat these players, not itself: 3xexpert.", separator=","),
        "start": Flag("S"),
        "games": Flag("N"),
        "save": Flag("FILE.npz", done="Saved the player in {save}"),
    },
    tables={"strength": Schema("rival metric"), "progress": Schema("trained rival metric")},
    metrics=("rival_win_rate", "rival_score"),
    saves="player.npz",
    saved_ending=".npz",
)
