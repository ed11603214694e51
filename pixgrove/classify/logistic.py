"""Multinomial logistic regression: scikit-learn's objective, solved in fewer steps.

Embeddings have a few directions of great variance, which make plain L-BFGS crawl. A change of
variables that evens out the curvature along the principal axes leads to the same optimum.
"""

from collections import deque
from collections.abc import Callable

import numpy as np

from pixgrove.labels import capped
from pixgrove.parallel import spans
from pixgrove.structure.pca import fit_pca

MAX_STEPS, MEMORY, TOLERANCE = 300, 8, 3e-5
AXES, AXES_ROWS = 256, 1000
BLOCK_BYTES = 2**22  # of rows, so that the second product finds them in the cache


def fit_logistic(
    vectors: np.ndarray, codes: np.ndarray, c: float, balanced: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Weights (features, classes) and bias, for centred vectors and codes 0, 1, ..."""
    counts = np.bincount(codes)
    classes = len(counts)
    # For two classes scikit-learn fits one weight vector, whose penalty is twice that of our two.
    c = c / 2 if classes == 2 else c
    costs = c * (len(codes) / (classes * counts[codes]) if balanced else np.ones(len(codes)))
    costs = costs.astype(np.float32)

    principal = fit_pca(vectors[capped(np.arange(len(codes)), AXES_ROWS, 0)], AXES)
    curvature = c * len(codes) * 0.1 / classes  # per unit of variance, once most images fit
    axes = np.pad(principal.axes, ((0, 1), (0, 0)))
    scales = (1 + curvature * principal.variances[:, None]) ** -1
    rest = np.full((len(axes), 1), scales[-1], np.float32)
    rest[-1] = 1 / curvature  # the bias

    def precondition(gradient: np.ndarray) -> np.ndarray:
        return rest * gradient + axes @ ((scales - scales[-1]) * (axes.T @ gradient))

    def objective(point: np.ndarray) -> tuple[float, np.ndarray]:
        weights, bias = point[:-1], point[-1]
        gradient = point.copy()
        gradient[-1] = 0
        loss = float(np.vdot(weights, weights)) / 2
        for span in spans(len(codes), max(1024, BLOCK_BYTES // vectors[0].nbytes)):
            block, cost = vectors[span], costs[span]
            logits = weights.T @ block.T + bias[:, None]  # classes first: sums run along rows
            logits -= logits.max(axis=0)
            right = codes[span], np.arange(len(block))
            right_logits = logits[right]
            errors = np.exp(np.maximum(logits, -40, out=logits), out=logits)  # no subnormals
            totals = errors.sum(axis=0)
            loss += float(np.sum(cost * (np.log(totals) - right_logits), dtype=np.float64))
            errors *= cost / totals
            errors[right] -= cost
            gradient[:-1] += (errors @ block).T
            gradient[-1] += errors.sum(axis=1)
        return loss, gradient

    point = _minimise(objective, precondition, np.zeros((len(axes), classes), np.float32))
    return point[:-1], point[-1]


def _minimise(
    objective: Callable[[np.ndarray], tuple[float, np.ndarray]],
    precondition: Callable[[np.ndarray], np.ndarray],
    point: np.ndarray,
) -> np.ndarray:
    """L-BFGS (Nocedal and Wright, algorithm 7.4). SciPy's takes no preconditioner, nor float32."""
    loss, gradient = objective(point)
    history: deque[tuple[np.ndarray, np.ndarray, float]] = deque(maxlen=MEMORY)
    scale = 0.1
    for _ in range(MAX_STEPS):
        direction, shares = gradient.copy(), []
        for step, change, product in reversed(history):
            shares.append(float(np.vdot(step, direction)) / product)
            direction -= shares[-1] * change
        direction = scale * precondition(direction)
        for (step, change, product), share in zip(history, reversed(shares), strict=True):
            direction += (share - float(np.vdot(change, direction)) / product) * step
        gain = float(np.vdot(gradient, direction))
        if gain <= TOLERANCE * loss and (history or gain == 0):
            break
        for length in (0.3**tries for tries in range(12)):
            step = -length * direction
            new_loss, new_gradient = objective(point + step)
            if new_loss <= loss - 1e-4 * length * gain:
                break
        else:
            break  # float32 can go no lower
        change = new_gradient - gradient
        if (product := float(np.vdot(step, change))) > 0:
            history.append((step, change, product))
            scale = product / float(np.vdot(change, precondition(change)))
        point, loss, gradient = point + step, new_loss, new_gradient
    return point
