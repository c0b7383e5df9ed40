"""The options that `balance` might vary to even out the seats."""

from collections.abc import Iterator, Sequence

from citadels_sim.engine.reading_rules import with_setting
from citadels_sim.engine.settings.options import Number
from citadels_sim.inputs.errors import InputError
from citadels_sim.reporting.pages import Row
from citadels_sim.runner.plan import Variant

_MOST_OPTIONS, _REACH = 3, 3


def remedies(variant: Variant, seats: Sequence[Row]) -> list[str]:
    """Return values for `--vary`: a handicap for each of the weakest seats, or else the game's first numbers."""
    numbers = {name: each for name, each in variant.ruleset.game.options.items() if isinstance(each, Number)}
    wins = sorted((row for row in seats if row["metric"] == "win_rate"), key=lambda row: row["estimate"])
    own = ([name for name in numbers if name.startswith(f"seat_{row['seat']}_")] for row in wins[:-1])
    names = [each[0] for each in own if each] or list(numbers)
    return list(_playable(variant, {name: numbers[name] for name in names[:_MOST_OPTIONS]}))


def _playable(variant: Variant, options: dict[str, Number]) -> Iterator[str]:
    for name, option in options.items():
        now = int(variant.ruleset.options[name])
        ends = max(now - _REACH, option.low), min(now + _REACH, option.high)
        try:
            for end in ends:
                Variant("", with_setting(variant.ruleset, name, end)[0], variant.scripts)
        except InputError:
            continue
        if ends[0] < ends[1]:
            yield f"{name}={ends[0]}..{ends[1]}"
