"""The table of a run's decisions, for which its games are played again."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pyarrow as pa
from pyarrow import compute, parquet

from citadels_sim.engine.feature_values import decisions_by_kind, of_kind
from citadels_sim.engine.features import Feature
from citadels_sim.engine.game import Game
from citadels_sim.engine.metrics import WHOLE_WIN
from citadels_sim.engine.optional.observation import VOCABULARY_SPAN
from citadels_sim.inputs import values
from citadels_sim.inputs.atomic_files import written_new
from citadels_sim.inputs.errors import InputError, error_context
from citadels_sim.inputs.names import look_up
from citadels_sim.runner.memory import check_memory
from citadels_sim.runner.plan import Plan
from citadels_sim.runner.progress import show_progress
from citadels_sim.runner.runner import Runner
from citadels_sim.runner.threads import available_cores
from citadels_sim.runner.work.deciding import Column, Deciding, has_rounds
from citadels_sim.runner.work.protocol import Part
from citadels_sim.runner.work.record_columns import labels
from citadels_sim.runs.arguments import MAX_GAMES

_FORMAT, _SEPARATOR = "1", "|"
_GAMES_TO_MEASURE = 200
_COPIES = 2  # Arrow's and the DataFrame's


@dataclass(frozen=True)
class Request:
    plan: Plan
    games: int
    decisions: tuple[int, ...]
    features: tuple[Feature, ...]

    @classmethod
    def read(cls, plan: Plan, deals: int, only: object, features: object, games: object) -> "Request":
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
        return tuple(each for kind in kinds for each in of_kind(list(game.features.values()), kind))
    hint = f"See `citadels-sim features {game.argument}`."
    names = values.name_list(features, "the features")
    return tuple(dict.fromkeys(look_up(name, game.features, "feature", hint) for name in names))


def decisions_frame(request: Request, quiet: bool) -> pd.DataFrame:
    text = {pa.string(): pd.StringDtype("pyarrow")}
    frame: pd.DataFrame = _whole_table(request, quiet).to_pandas(types_mapper=text.get)
    for name in ("decision", "action"):  # or `groupby` would list what never happened
        codes, categories = frame[name].cat.codes.to_numpy(), frame[name].cat.categories
        is_used = np.bincount(codes, minlength=len(categories)) > 0
        frame[name] = frame[name].cat.set_categories(categories[is_used])
    return frame


def _whole_table(request: Request, quiet: bool) -> Any:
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


def write_decisions(request: Request, path: Path, quiet: bool) -> None:
    """Hold only a few batches in memory at once."""
    with closing(_tables(request, quiet)) as batches, written_new(path) as file:
        first, _ = next(batches)
        with parquet.ParquetWriter(file, first.schema, write_statistics=["index"]) as writer:
            writer.write_table(first)
            for table, _ in batches:
                writer.write_table(table)


def _tables(request: Request, quiet: bool) -> Generator[tuple[Any, int]]:
    """Yield each batch's table, and the number of games so far."""
    plan, done = request.plan, 0
    with show_progress(quiet) as progress:
        runner, games = Runner(available_cores(), progress), request.games * len(plan.variants)
        for number in range(len(plan.variants)):
            work = Deciding(plan, range(request.games), number, request.decisions, request.features)
            namer = _Namer(request, number)
            with closing(runner.parts(work, lambda: None)) as parts:
                for part in parts:
                    progress.playing(done := done + part["games"], games)
                    yield namer.table(part), done


class _Namer:
    """Turns one variant's numbers into names. Every variant has the same lists of names, so their tables join."""

    def __init__(self, request: Request, number: int) -> None:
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
        decisions, ends = rows[Column.DECISION].copy(), np.append(0, rows[Column.LISTED]).astype(np.int32)
        listed = pa.array(self._names["action"], pa.string()).take(self._actions.take(part["legal"]))
        columns = {
            "index": rows[Column.INDEX],
            "variant": self._named("variant", np.full(len(decisions), self._number)),
            "number": rows[Column.NUMBER].astype(np.int32),
            **({"round": rows[Column.ROUND].astype(np.int32)} if has_rounds(self._game) else {}),
            "seat": rows[Column.SEAT].astype(np.int8),
            "strategy": self._named("strategy", self._strategies.take(rows[Column.STRATEGY])),
            "decision": self._named("decision", self._decisions.take(decisions)),
            "action": self._named(
                "action", self._actions.take(decisions * VOCABULARY_SPAN + rows[Column.ACTION])
            ),
            "legal": compute.binary_join(pa.ListArray.from_arrays(ends, listed), _SEPARATOR),
            "choices": np.diff(ends).astype(np.int8),
            "win_share": rows[Column.WIN] / WHOLE_WIN,
            "final_score": rows[Column.SCORE].astype(np.int32),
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
        for kind, asked in decisions_by_kind(self._game).items():
            for place, feature in enumerate(of_kind(self._features, kind), len(of_position)):
                yield feature.name, np.where(np.isin(decisions, asked), found[:, place], np.float32("nan"))
