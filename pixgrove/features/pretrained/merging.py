"""Token merging (after Bolya et al., 2023): patches that are alike go on as their mean.

As in Ward's method, a pair costs its distance times ab / (a + b) of its weights. A token weighs
more the more patches it stands for, and the more the class token attends to it.
"""

import numpy as np

from pixgrove.kernels.compiling import kernel
from pixgrove.kernels.extremes import smaller
from pixgrove.kernels.integers import multiply, round_columns, round_rows

f32 = np.float32


def merged(
    tokens: np.ndarray, sizes: np.ndarray, attention: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray]:
    """The tokens and their sizes, less up to `count`. The class token, the first, is kept."""
    patches, sizes = tokens[1:], sizes.copy()
    units = patches / np.sqrt(np.einsum("ij,ij->i", patches, patches) + 1e-12)[:, None]
    columns = round_columns(np.ascontiguousarray(units.T), np.zeros(len(units), f32), False)
    cosines = multiply(round_rows(units, units.shape[1], False), columns)
    costs, partners = _cheapest(cosines, (attention[1:] * sizes[1:] + 1e-9) ** -0.5)
    _join(patches, sizes[1:], np.argsort(costs, kind="stable"), partners, count)
    return tokens[sizes > 0], sizes[sizes > 0]


@kernel(fastmath=True)
def _cheapest(cosines: np.ndarray, lightness: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    costs, partners = np.empty(len(lightness), f32), np.zeros(len(lightness), np.int64)
    for i in range(len(lightness)):
        row, least = cosines[i, : len(lightness)], f32(1e30)
        row[i] = -1e6
        for j in range(len(row)):
            row[j] = (f32(1) - row[j]) / (lightness[i] + lightness[j])
            least = smaller(least, row[j])
        while row[partners[i]] > least:
            partners[i] += 1
        costs[i] = least
    return costs, partners


@kernel(fastmath=True)
def _join(
    tokens: np.ndarray, sizes: np.ndarray, order: np.ndarray, partners: np.ndarray, count: int
) -> None:
    """A token that has taken one in does not move, and one that has moved takes none in."""
    grown = np.zeros(len(sizes), np.bool_)
    for source in order:
        target = partners[source]
        if count and sizes[target] and not grown[source]:
            sizes[target] += sizes[source]
            share, given, taken = sizes[source] / sizes[target], tokens[source], tokens[target]
            for k in range(len(taken)):
                taken[k] += share * (given[k] - taken[k])
            sizes[source], grown[target], count = 0, True, count - 1
