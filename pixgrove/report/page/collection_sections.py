"""The sections on the images themselves: the collection, its map, its classes and its groups."""

import numpy as np
import pandas as pd

from pixgrove.labels import capped
from pixgrove.report.page import charts
from pixgrove.report.page.blocks import (
    Block,
    Card,
    Chart,
    Gallery,
    Map,
    Section,
    Table,
    Tabs,
    Text,
    Tree,
)
from pixgrove.report.page.results import Results

SAMPLE_IMAGES, CHARTED_CLASSES, CHARTED_SIZES = 30, 20, 1500
TYPICAL_IMAGES, TREE_IMAGES = 8, 1600  # for one leaf, and for all


def collection(results: Results) -> Section:
    manifest, labels = results.manifest, results.labels
    rows = capped(np.arange(len(manifest)), SAMPLE_IMAGES, 0, labels.codes)
    rows = rows[np.argsort(labels.codes[rows], kind="stable")]
    names = manifest["label"].fillna(manifest["path"])
    blocks: list[Block] = [Gallery([Card([row], [names[row]]) for row in rows.tolist()])]
    counts = pd.crosstab(manifest["label"].rename("class"), manifest["split"])
    counts = counts.reindex(labels.classes, columns=["train", "val", "test"], fill_value=0)
    if labels.classes:
        largest = counts.loc[counts.sum(axis=1).nlargest(CHARTED_CLASSES).index]
        title = "Images per class" if len(counts) == len(largest) else "The largest classes"
        blocks.append(Chart(title, charts.stacked_bars(largest, "images")))
    sizes = manifest.groupby(["width", "height"]).size().reset_index(name="images")
    sizes = sizes.nlargest(CHARTED_SIZES, "images")
    blocks.append(Chart("Image sizes", charts.bubbles(sizes, "width", "height", "images")))
    if labels.classes:
        blocks.append(Table("Classes", "classes", counts.rename_axis("class").reset_index()))
    problems = {"skipped": "Files that could not be read", "unmatched": "Unmatched labels"}
    for name, title in problems.items():
        if len(results.tables[name]):
            blocks.append(Table(title, name, results.tables[name]))
    return Section("collection", "Collection", blocks)


def image_map(results: Results) -> Section:
    if results.layout is None:
        return Section("map", "Map")
    text = f"Images that are alike in their {results.features[0]} features lie together (t-SNE)."
    text += " The gaps between clusters mean little."
    if (shown := len(results.layout)) < len(results.manifest):
        text += f" This is a sample: {shown:,} of {len(results.manifest):,} images."
    return Section("map", "Map", [Text(text), Map()])


def class_tree(results: Results) -> Section:
    sizes, typical = results.manifest["label"].value_counts(), {}
    if results.layout is not None:
        rows = results.layout.sort_values("typicality", ascending=False, kind="stable")["row"]
        typical = rows.groupby(results.manifest["label"].to_numpy()[rows]).agg(list).to_dict()
    panels: dict[str, list[Block]] = {}
    for features in results.having("dendrogram/linkage"):
        linkage, levels, members = (
            results.tables[f"{features}/dendrogram/{name}"]
            for name in ("linkage", "levels", "members")
        )
        names = levels["class"].tolist()
        pictures = [typical.get(name, []) for name in names]
        panels[results.titled(features)] = [
            _tree(features, names, sizes[names].reset_index(), pictures, linkage),
            Table("Each class's macro-categories", f"{features}-levels", levels),
            Table("Each macro-category's classes", f"{features}-macro-categories", members),
        ]
    text = Text("A Ward tree of the classes' means. Move the cut to merge or split the branches.")
    return Section("tree", "Class tree", [text, Tabs(panels)] if panels else [])


def groups(results: Results) -> Section:
    if "groups" not in results.tables:
        return Section("groups", "Groups")
    summary, typical, linkage = (
        results.tables[f"groups/tables/{name}"] for name in ("summary", "typical", "linkage")
    )
    pictures = [results.rows(paths).tolist() for _, paths in typical.groupby("group")["path"]]
    names = [
        f"Group {row.group}"
        + (f" ({row.share:.0%} {row.commonest_label})" if row.share > 0 else "")
        for row in summary.itertuples()
    ]
    text = f"Found in the {results.titled(results.features[0])} features. Each group shows its"
    text += " most typical images. Move the cut to merge or split the branches of their Ward tree."
    blocks: list[Block] = [
        Text(text),
        _tree(
            "groups",
            names,
            summary[["commonest_label", "images"]].astype(object).fillna(""),
            pictures,
            linkage,
        ),
        Table("Groups", "group-sizes", summary if results.labels.classes else summary.iloc[:, :2]),
        Table("Each image's group", "groups", results.tables["groups"]),
    ]
    return Section("groups", "Groups", blocks)


def _tree(
    key: str,
    names: list[str],
    leaves: pd.DataFrame,
    pictures: list[list[int]],
    linkage: pd.DataFrame,
) -> Tree:
    """`leaves` has each one's subject and number of images."""
    each = int(np.clip(TREE_IMAGES // len(names), 1, TYPICAL_IMAGES))
    subjects, sizes = (leaves[column].tolist() for column in leaves)
    merges = linkage[["left", "right", "height"]].to_numpy().tolist()
    noun = "groups" if key == "groups" else "classes"
    return Tree(key, noun, names, subjects, sizes, [rows[:each] for rows in pictures], merges)
