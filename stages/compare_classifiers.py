"""Compare classifiers on one feature set, and keep the one that is best on validation."""

from pixgrove.classify.comparison import compare, macro_accuracy
from pixgrove.classify.params import CompareParams
from pixgrove.classify.resampling import resample
from pixgrove.classify.results import headline, result_tables, top_confusion
from pixgrove.project import paths
from pixgrove.project.model_files import write_model
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.parquet import read_embeddings, read_table
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csv, write_csvs
from pixgrove.project.stage import run, skippable
from pixgrove.structure.levels import macro_codes


def main(features: str) -> None:
    params, seed = load_params("compare_classifiers", CompareParams), load_seed()
    metrics, model = paths.metrics("classifiers", features), paths.classifier(features)
    tables, confusion = paths.tables(features, "classifiers"), paths.series(features, "confusion")
    with skippable(metrics, model, tables, confusion):
        embeddings = read_embeddings(paths.embeddings(features))
        vectors, labels = embeddings.vectors, embeddings.labels
        labels.require_scorable()
        levels = macro_codes(read_table(paths.levels(features)), labels)

        comparison = compare(vectors, labels, params, seed)
        resampled = resample(vectors, labels, embeddings.supervised, params, seed)
        macro = macro_accuracy(
            vectors, labels, levels, next(iter(params.classifiers.values())), seed
        )

        write_model(model, comparison.model, origin=embeddings.origin)
        results = result_tables(comparison, resampled, labels, embeddings.images["path"])
        write_csvs(tables, macro_accuracy=macro, **results)
        write_csv(confusion, top_confusion(comparison, labels, params.confusion_classes))
        write_metrics(metrics, headline(comparison, resampled, labels, params))
        print(f"Best on validation: {comparison.best}.")


if __name__ == "__main__":
    run(main)
