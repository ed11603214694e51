"""The default K-Means grid, beside scikit-learn and faiss."""

import json
from collections.abc import Callable

import numpy as np

from benchmarks.inputs import planted
from benchmarks.race import Track, race, race_table
from pixgrove.project.all_params import load_all_params
from pixgrove.structure.grid import cluster_grid
from pixgrove.structure.pca import fit_pca

CLASSES = 233
SIZES = [10, 20, 50, 100, CLASSES]


def measured(track: Track, count: int, grid: Callable[[np.ndarray], list[np.ndarray]]) -> str:
    """`grid` gives each k's assignments. The first contender's inertias are the reference."""
    vectors = planted(count, 256, CLASSES)[0]
    vectors = np.ascontiguousarray(fit_pca(vectors, 50).project(vectors))
    grid(vectors[:10_000])
    with track.timed():
        found = grid(vectors)
    inertias = [
        sum(float(vectors[own == c].var(axis=0).sum() * np.sum(own == c)) for c in np.unique(own))
        for own in found
    ]
    if not (reference := track.work / f"inertias-{count}.json").exists():
        reference.write_text(json.dumps(inertias))
        return ""
    excess = np.array(inertias) / json.loads(reference.read_text()) - 1
    return f"inertia {excess.min():+.2%} to {excess.max():+.2%}"


def scikit_learn(track: Track, count: int) -> str:
    from sklearn.cluster import KMeans

    return measured(
        track, count, lambda v: [KMeans(k, random_state=0).fit_predict(v) for k in SIZES]
    )


def with_faiss(track: Track, count: int, most_each: int = 256) -> str:
    import faiss

    def assigned(vectors: np.ndarray, k: int) -> np.ndarray:
        model = faiss.Kmeans(vectors.shape[1], k, max_points_per_centroid=most_each)
        model.train(vectors)
        return model.assign(vectors)[1]

    return measured(track, count, lambda vectors: [assigned(vectors, k) for k in SIZES])


def ours(track: Track, count: int) -> str:
    params = load_all_params().kmeans_grid
    return measured(
        track,
        count,
        lambda v: [c.assignments for c in cluster_grid(v, CLASSES, params, 0).values()],
    )


def run(track: Track) -> str:
    def contenders(count: int) -> dict[str, tuple[object, ...]]:
        return {
            "scikit-learn": (scikit_learn, count),
            "faiss, on all the points": (with_faiss, count, count),
            "faiss, on 256 a cluster": (with_faiss, count),
            "pixgrove": (ours, count),
        }

    return race_table(*(race(track, f"{n:,} x 50", contenders(n)) for n in (25_000, 250_000)))
