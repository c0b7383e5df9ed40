from citadels_sim.inputs.schemas import EFFECTS, LEARNING, Schema
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "What is the smallest change that fixes this?",
    flags={
        "goal": Flag(
            "METRIC=LOW..HIGH",
            "What must hold, such as seat_gap=0..0.02. May be repeated.",
            is_repeatable=True,
        ),
        "vary": Flag(
            "NAME=V1,V2",
            "An option, CARD.COLUMN or CARD.effect.N that may change. May be repeated.",
            is_repeatable=True,
        ),
        "save": Flag("FILE", done="Saved the rules in {save}"),
    },
    tables={
        "candidates": Schema("changes subject metric goal", "rank meets sure unfinished"),
        "effects": EFFECTS,
        **LEARNING,
    },
    metrics=["first_seat_advantage", "seat_gap"],
    saves="best.toml",
    saved_ending=".toml",
)
