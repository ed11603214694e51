"""What the page's script knows of single images: those on the map, and those that a block shows."""

from typing import Any

import numpy as np
import pandas as pd

from pixgrove.report.page.blocks import Block, Confusion, Gallery, Tree
from pixgrove.report.page.results import Results

SPLITS = ["train", "val", "test"]


def shown_rows(blocks: list[Block]) -> list[int]:
    """Galleries first, as their images most need a large thumbnail."""
    lists = [card.rows for b in blocks if isinstance(b, Gallery) for card in b.cards]
    lists += [rows for b in blocks if isinstance(b, Tree) for rows in b.typical]
    for block in blocks:
        if isinstance(block, Confusion):
            lists += [cell.rows for cell in (*block.commonest, *block.cells.values())]
    return list(dict.fromkeys(row for rows in lists for row in rows))


def image_columns(results: Results, rows: np.ndarray) -> dict[str, Any]:
    """Classes, splits and problems are places in their lists, and -1 is none."""
    manifest, classes = results.manifest, pd.Index(results.labels.classes, dtype="str")

    def by_row(table: str, column: str, names: pd.Index, only: str | None = None) -> np.ndarray:
        codes, found = np.full(len(manifest), -1), results.tables.get(table)
        if found is not None and len(found):
            found = found[found[only]] if only else found
            codes[results.rows(found["path"])] = names.get_indexer(found[column])
        return codes

    problems = _problems(results)
    problem = np.full(len(manifest), -1)
    for code, paths in reversed([*enumerate(problems.values())]):
        problem[results.rows(paths)] = code
    predictions = f"{results.best_features()}/classifiers/test_predictions"
    groups = pd.RangeIndex(1, results.metrics["groups"].get("k", 0) + 1)
    columns = {
        **{name: manifest[name].to_numpy() for name in ("path", "width", "height")},
        "row": np.arange(len(manifest)),
        "label": results.labels.codes,
        "split": pd.Index(SPLITS).get_indexer(manifest["split"]),
        "group": by_row("groups", "group", groups),
        "predicted": by_row(predictions, "predicted", classes),
        "suggested": by_row("findings/suspect_labels", "suggested", classes, only="likely"),
        "problem": problem,
    }
    return {
        "images": {name: column[rows].tolist() for name, column in columns.items()},
        "classes": results.labels.classes,
        "splits": SPLITS,
        "problems": list(problems),
    }


def _problems(results: Results) -> dict[str, pd.Series]:
    if "findings/quality" not in results.tables:
        return {}
    leaks, copies, outliers, quality = (
        results.tables[f"findings/{name}"]
        for name in ("leakage", "duplicates", "outliers", "quality")
    )
    found = {"leak": leaks, "duplicate": copies, "outlier": outliers[outliers["far"]]}
    found |= {str(problem): rows for problem, rows in quality.groupby("problem")}
    return {name: table["path"] for name, table in found.items() if len(table)}


def map_columns(layout: pd.DataFrame) -> dict[str, Any]:
    return {
        **{axis: layout[axis].round(5).tolist() for axis in "xy"},
        "neighbours": [found.tolist() for found in layout["neighbours"]],
        "priority": np.argsort(-layout["typicality"].to_numpy(), kind="stable").tolist(),
    }
