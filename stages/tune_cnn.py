"""Search the CNN's batch size, rate and epochs, and write each winner as a preset."""

import yaml

from pixgrove.features.cnn.params import CnnParams
from pixgrove.project import paths
from pixgrove.project.collection import open_collection
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csvs
from pixgrove.project.stage import run, skippable
from pixgrove.studies.tuning import tune, winner, with_choice
from pixgrove.studies.tuning_params import TuneCnnParams
from pixgrove.studies.variants import variant


def main() -> None:
    params, cnn, seed = (
        load_params("tune_cnn", TuneCnnParams),
        load_params("cnn", CnnParams),
        load_seed(),
    )
    metrics, tables = paths.metrics("tune_cnn"), paths.tables("tune_cnn", "tables")
    with skippable(metrics, tables):
        collection = open_collection()
        labels = collection.labels
        labels.require_scorable()
        images = collection.images(cnn.size)
        # Without the values that the search sets, so that applying its winner repeats no trial.
        recipe = with_choice(cnn, 0, 0, 0).model_dump(), params.max_images, seed

        winners: dict[str, object] = {}
        for name in params.variants:
            cache = collection.checkpoints("tune_cnn", recipe, name)
            trials = tune(variant(images, name, seed), labels, params, cnn, seed, cache)
            best = winners[name] = winner(trials)
            write_csvs(tables, **{name: trials})
            optimizer = {"batch_size": best["batch_size"], "rate": best["rate"]}
            preset = tables / f"{name}.yaml"
            preset.write_text(
                yaml.safe_dump({"cnn": {"epochs": best["epochs"], "optimizer": optimizer}})
            )
            print(f"To apply the best for {name} images: pixgrove run --preset {preset.as_posix()}")
        write_metrics(metrics, winners)


if __name__ == "__main__":
    run(main)
