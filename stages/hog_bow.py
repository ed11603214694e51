"""Learn dictionaries of HOG words, and classify by the vote of their nearest histograms."""

from pixgrove.features.hog_bow.params import HogBowParams
from pixgrove.project import paths
from pixgrove.project.code import encoder_digest
from pixgrove.project.collection import open_collection
from pixgrove.project.model_files import write_model
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csvs
from pixgrove.project.stage import require_wanted, run, skip_scores, skippable


def main() -> None:
    params, seed = load_params("hog_bow", HogBowParams), load_seed()
    metrics, folder, tables = (
        paths.metrics("hog_bow"),
        paths.model("hog_bow"),
        paths.tables("hog_bow", "vote"),
    )
    with skippable(metrics, folder, tables):
        require_wanted("hog_bow")
        from pixgrove.features.hog_bow.encoder import dictionaries_of
        from pixgrove.features.hog_bow.train import scale_for, train_hog_bow
        from pixgrove.features.hog_bow.vote import vote

        collection = open_collection()
        store, labels = collection.store, collection.labels
        images = store.read_all(params.size * scale_for(store.side, params), 1)[..., 0]
        model = train_hog_bow(images[labels.fitting_rows()], params, seed)
        write_model(folder, model, code=encoder_digest("hog_bow"))

        if reason := labels.why_not_scorable():
            skip_scores(metrics, reason)
            return
        result = vote(dictionaries_of(model, params), images, labels, params)
        write_csvs(tables, configurations=result.scores, by_class=result.by_class)
        write_metrics(metrics, result.headline)


if __name__ == "__main__":
    run(main)
