from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "How is this game played well?",
    flags={
        "against": Flag("P", "Learn to beat these players, not itself: 3xexpert.", separator=","),
        "start": Flag("S", "A script to imitate at first, or a learned player to go on from."),
        "budget": Flag("N", "Games to learn from. If left out, about two minutes' worth on two cores."),
        "games": Flag("N", "Games against each rival, to measure its strength. 10,000 if left out."),
        "save": Flag("FILE.npz", "A new file, for the player.", done="Saved the player in {save}"),
    },
    tables={"strength": "rival metric", "progress": "trained rival metric"},
    metrics=("rival_win_rate", "rival_score"),
    saves="player.npz",
    saved_ending=".npz",
)
