"""A learned player's weights, and its file. The file is plain data: a NumPy archive with no pickle in it."""

import hashlib
import io
import json
import os
import zipfile
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from citadels_sim.inputs.errors import InputError
from citadels_sim.inputs.files import check_ending, user_path, write_new_file
from citadels_sim.jit.layers import WIDTH

FORMAT = 1
ENDING = ".npz"
LEARNED = "learned"  # the player that learns each variant, and the label of one that has no file
CRITIC = "the critic"  # in place of a decision's name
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

    def save(self, file: str | os.PathLike[str]) -> None:
        """Write it to a new file, whose name ends in .npz."""
        check_ending(user_path(file), ENDING)
        write_new_file(user_path(file), self.packed())

    def packed(self, **notes: object) -> bytes:
        header = {
            **notes,
            "format": FORMAT,
            **{key: getattr(self, key) for key in ("game", "summary", "tables", "inputs")},
        }
        return pack(header, places=self.places, weights=self.weights)


def pack(header: Mapping[str, Any], **arrays: Any) -> bytes:
    np.savez_compressed(
        content := io.BytesIO(), header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays
    )
    return content.getvalue()


def unpack(content: bytes, most_bytes: float = _MAX_UNPACKED_BYTES) -> tuple[dict[str, Any], dict[str, Any]]:
    """Return the header and the arrays that `pack` wrote. Damage raises almost any exception."""
    if sum(part.file_size for part in zipfile.ZipFile(io.BytesIO(content)).infolist()) > most_bytes:
        raise ValueError("it unpacks to too much")
    arrays = dict(np.load(io.BytesIO(content), allow_pickle=False))
    return json.loads(arrays.pop("header").tobytes()), arrays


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
