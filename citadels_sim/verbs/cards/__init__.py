from citadels_sim.inputs.schemas import LEARNING, SKILL, Schema, every_row, where
from citadels_sim.inputs.verb import Flag, Verb

_IS_WORTH = where("metric", "worth", "beyond_cost")


def _of_worths(keys: str, details: str = "") -> Schema:
    return Schema(keys, details, is_change=every_row, is_in_aim=every_row)


VERB = Verb(
    __name__,
    "What is each card worth, and what should it cost?",
    flags={
        "only": Flag("NAME+NAME", more="All if left out.", separator="+"),
        "costs": Flag(
            "1..7", more="Without --only, it prices the cards that the rules add, or else the special ones."
        ),
    },
    tables={
        "cards": Schema(
            "card metric",
            "cost flag",
            is_change=_IS_WORTH,
            is_in_aim=_IS_WORTH,
            is_watched=where("metric", "win_rate_when_played"),
            is_ranked=True,
        ),
        "draft": Schema("option by number metric", is_watched=every_row),
        "characters": _of_worths("character metric"),
        "prices": _of_worths("card cost points metric", "flag"),
        "fair_costs": _of_worths("card metric", "cost price lowest highest flag like"),
        "yardsticks": _of_worths("card metric", "cost flag"),
        "plain_cards": _of_worths("card metric", "cost"),
        "levels": _of_worths("level subject metric"),
        **SKILL,
        **LEARNING,
    },
    metrics=[
        "worth",
        "beyond_cost",
        "win_rate_when_played",
        "pick_rate",
        "plain_worth",
        "power",
        "usual_power",
        "always",
        "never",
    ],
)
