"""Numba kernels, compiled once on a machine rather than once in each project's copy of the code.

A kernel may call those of its own file and of this package, as only those files key its cache.
"""

from collections.abc import Callable
from pathlib import Path
from typing import Any

from numba import config, njit
from numba.core.caching import UserWideCacheLocator

from pixgrove.cache import digest

SHARED = b"".join(file.read_bytes() for file in sorted(Path(__file__).parent.glob("*.py")))


class ByContent(UserWideCacheLocator):
    @classmethod
    def get_suitable_cache_subpath(cls, py_file: str) -> str:
        return f"pixgrove-{digest(Path(py_file).read_bytes() + SHARED)}"


# A kernel must round alike whether it was just compiled or came from the cache. Numba keeps a
# copy of a callee in each caller, optimised again, and a call that is not inlined goes to
# whichever copy the process met first. A callee also takes its first caller's `fastmath` unless it
# has its own.
REPEATABLE: dict[str, Any] = {"forceinline": True, "fastmath": False}


def kernel(**options: Any) -> Callable[[Callable[..., Any]], Callable[..., Any]]:
    """`njit`, cached and without the GIL. A division by zero gives infinity, as in NumPy."""

    def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
        before = config.CACHE_LOCATOR_CLASSES  # type: ignore[attr-defined]
        config.CACHE_LOCATOR_CLASSES = f"{__name__}.ByContent,InTreeCacheLocator"  # type: ignore[attr-defined]
        try:
            chosen = REPEATABLE | options
            return njit(nogil=True, cache=True, error_model="numpy", **chosen)(function)
        finally:  # other packages' kernels keep their own cache
            config.CACHE_LOCATOR_CLASSES = before  # type: ignore[attr-defined]

    return compiled
