"""A Ward tree of class centroids, and the macro-categories that its cuts give."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist, squareform

from pixgrove.errors import NotApplicable
from pixgrove.labels import Labels
from pixgrove.structure.scaling import standardised
from pixgrove.structure.ward_params import DendrogramParams

MAX_CLASSES = 5000


@dataclass(frozen=True)
class ClassTree:
    classes: list[str]
    linkage: np.ndarray
    distances: np.ndarray  # (classes, classes), between centroids
    order: np.ndarray  # of the leaves
    cophenetic_correlation: float | None  # None where all distances or all heights are equal


def grow_tree(
    vectors: np.ndarray, labels: Labels, meanings: np.ndarray | None = None, text_weight: float = 0
) -> ClassTree:
    """From the images outside the test split, as its cuts become targets that are scored there.

    With `meanings`, a row per class, their distances make up `text_weight` of all squared distance.
    """
    rows = labels.rows("train", "val")
    if not len(rows):
        raise NotApplicable("the images have no labels outside the test split")
    centroids = pd.DataFrame(standardised(vectors[rows]), copy=False)
    centroids = centroids.groupby(labels.codes[rows]).mean()
    if not 2 <= len(centroids) <= MAX_CLASSES:
        raise NotApplicable(f"a tree needs 2 to {MAX_CLASSES:,} classes, not {len(centroids):,}")
    distances = pdist(centroids.to_numpy(np.float64))
    if meanings is not None:
        apart = pdist(meanings[centroids.index], "sqeuclidean")
        apart *= (np.square(distances).sum() or 1) / (apart.sum() or 1)
        distances = np.sqrt((1 - text_weight) * np.square(distances) + text_weight * apart)
    linkage = hierarchy.linkage(distances, "ward")
    heights = hierarchy.cophenet(linkage)
    varied = np.ptp(heights) > 0 and np.ptp(distances) > 0
    return ClassTree(
        [labels.classes[code] for code in centroids.index],
        linkage,
        squareform(distances),
        hierarchy.leaves_list(linkage),
        float(np.corrcoef(heights, distances)[0, 1]) if varied else None,
    )


def cut_tree(tree: ClassTree, params: DendrogramParams) -> pd.DataFrame:
    """A row per class in leaf order, and a column per level with the class's macro-category.

    A count that would not merge any classes is left out.
    """
    cuts = {
        f"{count} groups": hierarchy.cut_tree(tree.linkage, n_clusters=count).ravel()
        for count in sorted(set(params.counts))
        if count < len(tree.classes)
    }
    top = tree.linkage[-1, 2]
    for share in sorted(set(params.heights), reverse=True):
        cuts[f"{share:.0%} height"] = hierarchy.fcluster(tree.linkage, share * top, "distance")
    levels = {name: pd.factorize(groups[tree.order])[0] + 1 for name, groups in cuts.items()}
    return pd.DataFrame({"class": [tree.classes[leaf] for leaf in tree.order], **levels})


def members(levels: pd.DataFrame) -> pd.DataFrame:
    """A row per macro-category, with the names of its classes."""
    rows = [
        (level, group, len(names), "; ".join(names))
        for level in levels.columns[1:]
        for group, names in levels.groupby(level)["class"]
    ]
    return pd.DataFrame(rows, columns=["level", "macro_category", "classes", "members"])


def linkage_table(linkage: np.ndarray, order: np.ndarray) -> pd.DataFrame:
    """SciPy's linkage matrix, with the leaves numbered in their `order`."""
    number = np.concatenate([np.argsort(order), np.arange(len(order), 2 * len(order) - 1)])
    left, right = number[linkage[:, :2].astype(int)].T
    heights, sizes = linkage[:, 2], linkage[:, 3].astype(int)
    return pd.DataFrame({"left": left, "right": right, "height": heights, "classes": sizes})


def tree_tables(tree: ClassTree) -> dict[str, pd.DataFrame]:
    """The linkage and the centroids' distances, with classes numbered in leaf order."""
    distances = pd.DataFrame(tree.distances[np.ix_(tree.order, tree.order)])
    distances.insert(0, "class", [tree.classes[leaf] for leaf in tree.order])
    return {"linkage": linkage_table(tree.linkage, tree.order), "distances": distances}
