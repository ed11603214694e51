"""Embed every image with one feature set."""

from pixgrove.features.catalogue import params_class
from pixgrove.project import paths
from pixgrove.project.collection import open_collection
from pixgrove.project.embedding import embed_collection
from pixgrove.project.params import load_params
from pixgrove.project.parquet import write_embeddings
from pixgrove.project.records import write_metrics
from pixgrove.project.stage import run, skippable


def main(features: str) -> None:
    params = load_params(features, params_class(features))
    metrics, table = paths.metrics("embed", features), paths.embeddings(features)
    with skippable(metrics, table):
        embeddings = embed_collection(open_collection(), features, params)

        write_embeddings(table, embeddings)
        write_metrics(metrics, {"dimensions": embeddings.vectors.shape[1]})


if __name__ == "__main__":
    run(main)
