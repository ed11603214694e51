"""Folds for cross-validation."""

import numpy as np


def stratified_folds(
    rows: np.ndarray, codes: np.ndarray, twins: np.ndarray, folds: int, seed: list[int]
) -> list[np.ndarray]:
    """Deal each class round the folds. Rows with the same `twins` value go to the same fold."""
    generator = np.random.default_rng(seed)
    _, first, unit = np.unique(twins[rows], return_index=True, return_inverse=True)
    class_order = generator.permutation(codes.max() + 1)
    order = np.lexsort((generator.random(len(first)), class_order[codes[rows[first]]]))
    fold = np.argsort(order) % folds
    return [rows[fold[unit] == number] for number in range(min(folds, len(first)))]
