"""Groups as tables: their members, their tree, and their agreement with the labels."""

import numpy as np
import pandas as pd
from scipy.cluster import hierarchy
from scipy.spatial.distance import pdist

from pixgrove.labels import Labels
from pixgrove.structure.agreement import agreement, matched_accuracy
from pixgrove.structure.groups import Groups
from pixgrove.structure.ward import linkage_table

TYPICAL_IMAGES = 8


def describe_groups(
    groups: Groups, images: pd.DataFrame
) -> tuple[pd.DataFrame, dict[str, pd.DataFrame]]:
    """A row per image, and tables by name. Groups count from 1 along their tree's leaves, so that
    like groups have near numbers."""
    several = len(groups.centres) > 1
    linkage = hierarchy.linkage(pdist(groups.centres), "ward") if several else np.empty((0, 4))
    order = hierarchy.leaves_list(linkage) if several else np.zeros(1, int)
    numbers = np.argsort(order)[groups.assignments] + 1
    members = images[["path"]].assign(group=numbers, typicality=groups.typicality)

    summary = members.groupby("group").size().to_frame("images")
    labelled = images["label"].groupby(numbers).value_counts().sort_index()
    commonest = labelled.sort_values(ascending=False, kind="stable").groupby(level=0).head(1)
    commonest = commonest.reset_index(level="label")
    summary["commonest_label"] = commonest["label"]
    summary["share"] = commonest["count"] / labelled.groupby(level=0).sum()
    ranked = members.sort_values(["group", "typicality"], ascending=[True, False], kind="stable")
    return members, {
        "summary": summary.reset_index(),
        "typical": ranked.groupby("group").head(TYPICAL_IMAGES),
        "linkage": linkage_table(linkage, order).rename(columns={"classes": "groups"}),
    }


def score_groups(groups: Groups, labels: Labels) -> dict[str, float]:
    scores = {"k": len(groups.centres), "silhouette": groups.silhouette}
    if len(labels.classes) < 2:
        return scores
    pair = labels.codes[labels.codes >= 0], groups.assignments[labels.codes >= 0]
    largest = np.bincount(pair[0]).max() / len(pair[0])
    return scores | {
        "accuracy": matched_accuracy(*pair),
        **agreement(*pair),
        "largest_class": largest,
    }
