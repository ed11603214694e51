"""Standardise one feature set and project it onto its principal components."""

import numpy as np
import pandas as pd

from pixgrove.project import paths
from pixgrove.project.params import load_params
from pixgrove.project.parquet import read_embeddings, write_embeddings
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csv
from pixgrove.project.stage import run, skippable
from pixgrove.structure.pca import fit_pca
from pixgrove.structure.pca_params import PcaParams
from pixgrove.structure.scaling import standardised

REPORTED = (2, 10, 50, 100)


def main(features: str) -> None:
    params = load_params("pca", PcaParams)
    metrics, table = paths.metrics("pca", features), paths.projection(features)
    curve = paths.series(features, "explained_variance")
    with skippable(metrics, table, curve):
        embeddings = read_embeddings(paths.embeddings(features))
        vectors = standardised(embeddings.vectors) if params.standardise else embeddings.vectors
        principal = fit_pca(vectors, max(params.components, *REPORTED))
        scores, explained = (
            principal.project(vectors)[:, : params.components],
            principal.explained(),
        )

        write_embeddings(table, embeddings.with_vectors(scores))
        counts = np.arange(1, len(explained) + 1)
        write_csv(curve, pd.DataFrame({"components": counts, "explained_variance": explained}))
        kept = {"components": scores.shape[1], "explained_variance": explained[scores.shape[1] - 1]}
        at = {f"variance_at_{n}": explained[n - 1] for n in REPORTED if n <= len(explained)}
        write_metrics(metrics, kept | at)


if __name__ == "__main__":
    run(main)
