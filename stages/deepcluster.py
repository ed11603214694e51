"""Train an encoder without labels by DeepCluster, and score it beside an untrained one."""

from pixgrove.features.deepcluster.params import DeepclusterParams
from pixgrove.project import paths
from pixgrove.project.code import encoder_digest
from pixgrove.project.collection import open_collection
from pixgrove.project.model_files import write_model
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csv
from pixgrove.project.stage import require_wanted, run, skip_scores, skippable


def main() -> None:
    params, seed = load_params("deepcluster", DeepclusterParams), load_seed()
    metrics, model = paths.metrics("deepcluster"), paths.model("deepcluster")
    curves = paths.series("deepcluster", "training")
    with skippable(metrics, model, curves):
        require_wanted("deepcluster")
        from pixgrove.features.deepcluster.evaluation import evaluate
        from pixgrove.features.deepcluster.train import train_deepcluster
        from pixgrove.features.networks.applying import as_model

        collection = open_collection()
        labels = collection.labels
        images = collection.images(params.size)
        cache = collection.checkpoints("deepcluster", params.model_dump(), seed)
        trained = train_deepcluster(images[labels.fitting_rows()], params, seed, cache)
        encoder, _, history = trained

        write_model(model, as_model(encoder, supervised=False), code=encoder_digest("deepcluster"))
        write_csv(curves, history)
        if reason := labels.why_not_scorable():
            skip_scores(metrics, reason, loss=history["loss"].iloc[-1])
        else:
            write_metrics(metrics, evaluate(trained, images, labels, params, seed))


if __name__ == "__main__":
    run(main)
