"""Each vector's nearest others, beside faiss's flat index."""

import numpy as np

from benchmarks.inputs import planted
from benchmarks.race import Track, race, race_table
from pixgrove.structure.neighbour_graph import own_neighbours
from pixgrove.structure.neighbours import unit

SHAPE, NEIGHBOURS = (100_000, 384, 233), 10


def with_faiss(track: Track) -> str:
    import faiss

    vectors = unit(planted(*SHAPE)[0])
    with track.timed():
        index = faiss.IndexFlatIP(vectors.shape[1])
        index.add(vectors)
        found = index.search(vectors, NEIGHBOURS + 1)[1]
    np.save(track.work / "exact.npy", found[:, 1:])
    return "exact"


def ours(track: Track) -> str:
    vectors = unit(planted(*SHAPE)[0])
    with track.timed():
        found = own_neighbours(vectors, NEIGHBOURS)[0]
    exact = np.load(track.work / "exact.npy")
    return f"recall {(found[:, :, None] == exact[:, None]).any(axis=1).mean():.4f}"


def run(track: Track) -> str:
    contenders = {"faiss, flat": (with_faiss,), "pixgrove": (ours,)}
    return race_table(race(track, f"The {NEIGHBOURS} nearest of 100,000 x 384", contenders))
