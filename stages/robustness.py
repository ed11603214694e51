"""Train on normal, scaled and jittered images, and test on each."""

from pixgrove.features.cnn.params import CnnParams
from pixgrove.features.handcrafted.params import HandcraftedParams
from pixgrove.project import paths
from pixgrove.project.collection import open_collection
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csvs
from pixgrove.project.stage import run, skippable
from pixgrove.studies.robustness import headline, robustness
from pixgrove.studies.robustness_params import RobustnessParams


def main() -> None:
    params, seed = load_params("robustness", RobustnessParams), load_seed()
    cnn, handcrafted = load_params("cnn", CnnParams), load_params("handcrafted", HandcraftedParams)
    metrics, tables = paths.metrics("robustness"), paths.tables("robustness", "tables")
    with skippable(metrics, tables):
        collection = open_collection()
        labels = collection.labels
        labels.require_scorable()
        images = collection.images(cnn.size)

        recipe = params.model_dump(), cnn.model_dump(), seed
        table = robustness(
            images,
            labels,
            params,
            cnn,
            handcrafted,
            seed,
            lambda part: collection.checkpoints("robustness", recipe, part),
        )

        write_csvs(tables, matrix=table)
        write_metrics(metrics, headline(table))


if __name__ == "__main__":
    run(main)
