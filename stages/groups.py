"""Group the images without their labels, and grow a tree of the groups."""

from pixgrove.errors import NotApplicable
from pixgrove.project import paths
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.parquet import read_embeddings
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csv, write_csvs
from pixgrove.project.stage import run, skippable
from pixgrove.structure.group_tables import describe_groups, score_groups
from pixgrove.structure.groups import find_groups
from pixgrove.structure.groups_params import GroupsParams


def main(features: str) -> None:
    params, seed = load_params("groups", GroupsParams), load_seed()
    metrics, folder = paths.metrics("groups"), paths.tables("groups", "tables")
    with skippable(metrics, paths.GROUPS, folder):
        embeddings = read_embeddings(paths.embeddings(features))
        labels = embeddings.labels
        if params.k == "classes" and not labels.classes:
            raise NotApplicable("groups.k is `classes`, and the images have no labels")
        k = len(labels.classes) if params.k == "classes" else params.k
        groups = find_groups(embeddings.vectors, None if k == "auto" else int(k), seed)
        members, tables = describe_groups(groups, embeddings.images)

        write_csv(paths.GROUPS, members)
        write_csvs(folder, **tables)
        write_metrics(metrics, score_groups(groups, labels) | {"supervised": embeddings.supervised})


if __name__ == "__main__":
    run(main)
