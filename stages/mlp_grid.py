"""Search perceptrons of several depths, on pixels and on pretrained features."""

from pixgrove.cache import Cache, digest
from pixgrove.features.catalogue import params_class
from pixgrove.project import paths
from pixgrove.project.code import code_digest
from pixgrove.project.collection import open_collection
from pixgrove.project.embedding import embed_collection
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.records import write_metrics
from pixgrove.project.spreadsheets import write_csvs
from pixgrove.project.stage import run, skippable
from pixgrove.studies.mlp_grid import pixel_weights, search
from pixgrove.studies.mlp_params import MlpGridParams


def main() -> None:
    params, seed = load_params("mlp_grid", MlpGridParams), load_seed()
    metrics, tables = paths.metrics("mlp_grid"), paths.tables("mlp_grid", "tables")
    with skippable(metrics, tables):
        collection = open_collection()
        labels = collection.labels
        labels.require_scorable()
        scores: dict[str, object] = {}
        for features, epochs in params.epochs.items():
            embeddings = embed_collection(
                collection, features, load_params(features, params_class(features))
            )
            examples = digest(
                embeddings.vectors.tobytes() + labels.codes.tobytes() + labels.splits.tobytes()
            )
            cache = Cache(paths.side_cache(), examples, code_digest("pixgrove.studies.mlp_stack"))
            found = search(embeddings.vectors, labels, params, epochs, seed, cache)

            (folder := tables / features).mkdir()
            write_csvs(
                folder,
                grid=found.grid,
                winners=found.winners,
                curves=found.curves,
                confusion=found.confusion,
            )
            if features == "pixels":
                channels = 3 if embeddings.origin["params"]["colour"] else 1
                write_csvs(folder, weights=pixel_weights(found, labels, channels))
            accuracies = found.winners.set_index("hidden_layers")["test_accuracy"]
            scores[features] = {
                f"hidden_{depth}": {"test_accuracy": a} for depth, a in accuracies.items()
            }
        write_metrics(metrics, scores)


if __name__ == "__main__":
    run(main)
