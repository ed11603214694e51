"""Token merging (Bolya et al., 2023): patches that are alike go on as their mean."""

import numpy as np

from pixgrove.kernels.compiling import kernel
from pixgrove.kernels.integers import multiply, round_columns, round_rows


def merged(tokens: np.ndarray, sizes: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The tokens and their sizes, less `count`. The first is the class token, and stays as it is.

    Every other token proposes to the most similar of the rest, and the closest pairs merge.
    """
    units = tokens / np.sqrt(np.einsum("ij,ij->i", tokens, tokens) + 1e-12)[:, None]
    asking, asked = np.ascontiguousarray(units[2::2]), np.ascontiguousarray(units[1::2].T)
    columns = round_columns(asked, np.zeros(len(units), np.float32), False)
    cosines = multiply(round_rows(asking, len(asked), False), columns)
    cosines = cosines[: len(asking), : asked.shape[1]]
    closest = np.argsort(-cosines.max(axis=1), kind="stable")[:count]
    sizes = sizes.copy()
    _join(tokens, sizes, 2 + 2 * closest, 1 + 2 * cosines[closest].argmax(axis=1))
    return tokens[sizes > 0], sizes[sizes > 0]


@kernel(fastmath=True)
def _join(tokens: np.ndarray, sizes: np.ndarray, sources: np.ndarray, targets: np.ndarray) -> None:
    for source, target in zip(sources, targets):  # noqa: B905, as Numba's takes no `strict`
        sizes[target] += sizes[source]
        share, given, taken = sizes[source] / sizes[target], tokens[source], tokens[target]
        for k in range(len(taken)):
            taken[k] += share * (given[k] - taken[k])
        sizes[source] = 0
