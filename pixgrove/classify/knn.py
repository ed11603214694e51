"""The vote of a query's nearest neighbours."""

import numpy as np


def neighbour_votes(neighbour_codes: np.ndarray, classes: int) -> np.ndarray:
    """Each class's share of (queries, k) neighbours, nearest first. Nearer ones break a tie."""
    count, k = neighbour_codes.shape
    votes = np.zeros((count, classes), np.float32)
    for rank in range(k):
        votes[np.arange(count), neighbour_codes[:, rank]] += (1 + 0.01 * 0.5**rank) / k
    return votes
