from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "What happened in that game, and why?",
    flags={
        "game": Flag("GAME", is_positional=True),
        "index": Flag("I", "Which game of the run, from 0."),
        "variant": Flag("NAME"),
        "save": Flag("FILE.toml", done="Saved the position in {save}"),
        "at": Flag(
            "N",
            "The decision before which to save, as numbered in the commentary. For a .save file, the turn.",
        ),
        "plot": Flag(
            "FILE.png",
            "A new file, for a plot of each seat's chance to win.",
            done="Saved the plot in {plot}",
        ),
        "html": Flag("FILE.html", "A new file, for the game as one page.", done="Saved the page in {html}"),
        "views": Flag(more="This needs --json."),
    },
    replays="simulate",
)
