"""A second Bloody Inn, slow and plain, that follows a replay and objects to anything against the rules.

It is written from the rules, docs/games/bloody-inn.md and docs/effects.md, and imports nothing from the
simulator. Keep it so: code copied from the kernels would agree with their mistakes.
"""

from tests.bloody_inn.referee.outcome import outcome
from tests.bloody_inn.referee.rounds import play_game
from tests.bloody_inn.referee.table import Table
from tests.support.transcript import Transcript


def check(document):
    """Raises AssertionError unless the replay obeys the rules. Returns how often each annex acted."""
    replay = Transcript(document)
    table = Table(replay)
    play_game(table)
    replay.finish(outcome(table))
    return table.annexes_acted
