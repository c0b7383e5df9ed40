from citadels_sim.inputs.verb import LEARNING, Flag, Verb

VERB = Verb(
    __name__,
    "What would a strong player tell me, on one page?",
    flags={
        "strategy": Flag(
            "S", "The player to learn from. If left out, master, or one that first learns these rules."
        ),
        "budget": Flag("N", "Games that the search for good rules may play. 8 million if left out."),
        "games": Flag("N", "Games for each figure that is measured. 20,000 if left out."),
        "save": Flag(
            "FILE.toml", "A new file, for the rules as a script.", done="Saved the script in {save}"
        ),
    },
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
