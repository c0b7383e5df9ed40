from citadels_sim.inputs.schemas import Row, Schema
from citadels_sim.inputs.verb import Flag, Verb


def _even(row: Row) -> float | None:
    """A solved game has two players."""
    if row["metric"] in ("starter_value", "exploitability"):
        return 0
    return 0.5 if row["metric"].endswith("_win") else None


VERB = Verb(
    __name__,
    "What does perfect play achieve, and how exploitable is a strategy?",
    flags={"against": Flag("S"), "gap": Flag("X")},
    tables={
        "solution": Schema("metric", even=_even, is_exact=True),
        "advice": Schema("question situation case", "share frequency", is_exact=True),
    },
)
