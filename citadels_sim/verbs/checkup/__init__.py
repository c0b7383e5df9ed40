from citadels_sim.inputs.schemas import LEARNING, Schema, every_row, where
from citadels_sim.inputs.verb import Flag, Verb

VERB = Verb(
    __name__,
    "Is this game healthy, and what should I look at first?",
    flags={
        "seats": Flag(
            "N,N", "The numbers of players to check, as in 3,4 or 2..5. All if left out.", is_repeatable=True
        ),
        "playtests": Flag("FILE"),
        "games": Flag("N"),
        "out": Flag("FOLDER", done="Saved the tables in {out}. The whole report is report.html there."),
    },
    tables={
        "checks": Schema(
            "check subject seats metric",
            "verdict severity beginners finding purpose command",
            is_change=where("check", "card", "decision", "exploit"),
            has_plain_subjects=True,
        ),
        "fairness": Schema("level seats side metric"),
        "overview": Schema("level seats metric"),
        "lengths": Schema("seats length"),
        "endings": Schema("seats ending"),
        "leaders": Schema("seats round metric"),
        "comebacks": Schema("seats behind metric"),
        "ladder": Schema("level rivals metric"),
        "cards": Schema("card metric", "cost", is_change=every_row, is_in_aim=every_row, is_ranked=True),
        "actions": Schema("decision action metric", "offered"),
        "habits": Schema("habit metric", is_change=every_row, is_ranked=True),
        "playtests": Schema("seats level figure metric", "games observed is_unusual"),
        "resemblance": Schema("level", "p_value is_nearest", has_figures=False),
        **LEARNING,
    },
    metrics=[
        "seat_gap",
        "decisions",
        "shared_win",
        "leader_wins",
        "comeback_rate",
        "lead_changes",
        "take_rate",
        "worth",
        "plain_worth",
        "share",
    ],
)
