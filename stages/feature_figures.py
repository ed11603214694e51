"""Draw one feature set's PCA, tree, K-Means grid and classifiers."""

from pixgrove.project import paths
from pixgrove.project.parquet import read_embeddings, skip_reason
from pixgrove.project.spreadsheets import read_csv
from pixgrove.project.stage import clear, run
from pixgrove.report import classifier_figures, structure_figures, tree_figures
from pixgrove.report.style import save, use_style


def main(features: str) -> None:
    folder = paths.figures(features)
    clear(folder)
    if skip_reason(paths.projection(features)):
        return
    projected = read_embeddings(paths.projection(features))
    labels = projected.labels
    name = f"{features} (supervised)" if projected.supervised else features
    use_style(labels.classes)

    save(folder, pca=structure_figures.pca_plane(projected.vectors, labels, name))
    tree, classifiers = paths.tables(features, "dendrogram"), paths.tables(features, "classifiers")
    linkage, levels = read_csv(tree / "linkage.csv"), read_csv(tree / "levels.csv")
    if linkage is not None and levels is not None:
        save(folder, dendrogram=tree_figures.dendrogram(linkage, levels, name))
    drawings = {
        paths.series(features, "explained_variance"): structure_figures.explained_variance,
        paths.series(features, "kmeans_variance"): structure_figures.kmeans_variance,
        paths.tables(features, "kmeans") / "grid.csv": structure_figures.kmeans_heatmaps,
        tree / "distances.csv": tree_figures.class_distances,
        classifiers / "scores.csv": classifier_figures.classifier_scores,
        classifiers / "by_class.csv": classifier_figures.class_accuracy,
        classifiers / "macro_accuracy.csv": classifier_figures.macro_accuracy,
        paths.series(features, "confusion"): classifier_figures.confusion_matrix,
    }
    for file, draw in drawings.items():
        if (table := read_csv(file)) is not None and len(table):
            save(folder, **{draw.__name__: draw(table, name)})


if __name__ == "__main__":
    run(main)
