"""The sentence on how a searched script does against the default player."""

from citadels_sim.reporting.pages import Tables
from citadels_sim.reporting.run_record import Run
from citadels_sim.reporting.wording import Reading


def fails_second_opinion(run: Run, tables: Tables) -> bool:
    """Return whether strong rivals leave it no clear gain over the script that it started from."""
    if "second_opinion" not in tables:
        return False
    gain = tables["second_opinion"][-1]
    return not (gain["high"] < 0 if run.get("lower_is_better") else gain["low"] > 0)


def second_opinion(run: Run, tables: Tables, subject: str) -> list[str]:
    if "second_opinion" not in tables:
        return []
    start, found, gain = (Reading(run, row) for row in tables["second_opinion"])
    if not fails_second_opinion(run, tables):
        verdict = f"{subject} is better than {run['strategy']} too"
    elif gain.row["low"] <= 0 <= gain.row["high"]:
        verdict = f"{subject} fails: it is no clear gain on {run['strategy']}"
    else:
        verdict = f"{subject} fails: it is worse than {run['strategy']}"
    figures = f"{found.phrase} goes from {start.value} to {found.value}, a change of {gain.change}"
    return [f"Against {gain.row['rival']}, {verdict}. There {figures}."]
