"""Score K-Means at several k against the classes and each level of macro-categories."""

import pandas as pd

from pixgrove.project import paths
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.parquet import read_embeddings, read_table, skip_reason, write_table
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csv, write_csvs
from pixgrove.project.stage import run, skip_scores, skippable
from pixgrove.structure.grid import cluster_grid, headline, score_grid, variance_curve
from pixgrove.structure.grid_params import KmeansGridParams
from pixgrove.structure.levels import macro_codes


def main(features: str) -> None:
    params, seed = load_params("kmeans_grid", KmeansGridParams), load_seed()
    metrics, table = paths.metrics("kmeans", features), paths.clusters(features)
    tables, curve = paths.tables(features, "kmeans"), paths.series(features, "kmeans_variance")
    with skippable(metrics, table, tables, curve):
        projected = read_embeddings(paths.projection(features))
        labels = projected.labels
        grid = cluster_grid(projected.vectors, len(labels.classes), params, seed)
        clusters = {f"k{k}": clustering.assignments for k, clustering in grid.items()}
        write_table(table, pd.DataFrame({"path": projected.images["path"], **clusters}))
        write_csv(curve, variance_curve(projected.vectors, params, seed))

        if reason := skip_reason(paths.levels(features)):
            skip_scores(metrics, reason)
            return
        targets = macro_codes(read_table(paths.levels(features)), labels)
        scores = score_grid(grid, targets | {"classes": labels.codes}, seed)
        write_csvs(tables, grid=scores.assign(supervised=projected.supervised))
        figures = headline(scores, len(labels.classes))
        write_metrics(metrics, figures | {"supervised": projected.supervised})


if __name__ == "__main__":
    run(main)
