"""Find duplicates, leaks, suspect labels, outliers and poor images."""

from pixgrove.audit.findings import audit
from pixgrove.audit.params import AuditParams
from pixgrove.project import paths
from pixgrove.project.collection import open_collection
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.parquet import read_embeddings
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csvs
from pixgrove.project.stage import run, skippable


def main(features: str) -> None:
    params, seed = load_params("audit", AuditParams), load_seed()
    with skippable(metrics := paths.metrics("audit"), paths.FINDINGS):
        found, collection = read_embeddings(paths.embeddings(features)), open_collection()
        tables, counts = audit(
            collection.manifest, collection.store, found.vectors, found.supervised, params, seed
        )

        write_csvs(paths.FINDINGS, **tables)
        write_metrics(metrics, counts)


if __name__ == "__main__":
    run(main)
