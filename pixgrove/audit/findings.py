"""The whole audit, as tables and as headline figures."""

import numpy as np
import pandas as pd

from pixgrove.audit.duplicates import conflicts, find_copies, leaks, named
from pixgrove.audit.outliers import find_outliers
from pixgrove.audit.params import AuditParams
from pixgrove.audit.pictures import look_at
from pixgrove.audit.quality import find_problems
from pixgrove.audit.suspects import (
    absorbing_classes,
    out_of_fold,
    overlapping_classes,
    suspect_labels,
)
from pixgrove.errors import NotApplicable
from pixgrove.images.store import ImageStore
from pixgrove.labels import Labels
from pixgrove.structure.neighbours import unit

UNCHECKED = {
    "suspect_labels": ["path", "label", "suggested", "score", "likely"],
    "overlapping_classes": ["class", "other", "images", "share"],
    "absorbing_classes": ["class", "images", "from_classes"],
}


def audit(
    manifest: pd.DataFrame,
    store: ImageStore,
    vectors: np.ndarray,
    supervised: bool,
    params: AuditParams,
    seed: int,
) -> tuple[dict[str, pd.DataFrame], dict[str, object]]:
    """The tables by name, and how much each found. `supervised` vectors have learnt the labels."""
    squares, measures = look_at(store)
    copies = find_copies(manifest, unit(vectors), squares, params.duplicate_similarity)
    tables = {
        "duplicates": named(copies.redundant, manifest),
        "leakage": named(leaks(manifest, copies), manifest, "split"),
        "conflicting_labels": named(conflicts(manifest, copies), manifest, "label"),
        "outliers": find_outliers(manifest, copies),
        "quality": find_problems(manifest, measures),
    }
    counts: dict[str, object] = {name: len(table) for name, table in tables.items()}
    counts |= {"outliers": tables["outliers"]["far"].sum()}
    counts |= {"quality": tables["quality"]["path"].nunique()}

    labels = Labels.of(manifest)
    try:
        if not labels.classes:
            raise NotApplicable("the images have no labels")
        if supervised:
            raise NotApplicable("the first entry of `features` was trained on them")
        opinions = out_of_fold(vectors, labels, copies.originals(len(manifest)), seed)
    except NotApplicable as reason:
        empty = {name: pd.DataFrame(columns=columns) for name, columns in UNCHECKED.items()}
        return tables | empty, counts | {"labels_unchecked": str(reason)}
    of_labels = {
        "suspect_labels": suspect_labels(opinions, labels, manifest["path"]),
        "overlapping_classes": overlapping_classes(opinions, labels),
        "absorbing_classes": absorbing_classes(opinions, labels),
    }
    counts |= {name: len(table) for name, table in of_labels.items()}
    return tables | of_labels, counts | {
        "suspect_labels": of_labels["suspect_labels"]["likely"].sum()
    }
