"""How hot loops are compiled."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from numba import njit
from numba.core.caching import FunctionCache
from numba.core.runtime import rtsys


class _Cache(FunctionCache):
    """Before it reads a kernel from disk, numba's own cache loads the whole compiler, SciPy's BLAS included.

    A compiled kernel needs only the runtime. Where none is stored, the compiler still loads itself.
    """

    def load_overload(self, sig: Any, target_context: Any) -> Any:
        rtsys.initialize(target_context)
        with self._guard_against_spurious_io_errors():
            return self._load_overload(sig, target_context)


def kernel(function: Callable[..., Any]) -> Any:
    """Compile on first use, without the GIL, and keep the result on disk where that is possible."""
    compiled: Any = njit(function, nogil=True, error_model="numpy")
    with suppress(RuntimeError):  # No cache folder is writable.
        compiled._cache = _Cache(function)
    return compiled
