"""Copies of one image, and those that cross splits or carry two labels.

An image's neighbours in the embedding are its only candidates, and their pixels decide.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from pixgrove.audit.alignment import pair_similarity
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress
from pixgrove.structure.neighbour_graph import own_neighbours

CANDIDATES = 10
PATIENCE = 2  # candidates in a row that are no copies, after which an image's search ends
SPLIT_ORDER = {"train": 0, "val": 1, "test": 2}


@dataclass(frozen=True)
class Copies:
    """Each table has `row`, `other` and `similarity`, with rows of the manifest."""

    links: pd.DataFrame  # every pair that was found; `other` is the better one to keep
    redundant: pd.DataFrame  # an image to drop, and the one that stays in its place
    # Of the images that differ in their pixels: which they are, and their `own_neighbours`.
    distinct: np.ndarray
    neighbours: tuple[np.ndarray, np.ndarray]

    def originals(self, count: int) -> np.ndarray:
        """For each image, the one that is kept of its set."""
        kept = np.arange(count)
        kept[self.redundant["row"]] = self.redundant["other"]
        return kept


def find_copies(
    manifest: pd.DataFrame, directions: np.ndarray, squares: np.ndarray, least: float
) -> Copies:
    """An image is dropped only for a copy that stays, so a slow film is thinned and not emptied."""
    order = _keeping_order(manifest)
    rank = np.argsort(order)
    twins = pd.Series(order).groupby(manifest["stored"].to_numpy()[order]).transform("first")
    everyone = pd.DataFrame({"row": order, "other": twins, "similarity": 1.0})
    exact = everyone[everyone["row"] != everyone["other"]]
    distinct = np.unique(twins)
    neighbours = own_neighbours(directions, CANDIDATES, distinct)

    links, rows, candidates = exact, distinct, neighbours[0]
    while True:
        near = _verified(rows, rows[candidates], squares, least, rank)
        # An identical twin has its original's links.
        near = near.join(everyone.set_index("other")["row"].rename("twin"), on="row")
        near = near.assign(row=near.pop("twin"))
        known, links = len(links), pd.concat([links, near]).drop_duplicates(["row", "other"])
        redundant = _redundant(links, rank)
        if len(links) == known:
            return Copies(links.reset_index(drop=True), redundant, distinct, neighbours)
        # In a large set, the images that stay may have been crowded out of each other's lists.
        rows = np.setdiff1d(links[["row", "other"]], redundant["row"])
        candidates = own_neighbours(directions, CANDIDATES, rows)[0]


def _keeping_order(manifest: pd.DataFrame) -> np.ndarray:
    """Labelled images first, then by split, so that a leak goes. Then the largest, as the likely
    original, and the shortest name, as copies are named by adding to it."""
    area, split = manifest["width"] * manifest["height"], manifest["split"].map(SPLIT_ORDER)
    return np.lexsort((manifest["path"].str.len(), -area, split, manifest["label"].isna()))


def _verified(
    rows: np.ndarray, candidates: np.ndarray, squares: np.ndarray, least: float, rank: np.ndarray
) -> pd.DataFrame:
    def verify(span: slice) -> list[tuple[int, int, float]]:
        found = []
        for row, others in zip(rows[span], candidates[span], strict=True):
            misses = 0
            for other in others:
                similarity = pair_similarity(squares[row], squares[other])
                misses = 0 if similarity >= least else misses + 1
                if misses == PATIENCE:
                    break
                if not misses:
                    pair = (row, other) if rank[row] > rank[other] else (other, row)
                    found.append((*pair, similarity))
        return found

    chunks = spans(len(rows), 256)
    results = progress("Comparing images", parallel_map(verify, chunks), len(chunks))
    table = pd.DataFrame(
        [link for found in results for link in found], columns=["row", "other", "similarity"]
    )
    return _closest_first(table.astype({"row": int, "other": int, "similarity": float}))


def _closest_first(links: pd.DataFrame) -> pd.DataFrame:
    return links.sort_values(["similarity", "row"], ascending=[False, True], kind="stable")


def _redundant(links: pd.DataFrame, rank: np.ndarray) -> pd.DataFrame:
    ordered = links.iloc[np.lexsort((-links["similarity"], rank[links["row"]]))]
    dropped: dict[int, int] = {}
    for place, (row, other) in enumerate(zip(ordered["row"], ordered["other"], strict=True)):
        if other not in dropped:
            dropped.setdefault(row, place)
    return _closest_first(ordered.iloc[list(dropped.values())])


def leaks(manifest: pd.DataFrame, copies: Copies) -> pd.DataFrame:
    """Labelled images of validation or test with a labelled copy in an earlier split."""
    split = manifest["split"].map(SPLIT_ORDER).where(manifest["label"].notna()).to_numpy(float)
    crossing = copies.links[split[copies.links["row"]] > split[copies.links["other"]]]
    return _closest_first(crossing).drop_duplicates("row")


def conflicts(manifest: pd.DataFrame, copies: Copies) -> pd.DataFrame:
    """Copies whose label is not that of the image that stays."""
    codes, pairs = pd.factorize(manifest["label"])[0], copies.redundant
    own, other = codes[pairs["row"]], codes[pairs["other"]]
    return pairs[(own != other) & (own >= 0) & (other >= 0)]


def named(pairs: pd.DataFrame, manifest: pd.DataFrame, *columns: str) -> pd.DataFrame:
    """`path`, `other` and `similarity`, then these columns of the manifest for both images."""
    own, other = (manifest.iloc[pairs[side]].reset_index(drop=True) for side in ("row", "other"))
    table = {"path": own["path"], "other": other["path"], "similarity": pairs["similarity"].values}
    for column in columns:
        table |= {column: own[column], f"other_{column}": other[column]}
    return pd.DataFrame(table)
