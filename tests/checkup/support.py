from functools import cache
from pathlib import Path
from unittest.mock import patch

import citadels_sim as cs
from citadels_sim.strategies import defaults

FAIR = str(Path(__file__).with_name("fair.py"))


@cache
def checked(changes="", seats=2, games=4000):
    rules = ":".join(filter(None, ["standard", changes]))
    with patch.object(defaults.USUAL, "player", "balanced"):  # whichever test is the first to ask
        return cs.checkup(FAIR, rules=rules, seats=seats, games=games, seed=1, quiet=True)


def rows(result, check, table="checks"):
    return result.tables[table].query("check == @check")


def problems(result):
    found = result.tables["checks"].query("verdict == 'problem'")
    return set(zip(found.check, found.subject, strict=True))
