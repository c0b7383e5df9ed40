"""A learned player's weights: in its file, which is plain data with no pickle, and laid out for compiled code."""

import hashlib
import io
import json
import os
import zipfile
import zlib
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.engine.game import Game
from citadels_sim.engine.rules import Ruleset, read_rules
from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.files import check_ending, user_path, write_new_file
from citadels_sim.jit.layers import LAYER_BYTES, WIDTH
from citadels_sim.jit.records import aligned_zeros
from citadels_sim.strategies.network.encoder import encoder_of
from citadels_sim.strategies.network.passes import SITUATIONS, Network

FORMAT = 2  # a player with neither situations nor specialists is written as format 1
ENDING = ".npz"
LEARNED = "learned"  # the player that learns each variant, and the label of one that has no file
CRITIC = "the critic"  # in place of a decision's name
_AT_A_TABLE = ", at a table of "  # comes between a specialist's decision and its number of players
MAX_ROWS = 1_000_000  # in all the tables together
_MAX_UNPACKED_BYTES = 100_000_000


@dataclass(frozen=True, eq=False, repr=False)
class LearnedPlayer:
    """A strategy that `learn` made. List it among the players, or `save` it."""

    game: str
    summary: str
    tables: Sequence[str]  # the decisions, and CRITIC
    inputs: Sequence[str]
    places: NDArray[np.int32]  # the table and the input of each row of weights. All other rows are zero
    weights: NDArray[np.int16]  # in fixed point, as `forward` reads them

    def __repr__(self) -> str:
        return f"<learned player for {self.game}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, LearnedPlayer) and self.digest == other.digest

    def __hash__(self) -> int:
        return hash(self.digest)

    @cached_property
    def digest(self) -> str:
        names = json.dumps([self.game, self.tables, self.inputs]).encode()
        return hashlib.sha256(names + self.places.tobytes() + self.weights.tobytes()).hexdigest()

    def with_specialist(self, other: "LearnedPlayer", seats: int) -> "LearnedPlayer":
        """Return a player that uses the other's tables whenever so many play."""
        inputs = {name: number for number, name in enumerate(dict.fromkeys([*self.inputs, *other.inputs]))}
        tables, rows = other.places.T
        places = [tables + len(self.tables), np.array([inputs[name] for name in other.inputs])[rows]]
        return replace(
            self,
            tables=[*self.tables, *(f"{name}{_AT_A_TABLE}{seats}" for name in other.tables)],
            inputs=list(inputs),
            places=np.vstack([self.places, np.column_stack(places)]).astype(np.int32),
            weights=np.vstack([self.weights, other.weights]),
        )

    def knowing(self, rulesets: Iterable[Ruleset]) -> "LearnedPlayer":
        """Return a player that takes each new name, such as a new character's, for one that is like it."""
        vocabularies = (words for each in rulesets for words in each.vocabularies.values())
        like = {new: old for words in vocabularies for new, old in words.like.items()}
        copies = {
            name.replace(f":{old}", f":{new}"): number
            for new, old in like.items()
            for number, name in enumerate(self.inputs)
            if name.removesuffix(OUTPUT).endswith(f":{old}")
        }
        return self._with_copies(copies)

    def counting_on(self, names: Iterable[str]) -> "LearnedPlayer":
        """Return a player that takes each count which it has not met, such as a cost of 7, for the next one below."""
        known, copies = {name: number for number, name in enumerate(self.inputs)}, {}
        for name in dict.fromkeys(names):
            block, _, count = name.rpartition(":")
            lower = f"{block}:{int(count) - 1}" if count.isdecimal() else ""
            if name not in known and lower in known and lower != BIAS_ROW:
                known[name] = copies[name] = known[lower]
        return self._with_copies(copies)

    def _with_copies(self, copies: Mapping[str, int]) -> "LearnedPlayer":
        """Give each new name the rows of the input that has that number."""
        if not (copies := {name: number for name, number in copies.items() if name not in self.inputs}):
            return self
        rows = [np.flatnonzero(self.places[:, 1] == number) for number in copies.values()]
        places = self.places[copied := np.concatenate(rows)]
        places[:, 1] = np.repeat(len(self.inputs) + np.arange(len(rows)), list(map(len, rows)))
        return replace(
            self,
            inputs=[*self.inputs, *copies],
            places=np.vstack([self.places, places]),
            weights=np.vstack([self.weights, self.weights[copied]]),
        )

    def tables_at(self, seats: int) -> list[str | None]:
        """Return the decision that each table serves when so many play, or None if it serves none."""
        ending = f"{_AT_A_TABLE}{seats}"
        if any(name.endswith(ending) for name in self.tables):
            return [name.removesuffix(ending) if name.endswith(ending) else None for name in self.tables]
        return [None if _AT_A_TABLE in name else name for name in self.tables]

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write it to a new file, whose name ends in .npz."""
        check_ending(user_path(file), ENDING)
        write_new_file(user_path(file), self.packed())

    def packed(self, **notes: object) -> bytes:
        header = {
            **notes,
            "format": FORMAT if self._is_beyond_format_1() else 1,
            **{key: getattr(self, key) for key in ("game", "summary", "tables", "inputs")},
        }
        return pack(header, places=self.places, weights=self.weights)

    def _is_beyond_format_1(self) -> bool:
        return self.has_situations or any(_AT_A_TABLE in name for name in self.tables)

    @property
    def has_situations(self) -> bool:
        return not SITUATION_ROWS.keys().isdisjoint(self.inputs)


def pack(header: Mapping[str, Any], **arrays: Any) -> bytes:
    """Weights hardly compress, so none is."""
    np.savez(content := io.BytesIO(), header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    return content.getvalue()


def unpack(content: bytes, most_bytes: float = _MAX_UNPACKED_BYTES) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the header and the arrays that `pack` wrote. Damage raises almost any exception."""
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > most_bytes:
        raise ValueError("it unpacks to too much")
    arrays = dict(np.load(io.BytesIO(content), allow_pickle=False))
    return json.loads(arrays.pop("header").tobytes()), arrays


def notes_in(content: bytes) -> dict[str, Any]:
    """Return what a learner's file says of its training."""
    return dict(json.loads(np.load(io.BytesIO(content), allow_pickle=False)["header"].tobytes())["learning"])


@lru_cache(maxsize=8)
def read_player(content: bytes) -> LearnedPlayer:
    try:
        header, arrays = unpack(content)
        is_newer = header["format"] > FORMAT
        player = None if is_newer else _checked(header, arrays["places"], arrays["weights"])
    except Exception as error:
        raise InputError("this is not a player that `learn` saved, or it is damaged.") from error
    if player is None:
        raise InputError(f"this player has format {header['format']}, so it needs a newer citadels-sim.")
    return player


def _checked(header: Mapping[str, Any], places: Any, weights: Any) -> LearnedPlayer:
    """Compiled code trusts these arrays."""
    tables, inputs = list(map(str, header["tables"])), list(map(str, header["inputs"]))
    is_sound = (
        (places.dtype, weights.dtype) == (np.int32, np.int16)
        and (places.shape, weights.shape) == ((len(weights), 2), (len(places), WIDTH))
        and ((places >= 0) & (places < [len(tables), len(inputs)])).all()
        and len(tables) * len(inputs) <= MAX_ROWS
    )
    if not is_sound:
        raise ValueError("its arrays do not fit together")
    return LearnedPlayer(str(header["game"]), str(header["summary"]), tables, inputs, places, weights)


# Weights laid out for compiled code. Rows are found by name, so a player outlives new inputs, cards and decisions.


OUTPUT = " (output)"  # ends the name of a row of output weights
BIAS_ROW = "bias:0"
_ROWS_IN_A_GROUP = 64  # a table has whole groups, so that no two share a cache line of `touched`
SITUATION_ROWS = dict.fromkeys(f"(situation {number})" for number in range(SITUATIONS))


@dataclass(frozen=True)
class _Naming:
    """Rules that name things alike are equal."""

    game: Game
    names_digest: str
    ruleset: Ruleset = field(compare=False)


@lru_cache(maxsize=64)
def _inputs_named(naming: _Naming) -> list[tuple[int, str, bool]]:
    return list(encoder_of(naming.game).inputs.named(naming.ruleset.vocabularies))


def _inputs_of(ruleset: Ruleset) -> list[tuple[int, str, bool]]:
    """Return each input's number and name, and whether it is an identity. Every learner asks this many times."""
    return _inputs_named(_Naming(ruleset.game, ruleset.names_digest, ruleset))


def row_names(ruleset: Ruleset, without: Collection[str] = ()) -> Iterator[str]:
    """`without` names blocks of inputs."""
    for _, name, is_identity in _inputs_of(ruleset):
        if not without or name.partition(":")[0] not in without:
            yield from (name, name + OUTPUT) if is_identity else (name,)


def check_inputs(player: LearnedPlayer, game: Game) -> None:
    """Refuse a player that would not see what it learned to play by. In a built-in game, the cards may be others."""
    inputs, learned = (
        encoder_of(game).inputs,
        [name.removesuffix(OUTPUT) for name in player.inputs if name not in SITUATION_ROWS],
    )
    if game.observation:
        blocks = {block.name.partition(":")[0] for block in inputs.blocks.values()}
        lost = [name for name in learned if name.partition(":")[0] not in blocks]
    else:
        known = {name for _, name, _ in inputs.named(read_rules(game, None).vocabularies)}
        lost = [name for name in learned if name not in known]
    lost += [
        name for name in player.tables if name.partition(_AT_A_TABLE)[0] not in (CRITIC, *game.decisions)
    ]
    if lost or not learned:
        fault = (
            f'learned to play by "{lost[0]}", which {game.title} does not have' if lost else "has no inputs"
        )
        raise InputError(f"this player {fault}, so it would play blind. Make a new one with `learn`.")


class Weights:
    """`array` is indexed by table, row and unit. Row 0 stays zero, and serves every input that has no row."""

    def __init__(self, game: Game, names: Iterable[str]) -> None:
        listed = dict.fromkeys(names)
        self.has_situations = not SITUATION_ROWS.keys().isdisjoint(listed)  # then all of theirs come first
        self.game, self.names = game, ["", *(SITUATION_ROWS | listed if self.has_situations else listed)]
        self.situations = slice(1, 1 + SITUATIONS * self.has_situations)
        self._rows = {name: number for number, name in enumerate(self.names)}
        self._tables = {name: int(number) for name, number in game.decisions.items()}
        self._tables[CRITIC] = max(self._tables.values()) + 1
        shape = self._tables[CRITIC] + 1, -(-len(self.names) // _ROWS_IN_A_GROUP) * _ROWS_IN_A_GROUP
        if shape[0] * shape[1] > MAX_ROWS:
            raise InputError(
                f"{game.title} has too many decisions and numbers in its state for a network. "
                "Give it `Inputs` that say what matters."
            )
        self.array = aligned_zeros(shape[0] * shape[1] * LAYER_BYTES).view(np.int16).reshape(*shape, WIDTH)

    def take_from(self, player: LearnedPlayer, seats: int, without: Collection[int] = ()) -> np.ndarray:
        """Copy its rows, less those of any decision that the game lacks. Returns which rows were copied."""
        own = [self._tables.get(name or "", -1) for name in player.tables_at(seats)]
        rows = np.array([self._rows.get(name, 0) for name in player.inputs], int)[player.places[:, 1]]
        copied, tables = np.zeros(self.array.shape[:2], bool), np.array(own, int)[player.places[:, 0]]
        sources = {table: table for table in own if table >= 0} | {
            int(table): int(question.like)
            for table, question in self.game.questions.items()
            if question.like is not None and table not in own
        }
        for table in sources.keys() - set(without):
            is_known = (tables == sources[table]) & (rows > 0)
            self.array[table, rows[is_known]], copied[table, rows[is_known]] = player.weights[is_known], True
        return copied

    def player(self, array: np.ndarray, is_kept: np.ndarray, summary: str) -> LearnedPlayer:
        """Make a player of some rows of an array that is laid out as these weights are."""
        tables, rows = np.nonzero(is_kept & (np.arange(is_kept.shape[1]) > 0))
        (used_tables, table_places), (used_rows, row_places) = (
            np.unique(each, return_inverse=True) for each in (tables, rows)
        )
        table_names = {number: name for name, number in self._tables.items()}
        return LearnedPlayer(
            self.game.name,
            summary,
            [table_names[number] for number in used_tables],
            [self.names[number] for number in used_rows],
            np.column_stack([table_places, row_places]).astype(np.int32),
            array[tables, rows].astype(np.int16),
        )

    def network(self, ruleset: Ruleset) -> Network:
        """It is good for as long as these weights are kept. The first call for a game compiles its observation."""
        network, encoder = Network.new(), encoder_of(self.game)
        network.observe, network.weights = encoder.observe.address, self.array.ctypes.data
        network.table_bytes, network.critic = self.array.strides[0], self._tables[CRITIC]
        network.situations = LAYER_BYTES * self.has_situations
        known = [each for each in _inputs_of(ruleset) if each[1] in self._rows]
        numbers = [number for number, *_ in known]
        np.asarray(network.rows)[numbers] = [self._rows[name] * LAYER_BYTES for _, name, _ in known]
        if self.has_situations:
            np.asarray(network.keys)[numbers] = [zlib.crc32(name.encode()) >> 1 for _, name, _ in known]
        for number, name, is_identity in _inputs_of(ruleset):
            if is_identity:
                network.output_rows[number] = self._rows.get(name + OUTPUT, 0) * LAYER_BYTES
        return network
