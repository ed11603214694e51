"""Embed every image with one feature set."""

from pixgrove.cache import Cache
from pixgrove.features.encoder import Setting, embed, load_encoder, params_class
from pixgrove.project import paths
from pixgrove.project.code import code_digest
from pixgrove.project.collection import open_collection
from pixgrove.project.model_files import read_model
from pixgrove.project.params import load_params
from pixgrove.project.parquet import Embeddings, write_embeddings
from pixgrove.project.records import write_metrics
from pixgrove.project.stage import run, skippable


def main(features: str) -> None:
    params = load_params(features, params_class(features))
    metrics, table = paths.metrics("embed", features), paths.embeddings(features)
    with skippable(metrics, table):
        model, collection = read_model(paths.model(features)), open_collection()
        store = collection.store
        encoder = load_encoder(features, params, Setting(model, store.side, paths.home()))
        origin = {"params": params.model_dump(), "model": model.facts}
        cache = None
        if encoder.cached_as:
            print(f"Embedding at {encoder.cached_as}.", flush=True)
            reader = code_digest("pixgrove.images.store")
            cache = Cache(paths.side_cache(), origin, encoder.cached_as, reader)

        vectors, computed = embed(encoder, store.read, store.names, cache)

        origin["side"] = store.side
        write_embeddings(table, Embeddings(collection.manifest, vectors, origin))
        write_metrics(metrics, {"dimensions": vectors.shape[1], "input_size": encoder.size})
        print(f"Embedded {computed:,} new images, of {len(vectors):,}.")


if __name__ == "__main__":
    run(main)
