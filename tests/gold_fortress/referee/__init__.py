"""A second Gold Fortress, slow and plain, that follows a replay and objects to anything against the rules.

It is written from the rules and docs/games/gold-fortress.md, and imports nothing from the simulator.
Keep it so: code copied from the kernels would agree with their mistakes.
"""

from dataclasses import replace

from tests.gold_fortress.referee import pile
from tests.gold_fortress.referee.table import Table
from tests.gold_fortress.referee.turns import play_game, play_turn, resume, set_up
from tests.support.transcript import Transcript


def check(document, saved=None, shuffle=True):
    """Raises AssertionError unless the replay obeys the rules. Returns how often each rare rule acted.

    `saved` is the text of the file that the game went on from, if any.
    """
    replay = Transcript(document)
    table = Table(replay)
    if saved is None:
        set_up(table)
    else:
        resume(table, pile.load(pile.read(saved), table.rules), shuffle)
    play_game(table)
    replay.finish(table.outcome())
    return table.rules_used


def check_save(document, turn, saved):
    """Raises AssertionError unless this text is the pile for the start of that turn. Returns the position."""
    replay = Transcript(document)
    table = Table(replay)
    set_up(table)
    while table.turn < turn:
        play_turn(table)
    position, actual = table.position, pile.read(saved)
    loaded = pile.load(actual, table.rules)

    # The procedure leaves the order of these two rows open.
    replay.agree("the saved tasks", sorted(position.tasks), sorted(loaded.tasks))
    replay.agree("the saved sanctum", sorted(position.sanctum), sorted(loaded.sanctum))
    position = replace(position, tasks=loaded.tasks, sanctum=loaded.sanctum)

    replay.agree("the save pile", pile.save(position), actual)
    empty_last = sorted(position.columns, key=lambda column: not column)
    replay.agree("the loaded position", vars(replace(position, columns=empty_last)), vars(loaded))
    return position
