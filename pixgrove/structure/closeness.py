"""How close each of a block of queries is to each of some items, as one matrix product."""

import numpy as np

from pixgrove.kernels.integers import Rows, multiply, round_columns, round_rows
from pixgrove.kernels.tile import FAST_INTEGERS

Queries = Rows | np.ndarray


def as_queries(block: np.ndarray) -> Queries:
    block = np.ascontiguousarray(block, np.float32)
    return round_rows(block, block.shape[1], False) if FAST_INTEGERS else block


class Items:
    """Queries and items should be centred: on x86 they are rounded to about three digits."""

    def __init__(self, items: np.ndarray) -> None:
        columns = np.ascontiguousarray(items.T, np.float32)
        bias = np.einsum("ij,ij->j", columns, columns) / -2
        self.count = len(items)
        self._parts = round_columns(columns, bias, False) if FAST_INTEGERS else (columns, bias)

    def closeness(self, queries: Queries) -> np.ndarray:
        """q.x - |x|^2 / 2, largest for the nearest x. Spare rows and columns may follow."""
        if FAST_INTEGERS:
            return multiply(queries, self._parts)
        return queries @ self._parts[0] + self._parts[1]
