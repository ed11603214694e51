"""What each epoch does, as a function of the validation losses before it."""

import numpy as np

from pixgrove.features.cnn.params import CnnParams, PlateauParams

FULL_SIZE_FROM = 0.8  # of the epochs
SMALLEST_SIZE = 32


def epoch_size(params: CnnParams, size: int, epoch: int) -> int:
    """Early epochs see smaller images, which cost less and teach the same coarse shapes."""
    if not params.network.pool_to:
        return size
    grown = epoch / (FULL_SIZE_FROM * max(1, params.epochs - 1)) if params.epochs > 1 else 1
    scale = params.start_scale + (1 - params.start_scale) * grown
    return size if scale >= 1 else min(size, max(SMALLEST_SIZE, 8 * round(size * scale / 8)))


def plateau_share(params: PlateauParams, losses: list[float]) -> float:
    """The share of the rate that is left: it drops after `patience` epochs without a new best."""
    share, best, waited = 1.0, np.inf, 0
    for loss in losses:
        waited = 0 if loss < best else waited + 1
        best = min(best, loss)
        if waited == params.patience:
            share, waited = share * params.factor, 0
    return share


def should_stop(params: CnnParams, losses: list[float]) -> bool:
    since_best = len(losses) - 1 - int(np.argmin(losses)) if losses else 0
    return len(losses) >= params.epochs or since_best >= (params.patience or np.inf)
