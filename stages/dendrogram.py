"""Grow the Ward tree of one feature set's class centroids, and cut it into macro-categories."""

from pixgrove.project import paths
from pixgrove.project.params import load_params
from pixgrove.project.parquet import read_embeddings, read_table, write_table
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csvs
from pixgrove.project.stage import run, skippable
from pixgrove.structure.meanings import class_meanings
from pixgrove.structure.ward import cut_tree, grow_tree, members, tree_tables
from pixgrove.structure.ward_params import DendrogramParams


def main(features: str) -> None:
    params = load_params("dendrogram", DendrogramParams)
    metrics, table = paths.metrics("dendrogram", features), paths.levels(features)
    tables = paths.tables(features, "dendrogram")
    with skippable(metrics, table, tables):
        embeddings = read_embeddings(paths.embeddings(features))
        labels, meanings = embeddings.labels, None
        if params.text_weight and labels.classes:
            captions = read_table(paths.MANIFEST)["caption"]
            meanings = class_meanings(labels, captions, params.text_model)
        tree = grow_tree(embeddings.vectors, labels, meanings, params.text_weight)
        levels = cut_tree(tree, params)

        write_table(table, levels)
        write_csvs(tables, levels=levels, members=members(levels), **tree_tables(tree))
        groups = {
            f"groups_at_{level.partition('%')[0]}_percent": levels[level].max()
            for level in levels
            if level.endswith("height")
        }
        fit = {"cophenetic_correlation": tree.cophenetic_correlation}
        write_metrics(metrics, groups | fit | {"supervised": embeddings.supervised})


if __name__ == "__main__":
    run(main)
