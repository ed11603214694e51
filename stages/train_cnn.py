"""Train a CNN from scratch on the labels."""

from pixgrove.features.cnn.params import CnnParams
from pixgrove.project import paths
from pixgrove.project.code import encoder_digest
from pixgrove.project.collection import open_collection
from pixgrove.project.model_files import write_model
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csv
from pixgrove.project.stage import require_wanted, run, skippable


def main() -> None:
    params, seed = load_params("cnn", CnnParams), load_seed()
    metrics, model, curves = (
        paths.metrics("train_cnn"),
        paths.model("cnn"),
        paths.series("cnn", "training"),
    )
    with skippable(metrics, model, curves):
        require_wanted("cnn")
        collection = open_collection()
        collection.labels.require_scorable()
        from pixgrove.features.cnn.train import score_cnn, train_cnn  # torch takes seconds

        cache = collection.checkpoints("train_cnn", params.model_dump(), seed)
        images = collection.images(params.size)
        trained = train_cnn(images, collection.labels, params, seed, cache)

        write_model(model, trained.model, code=encoder_digest("cnn"))
        write_csv(curves, trained.history)
        write_metrics(metrics, score_cnn(trained, images, collection.labels))


if __name__ == "__main__":
    run(main)
