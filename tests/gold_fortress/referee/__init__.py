"""A second Gold Fortress, slow and plain, that follows a replay and objects to anything against the rules.

It is written from the rules and docs/games/gold-fortress.md, and imports nothing from the simulator.
Keep it so: code copied from the kernels would agree with their mistakes.
"""

from tests.gold_fortress.referee.table import Table
from tests.gold_fortress.referee.turns import play_game
from tests.support.transcript import Transcript


def check(document):
    """Raises AssertionError unless the replay obeys the rules. Returns how often each rare rule acted."""
    replay = Transcript(document)
    table = Table(replay)
    play_game(table)
    replay.finish(table.outcome())
    return table.rules_used
