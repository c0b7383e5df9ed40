from citadels_sim.inputs.schemas import LEARNING, SKILL, Schema
from citadels_sim.inputs.verb import Flag, Verb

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
        "sweep": Schema("subject metric", has_varied_keys=True),
        "health": Schema("subject metric", has_varied_keys=True),
        "levels": Schema("level subject metric", has_varied_keys=True),
        **SKILL,
        **LEARNING,
    },
    metrics=["first_seat_advantage", "seat_gap"],
)
