from citadels_sim.inputs.verb import LEARNING, LEVELS, Flag, Verb

VERB = Verb(
    __name__,
    "How does the game respond to this option, card or parameter?",
    flags={
        "vary": Flag(
            "NAME=V1,V2",
            "An option, players, CARD.COLUMN or PLAYER.PARAMETER. Give it once or twice.",
            is_repeatable=True,
        )
    },
    tables={
        "sweep": "subject metric",
        "health": "subject metric",
        **LEARNING,
        **LEVELS,
    },
    metrics=["first_seat_advantage", "seat_gap"],
)
