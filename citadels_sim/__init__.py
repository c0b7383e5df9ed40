"""Play millions of tabletop games in compiled kernels.

The public names are those in `__init__.pyi`, and the verbs. The packages below this one are private, and may change.
Each name is imported on first use, so that `--help` need not wait for NumPy.
"""

from typing import Any

import lazy_loader

from citadels_sim.verbs import VERBS

_import_on_first_use, _, _in_the_stub = lazy_loader.attach_stub(__name__, __file__)
__all__ = sorted({*_in_the_stub, *VERBS})


def __getattr__(name: str) -> Any:
    return VERBS[name].function if name in VERBS else _import_on_first_use(name)


def __dir__() -> list[str]:
    return list(__all__)
