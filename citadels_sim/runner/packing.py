"""What lets work travel to another process: pickles of users' code, and a digest that shows ours is the same."""

import io
import marshal
import sys
from contextlib import ExitStack
from functools import cache
from operator import methodcaller
from pathlib import Path
from types import CodeType
from typing import Any

import cloudpickle

from citadels_sim.catalogue.identity import Identity
from citadels_sim.engine.game import Game
from citadels_sim.inputs.errors import InputError
from citadels_sim.jit.digests import digest

PYTHON = "{}.{}".format(*sys.version_info)  # only this version can load what is packed here
_STEADY_MARSHAL = 2  # later versions write the same code differently from one moment to the next
_PACKAGE = Path(__file__).parents[1]


class _Pickler(cloudpickle.Pickler):  # type: ignore[misc]
    undo: ExitStack

    def reducer_override(self, value: object) -> Any:
        if isinstance(value, CodeType):
            return _reduced(value)
        module = value.module if isinstance(value, Game) and not value.is_built_in else None
        if module and module.__name__ not in cloudpickle.list_registry_pickle_by_value():
            cloudpickle.register_pickle_by_value(module)  # another machine need not have it
            self.undo.callback(cloudpickle.unregister_pickle_by_value, module)
        return super().reducer_override(value)


def _reduced(code: CodeType) -> Any:
    """Marshal the code, since cloudpickle would drop the file's name, which errors and replays show.

    Its constants are pickled apart, because the steady format has no slices, which are constants from Python 3.14.
    """
    blanks = (None,) * len(code.co_consts)
    if all(each is None for each in code.co_consts):
        return marshal.loads, (marshal.dumps(code, _STEADY_MARSHAL),)
    return methodcaller("replace", co_consts=code.co_consts), (code.replace(co_consts=blanks),)


def pack(value: object) -> bytes:
    pickler = _Pickler(packed := io.BytesIO())
    try:
        with ExitStack() as pickler.undo:
            pickler.dump(value)
    except Exception as error:  # any object may refuse in its own way
        raise InputError(f"a Python strategy or game names what cannot be saved or sent: {error}.") from None
    return packed.getvalue()


@cache
def code_digest(game: Game) -> str:
    """Return a digest of this package's code, and of a user's own game.

    Equal digests mean equal results, but unequal ones may mean only a new comment.
    """
    return digest(
        package_digest(), game.name if game.is_built_in else (_text_of(game), Identity(game).digest)
    )


@cache
def package_digest() -> str:
    return digest(sorted(digest(path.read_text("utf-8")) for path in _PACKAGE.rglob("*.py")))


def _text_of(game: Game) -> str:
    if game.file:
        return game.file.text
    file = getattr(game.module, "__file__", None)
    return Path(file).read_text("utf-8") if file else ""
