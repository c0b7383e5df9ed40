from citadels_sim.inputs.schemas import LEARNING, SKILL, Schema, every_row
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "Who wins at this table, and how do the games go?",
    flags={"games": Flag("N", more="1e6 is a million.")},
    tables={
        "strategies": Schema("strategy metric"),
        "seats": Schema("seat metric"),
        "metrics": Schema("metric", has_game_metrics=True),
        "health": Schema("metric", is_change=every_row),
        "spread": Schema("metric value", is_watched=every_row, units={"length": None, "score": None}),
        "leaders": Schema("round metric", "games", is_watched=every_row),
        "levels": Schema("level subject metric"),
        **SKILL,
        **LEARNING,
    },
    metrics=["first_seat_advantage", "seat_gap", "length", "leader_wins"],
)
