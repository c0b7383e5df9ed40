from citadels_sim.runs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "What happened in that game, and why?",
    flags={
        "game": Flag("GAME", "Such as citadels; or the folder of a saved run.", is_positional=True),
        "index": Flag("I", "Which game of the run, from 0."),
        "variant": Flag("NAME", "Of a saved compare. The baseline if left out."),
        "save": Flag(
            "FILE",
            "A new file, for the position that --at names.",
            done="Saved the start of turn {at} in {save}",
        ),
        "at": Flag("TURN", "The turn at whose start to save."),
        "views": Flag("", "With --json, add what the seat knew to each decision."),
    },
)
