"""`min` and `max` of two finite floats. Unlike Numba's own, a loop over them is vectorised."""

from typing import Any

from numba.extending import intrinsic


def _chooser(comparison: str) -> Any:
    def generate(_context: Any, builder: Any, _signature: Any, pair: Any) -> Any:
        first = builder.fcmp_ordered(comparison, *pair, flags=("fast",))
        return builder.select(first, *pair, flags=("fast",))

    @intrinsic
    def choose(_: Any, first: Any, second: Any) -> Any:
        return first(first, first), generate

    return choose


smaller, larger = _chooser("<"), _chooser(">")
