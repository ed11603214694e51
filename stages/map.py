"""Lay out the report's map, and make its thumbnails."""

from pixgrove.project import paths
from pixgrove.project.collection import open_collection
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.parquet import read_embeddings, write_table
from pixgrove.project.records import write_metrics
from pixgrove.project.stage import run, skippable
from pixgrove.report.map import lay_out
from pixgrove.report.map_params import MapParams
from pixgrove.report.thumbnails import map_sheets, write_sheets


def main(features: str) -> None:
    params, seed = load_params("map", MapParams), load_seed()
    with skippable(metrics := paths.metrics("map"), paths.MAP):
        embeddings, store = read_embeddings(paths.embeddings(features)), open_collection().store
        layout = lay_out(embeddings.vectors, embeddings.labels, params, seed)

        write_table(paths.LAYOUT, layout)
        write_sheets(paths.THUMBNAILS, map_sheets(layout["row"].tolist(), store), store)
        write_metrics(metrics, {"mapped_images": len(layout)})


if __name__ == "__main__":
    run(main)
