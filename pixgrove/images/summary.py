"""What ingest found, as figures and in words."""

from pathlib import Path

from pixgrove.images.ingest import Ingested
from pixgrove.images.labels_table import NO_ROW


def headline(result: Ingested) -> dict[str, float]:
    """`imbalance` is the size of the largest class over that of the smallest."""
    manifest = result.manifest
    counts = manifest["label"].value_counts()
    figures = {
        "images": len(manifest),
        "labelled": counts.sum(),
        "classes": len(counts),
        "skipped": len(result.skipped),
        "imbalance": counts.max() / counts.min() if len(counts) else 1.0,
        **{split: (manifest["split"] == split).sum() for split in ("train", "val", "test")},
    }
    if len(result.unmatched):
        files = (result.unmatched["problem"] == NO_ROW).sum()
        figures |= {"files_without_row": files, "rows_without_file": len(result.unmatched) - files}
    return figures


def describe(result: Ingested, skipped: Path, unmatched: Path) -> str:
    found = headline(result)
    lines = [
        f"Layout: {result.layout}.",
        "{images:,} images, {labelled:,} of them labelled, in {classes:,} classes: "
        "{train:,} train, {val:,} val, {test:,} test.".format(**found),
        f"Decoded {result.decoded:,} new images.",
    ]
    classes = result.manifest.dropna(subset="label").groupby("label")["split"]
    if unseen := [name for name, splits in classes if "train" not in set(splits)]:
        lines.append(f"{len(unseen):,} classes have no training image, such as {unseen[0]!r}.")
    if found["skipped"]:
        lines.append(f"Skipped {found['skipped']:,} files: see {skipped} for the reasons.")
    if len(result.unmatched):
        lines.append(
            f"{found['rows_without_file']:,} rows of the labels table have no file, and "
            f"{found['files_without_row']:,} files have no row: see {unmatched}."
        )
    return "\n".join(lines)
