"""A second Citadels, slow and plain, that follows a replay and objects to anything against the rules.

It is written from the rules, docs/games/citadels.md, docs/games/citadels-2016.md and docs/effects.md, and
imports nothing from the simulator. Keep it so: code copied from the kernels would share their mistakes.
"""

from tests.citadels.referee.outcome import outcome
from tests.citadels.referee.rounds import play_game
from tests.citadels.referee.table import Table
from tests.support.transcript import Transcript


def check(document):
    """Raises AssertionError unless the replay obeys the rules. Returns how often each card acted."""
    replay = Transcript(document)
    table = Table(replay)
    play_game(table)
    replay.finish(outcome(table))
    return table.powers_used
