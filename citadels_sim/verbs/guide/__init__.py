from citadels_sim.inputs.verb import LEARNING, Flag, Verb

VERB = Verb(
    __name__,
    "What would a strong player tell me, on one page?",
    flags={"games": Flag("N"), "save": Flag("FILE.toml", done="Saved the script in {save}")},
    tables={
        "advice": "decision order rule metric",
        "strength": "rival metric",
        "chart": "decision situation case action metric",
        **LEARNING,
    },
    metrics=("chosen",),
    saves="guide.toml",
    saved_ending=".toml",
)
