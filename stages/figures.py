"""Draw the collection, the training curves and the visual words."""

from pixgrove.project import paths
from pixgrove.project.collection import open_collection
from pixgrove.project.model_files import FACTS, read_model
from pixgrove.project.params import load_seed
from pixgrove.project.spreadsheets import read_csv
from pixgrove.project.stage import clear, run
from pixgrove.report.collection_figures import class_counts, image_sizes, sample_sheet
from pixgrove.report.style import save, use_style
from pixgrove.report.training_figures import cnn_curves, deepcluster_curves, visual_words


def main() -> None:
    collection = open_collection()
    manifest, labels = collection.manifest, collection.labels
    clear(paths.FIGURES, paths.PICTURES)
    use_style(labels.classes)

    save(paths.FIGURES, image_sizes=image_sizes(manifest))
    save(paths.PICTURES, samples=sample_sheet(collection.store, labels, load_seed()))
    if labels.classes:
        save(paths.FIGURES, class_counts=class_counts(manifest))
    if (history := read_csv(paths.series("cnn", "training"))) is not None:
        save(paths.FIGURES, cnn_training=cnn_curves(history))
    if (history := read_csv(paths.series("deepcluster", "training"))) is not None:
        save(paths.FIGURES, deepcluster_training=deepcluster_curves(history))
    if (paths.model("hog_bow") / FACTS).exists():
        arrays = read_model(paths.model("hog_bow")).arrays
        patches = [arrays[name] for name in sorted(arrays) if name.startswith("pictures")]
        save(paths.PICTURES, hog_words=visual_words(patches))


if __name__ == "__main__":
    run(main)
