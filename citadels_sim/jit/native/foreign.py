"""What compiling a user's function needs from Numba's private API. The rest is done with its public API."""

from typing import Any

from numba.core import cgutils
from numba.core.imputils import RefType, iternext_impl
from numba.core.typeconv import Conversion

__all__ = ["Conversion", "RefType", "address_of_function", "cgutils", "iternext_impl"]


def address_of_function(compiled: Any) -> int:
    """The address of one of a dispatcher's overloads, for `memory.call_foreign`."""
    return int(compiled.library.get_pointer_to_function(compiled.fndesc.llvm_func_name))
