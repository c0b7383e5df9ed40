"""A run's records and decisions as tables, read from its folder or made by playing its games again."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import psutil
import pyarrow as pa
from pyarrow import compute, parquet

from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.engine.observation import VOCABULARY_SPAN
from citadels_sim.inputs import values
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import look_up
from citadels_sim.inputs.outputs import written_new
from citadels_sim.runner.batches import available_cores
from citadels_sim.runner.deals import DealSums
from citadels_sim.runner.decision_log import (
    DecisionColumn,
    DecisionLog,
    decisions_by_kind,
    has_rounds,
    of_kind,
)
from citadels_sim.runner.holdings import SEPARATOR
from citadels_sim.runner.ledger import Ledger
from citadels_sim.runner.plan import MAX_GAMES, Plan
from citadels_sim.runner.progress import show_progress
from citadels_sim.runner.runner import Runner, local_runner
from citadels_sim.runner.totals import RecordColumns, labels
from citadels_sim.runner.work import Part

_BYTES_FOR_A_CELL = 18  # each is held twice while the table is put together
_COLUMNS_THAT_NAME_A_ROW = 5
_FORMAT = "1"
_CELLS_FOR_A_HOLDING = 10
AS_TEXT = {pa.string(): pd.StringDtype("pyarrow")}
_GAMES_TO_MEASURE = 200
_COPIES = 2  # Arrow's and the DataFrame's


def check_memory(size: float, what: str, remedy: str) -> None:
    """Refuse `size` bytes if the machine lacks them, or if this process may not have them."""
    if size > psutil.virtual_memory().total or not _is_granted(int(size)):
        raise InputError(
            f"{what} would take about {size / 1e9:,.1f} GB, and there is less memory than that. {remedy}"
        )


def _is_granted(size: int) -> bool:
    try:
        np.empty(size, np.uint8)  # this reserves the memory, and touches none of it
    except MemoryError:
        return False
    return True


# Functions that return a result's records as a DataFrame, by reading them or by playing the games again.


def played_again(plan: Plan, deals: int, quiet: bool) -> pd.DataFrame:
    games = deals * plan.rotations * len(plan.variants)
    columns_a_row = _COLUMNS_THAT_NAME_A_ROW + len(plan.seat_metrics) + len(plan.metrics)
    columns_a_row += _CELLS_FOR_A_HOLDING * len(plan.game.holdings)
    remedy = "Run it with `out` and `records`, which write them to Parquet files."
    check_memory(
        games * plan.seats * columns_a_row * _BYTES_FOR_A_CELL, f"the records of {games:,} games", remedy
    )
    batches: list[RecordColumns] = []

    class Collector(Ledger):
        def add_records(self, first_unit: int, records: list[RecordColumns]) -> None:
            batches.extend(records)

    with local_runner(quiet, Collector()) as runner:
        runner.run(DealSums(plan, range(deals), with_records=True))
    batches.sort(key=lambda each: each["variant"][0])
    columns: RecordColumns = {
        name: _joined([each.pop(name) for each in batches]) for name in list(batches[0])
    }
    named = {
        name: pd.Categorical.from_codes(columns[name], pd.Index(texts))
        for name, texts in labels(plan).items()
    }
    return pd.DataFrame(columns | named, copy=False)


def _joined(parts: Sequence[Any]) -> Any:
    if isinstance(parts[0], np.ndarray):
        return np.concatenate(parts)
    return pa.chunked_array(parts).to_pandas(types_mapper=AS_TEXT.get)


def saved_records(folder: Path, deals: int) -> pd.DataFrame:
    from citadels_sim.store.parquet import count_cells, read_records

    remedy = f'Read part of "{folder / "records"}" with pandas or DuckDB.'
    check_memory(count_cells(folder) * _BYTES_FOR_A_CELL, "these records", remedy)
    frame: pd.DataFrame = read_records(folder, deals, AS_TEXT.get)
    return frame.sort_values("variant", kind="stable", ignore_index=True)


# The table of a run's decisions, for which its games are played again.


@dataclass(frozen=True)
class DecisionQuery:
    plan: Plan
    games: int
    decisions: tuple[int, ...]
    features: tuple[Feature, ...]

    @classmethod
    def read(cls, plan: Plan, deals: int, only: object, features: object, games: object) -> "DecisionQuery":
        game, played = plan.game, deals * plan.rotations
        with error_context("only"):
            names = list(game.decisions) if only is None else values.name_list(only, "the decisions")
            if not names:
                raise InputError("name at least one decision.")
            decisions = tuple(int(look_up(name, game.decisions, "decision")) for name in names)
        with error_context("features"):
            chosen = _read_features(game, features, decisions)
        wanted = played if games is None else values.whole_number(games, "the number of games", 1, MAX_GAMES)
        return cls(plan, min(wanted, played), decisions, chosen)


def _read_features(game: Game, features: object, decisions: Sequence[int]) -> tuple[Feature, ...]:
    if isinstance(features, bool):
        kinds = dict.fromkeys([None, *(game.questions[each].kind for each in decisions)] if features else [])
        return tuple(
            dict.fromkeys(each for kind in kinds for each in of_kind(list(game.features.values()), kind))
        )
    hint = f"See `citadels-sim features {game.argument}`."
    names = values.name_list(features, "the features")
    return tuple(dict.fromkeys(look_up(name, game.features, "feature", hint) for name in names))


def decisions_frame(request: DecisionQuery, quiet: bool) -> pd.DataFrame:
    frame: pd.DataFrame = _whole_table(request, quiet).to_pandas(types_mapper=AS_TEXT.get)
    for name in ("decision", "action"):  # or `groupby` would list what never happened
        codes, categories = frame[name].cat.codes.to_numpy(), frame[name].cat.categories
        is_used = np.bincount(codes, minlength=len(categories)) > 0
        frame[name] = frame[name].cat.set_categories(categories[is_used])
    return frame


def _whole_table(request: DecisionQuery, quiet: bool) -> Any:
    """The first games show how large the table will be."""
    tables, is_checked, games = [], False, request.games * len(request.plan.variants)
    with closing(_tables(request, quiet)) as batches:
        for table, done in batches:
            tables.append(table)
            if not is_checked and done >= _GAMES_TO_MEASURE:
                size = sum(each.nbytes for each in tables) * games / done * _COPIES
                remedy = (
                    'Keep fewer with `games` or `only`, or write them to a file with save="NAME.parquet".'
                )
                check_memory(size, f"the decisions of {games:,} games", remedy)
                is_checked = True
    return pa.concat_tables(tables)


def write_decisions(request: DecisionQuery, path: Path, quiet: bool) -> None:
    """Hold only a few batches in memory at once."""
    with closing(_tables(request, quiet)) as batches, written_new(path) as file:
        first, _ = next(batches)
        with parquet.ParquetWriter(file, first.schema, write_statistics=["index"]) as writer:
            writer.write_table(first)
            for table, _ in batches:
                writer.write_table(table)


def _tables(request: DecisionQuery, quiet: bool) -> Generator[tuple[Any, int]]:
    """Yield each batch's table, and the number of games so far."""
    plan, done = request.plan, 0
    with show_progress(quiet) as progress:
        runner, games = Runner(available_cores(), progress), request.games * len(plan.variants)
        for number in range(len(plan.variants)):
            work = DecisionLog(plan, range(request.games), number, request.decisions, request.features)
            namer = _Namer(request, number)
            with closing(runner.parts(work, lambda: None)) as parts:
                for part in parts:
                    progress.playing(done := done + part["games"], games)
                    yield namer.table(part), done


class _Namer:
    """Turns one variant's numbers into names. Every variant has the same lists of names, so their tables join."""

    def __init__(self, request: DecisionQuery, number: int) -> None:
        plan, game, self._features = request.plan, request.plan.game, request.features
        self._game, self._number, self._names = game, number, labels(plan)
        self._strategies = np.array(
            [self._names["strategy"].index(each) for each in plan.variants[number].strategies]
        )
        self._names["decision"] = list(game.decisions)
        self._decisions = np.zeros(max(game.questions) + 1, int)
        self._decisions[list(game.decisions.values())] = range(len(game.decisions))
        words = [each.ruleset.vocabularies for each in plan.variants]
        actions = (
            name for each in words for kind in decisions_by_kind(game) for name in each[kind].names.values()
        )
        codes = {name: code for code, name in enumerate(dict.fromkeys(actions))}
        self._names["action"], self._actions = (
            list(codes),
            np.zeros((len(self._decisions), VOCABULARY_SPAN), int),
        )
        for decision, question in game.questions.items():
            for action, name in words[number][question.kind].names.items():
                self._actions[decision, action] = codes[name]

    def table(self, part: Part) -> Any:
        rows = part["rows"].T
        decisions, ends = (
            rows[DecisionColumn.DECISION].copy(),
            np.append(0, rows[DecisionColumn.LISTED]).astype(np.int32),
        )
        listed = pa.array(self._names["action"], pa.string()).take(self._actions.take(part["legal"]))
        columns = {
            "index": rows[DecisionColumn.INDEX],
            "variant": self._named("variant", np.full(len(decisions), self._number)),
            "number": rows[DecisionColumn.NUMBER].astype(np.int32),
            **({"round": rows[DecisionColumn.ROUND].astype(np.int32)} if has_rounds(self._game) else {}),
            "seat": rows[DecisionColumn.SEAT].astype(np.int8),
            "strategy": self._named("strategy", self._strategies.take(rows[DecisionColumn.STRATEGY])),
            "decision": self._named("decision", self._decisions.take(decisions)),
            "action": self._named(
                "action", self._actions.take(decisions * VOCABULARY_SPAN + rows[DecisionColumn.ACTION])
            ),
            "legal": compute.binary_join(pa.ListArray.from_arrays(ends, listed), SEPARATOR),
            "choices": np.diff(ends).astype(np.int8),
            "win_share": rows[DecisionColumn.WIN] / WHOLE_WIN,
            "final_score": rows[DecisionColumn.SCORE].astype(np.int32),
        }
        for name, column in self._feature_columns(part["values"], decisions):
            columns[f"feature_{name}" if name in columns else name] = column
        caveat = {"caveat": self._game.caveat} if self._game.caveat else {}
        return pa.table(columns, metadata={"citadels_sim_format": _FORMAT, **caveat})

    def _named(self, column: str, codes: Any) -> Any:
        return pa.DictionaryArray.from_arrays(codes.astype(np.int16), self._names[column], safe=False)

    def _feature_columns(self, found: Any, decisions: Any) -> Iterator[tuple[str, Any]]:
        """A feature of an action describes the one that was chosen, and is NaN at a decision of another kind."""
        of_position = of_kind(self._features, None)
        for place, feature in enumerate(of_position):
            yield feature.name, found[:, place]
        columns: dict[str, Any] = {}
        for kind, asked in decisions_by_kind(self._game).items():
            for place, feature in enumerate(of_kind(self._features, kind), len(of_position)):
                others = columns.get(feature.name, np.float32("nan"))
                columns[feature.name] = np.where(np.isin(decisions, asked), found[:, place], others)
        yield from columns.items()
