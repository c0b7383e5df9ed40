"""Pickling for Python strategies and whatever holds them, so that another process can load them."""

import io
import marshal
import pickle
from types import CodeType
from typing import Any

import cloudpickle

from citadels_sim.inputs.errors import InputError

_STEADY_MARSHAL = 2  # later versions write the same code differently from one moment to the next


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    def reducer_override(self, value: object) -> Any:
        """Keep the name of a function's file, which errors and replays show and cloudpickle would drop."""
        if isinstance(value, CodeType):
            return marshal.loads, (marshal.dumps(value, _STEADY_MARSHAL),)
        return super().reducer_override(value)


def pack(value: object) -> bytes:
    try:
        _Pickler(packed := io.BytesIO()).dump(value)
    except (pickle.PicklingError, TypeError) as error:
        raise InputError(f"a Python strategy names what cannot be saved or sent: {error}.") from None
    return packed.getvalue()
