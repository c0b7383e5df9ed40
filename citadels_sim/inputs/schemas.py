"""`Schema`, with which a verb declares what one of its tables holds, and the tables that several verbs share."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

Row = Mapping[str, Any]
Tables = Mapping[str, Sequence[Row]]
RowTest = Callable[[Row], bool]

FIGURE = ("estimate", "low", "high")


def every_row(row: Row) -> bool:
    return True


def no_row(row: Row) -> bool:
    return False


def where(column: str, *values: str) -> RowTest:
    return lambda row: row[column] in values


@dataclass(frozen=True)
class Schema:
    """By default, each row is a level of its `metric`, estimated from all of the run's games."""

    keys: str  # the columns that say what a row's figure is about
    details: str = ""  # any other columns, besides those of `FIGURE`
    has_varied_keys: bool = False  # each thing that the run varies is a key too
    is_change: RowTest = no_row
    is_in_aim: RowTest = no_row  # the figure has the unit of the run's aim, whatever its metric
    is_watched: RowTest = no_row  # it comes from only the first games, which observers follow step by step
    # These units take the place of the run's. None is a rate, as is any metric that the run does not describe.
    units: Mapping[str, str | None] = field(default_factory=dict)
    even: Callable[[Row], float | None] = lambda row: (
        None
    )  # the figure that equal players would have, if fixed
    freedom: Callable[[Mapping[str, Any]], int] | None = None  # a run's degrees of freedom, if not the usual
    has_figures: bool = True
    is_exact: bool = False  # a solver works its figures out, and names them
    is_ranked: bool = False  # the order of its rows means nothing, so they are shown by size
    has_plain_subjects: bool = False  # its column `subject` names other things than seats and strategies
    has_game_metrics: bool = False  # it has all of the game's own, such as the share of unfinished games

    @property
    def columns(self) -> list[str]:
        return [*self.keys.split(), *self.details.split(), *FIGURE]

    def keys_of(self, row: Row) -> list[str]:
        others = (*self.details.split(), *FIGURE)
        return [name for name in row if name not in others]


EFFECTS = Schema("variant subject metric", "baseline p_adjusted verdict", is_change=every_row)

# The player `learned`, a search's last test and `--skill-levels` add these to a verb's own.
LEARNING = {"learning": Schema("variant trained rival metric", is_change=every_row)}
SECOND_OPINION = {
    "second_opinion": Schema("script rival metric", is_change=where("script", "gain")),
    **LEARNING,
}
SKILL = {"skill": Schema("variant level rival metric")}
