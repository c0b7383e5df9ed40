from dataclasses import replace

from citadels_sim.inputs.schemas import EFFECTS, LEARNING, SKILL, Schema, every_row
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "What does this rule change do?",
    flags={
        "rules": Flag(
            "R",
            "A preset or a file. Give it once for the baseline, then for each variant.",
            is_repeatable=True,
        )
    },
    tables={
        "effects": EFFECTS,
        "strategies": Schema("variant strategy metric"),
        "seats": Schema("variant seat metric"),
        "metrics": Schema("variant metric", has_game_metrics=True),
        "health": Schema("variant metric"),
        "health_effects": replace(EFFECTS, details="baseline"),
        "differences": Schema("variant metric"),
        "attribution": Schema("variant subject option metric", "p_adjusted verdict", is_change=every_row),
        "interactions": Schema(
            "variant subject option other_option metric", "p_adjusted verdict", is_change=every_row
        ),
        # A saved run may have this one, which is no longer made.
        "adapted": replace(EFFECTS, freedom=lambda run: run["adapted"]["tunings"] - 1),
        "levels": Schema("level variant subject metric", is_change=every_row),
        **SKILL,
        **LEARNING,
    },
    metrics=["play_differs", "winner_differs", "first_seat_advantage", "seat_gap"],
)
