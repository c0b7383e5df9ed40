"""`Subject`, which says whom a figure is about. Tables store it as text, which only this module reads."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field, replace
from enum import Enum, auto

from citadels_sim.inputs.schemas import Row, Schema, Tables
from citadels_sim.reporting.run_record import Run

ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth")
_SEATS = {f"seat {seat}": seat for seat in range(len(ORDINALS))}


class Kind(Enum):
    GAME = auto()
    SEAT = auto()
    STRATEGY = auto()
    TEAM = auto()  # all the players, who win or lose together


@dataclass(frozen=True)
class Subject:
    kind: Kind
    label: str = ""  # in a table
    name: str = field(default="", compare=False)  # in a sentence
    stored: str = field(default="", compare=False)  # in the files, and so in a study's picks
    is_repeat: bool = field(default=False, compare=False)  # an earlier row has the same figure

    def __str__(self) -> str:
        return self.stored


GAME, _TEAM = Subject(Kind.GAME), Subject(Kind.TEAM, "the players", "the players")


def seat_name(seat: int) -> str:
    return f"{ORDINALS[seat]} player"


def script_name(label: str) -> str:
    """Return the script behind a strategy's label, such as `mine` for `mine:rich=5 (2)`."""
    return re.sub(r":.*| \(\d+\)$", "", label)


def with_subjects(run: Run, tables: Tables, declared: Mapping[str, Schema]) -> Tables:
    """Return the tables with a `Subject` in each column `subject`, and with their rows in the same order."""
    if run.get("interim"):  # its tables are only listed
        return tables
    typed, wins = dict(tables), list[list[dict[str, object]]]()
    for name, schema in declared.items():
        if "subject" in schema.columns and name in tables and not schema.has_plain_subjects:
            typed[name] = rows = [dict(row) for row in tables[name]]
            for group in _groups(schema, rows):
                for row, subject in zip(group, _subjects(run, group), strict=True):
                    row["subject"] = subject
                if group[0]["metric"] == "win_rate":
                    wins.append(group)
    # Random play may make rivals look like one team, so the run's own games must bear that out.
    if run.get("teams") == 1 and all(map(_are_alike, wins)):
        for group in wins:
            for place, row in enumerate(group):
                row["subject"] = replace(_TEAM, stored=str(row["subject"]), is_repeat=place > 0)
    return typed


def _groups(schema: Schema, rows: Sequence[dict[str, object]]) -> list[list[dict[str, object]]]:
    """Group the rows that differ only in their subject."""
    groups: dict[str, list[dict[str, object]]] = {}
    for row in rows:
        keys = [row[name] for name in schema.keys_of(row) if name != "subject"]
        groups.setdefault(repr(keys), []).append(row)
    return list(groups.values())


def _subjects(run: Run, group: Sequence[Row]) -> list[Subject]:
    """A strategy may be named like a seat. Every seat has a row, and it comes after those of the strategies."""
    seats, to_come = group[0].get("players", len(run["players"])), Counter(row["subject"] for row in group)
    subjects = []
    for text in (row["subject"] for row in group):
        to_come[text] -= 1
        if not text:
            subjects.append(GAME)
        elif _SEATS.get(text, seats) < seats and not to_come[text]:
            seat = Subject(Kind.SEAT, text, f"the {seat_name(_SEATS[text])}", text)
            subjects.append(replace(seat, is_repeat=len(run["players"]) == seats == 1))
        else:
            name = f"the strategy {text}" if text in _SEATS else text
            subjects.append(Subject(Kind.STRATEGY, name, name, text))
    return subjects


def _are_alike(group: Sequence[Row]) -> bool:
    return len({round(row["estimate"], 12) for row in group}) == 1
