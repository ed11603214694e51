"""Embed the stored collection with one feature set, through the side cache where that pays."""

from pixgrove.cache import Cache
from pixgrove.features.encoder import Setting, embed, load_encoder
from pixgrove.project import paths
from pixgrove.project.code import code_digest
from pixgrove.project.collection import Collection
from pixgrove.project.model_files import read_model
from pixgrove.project.parquet import Embeddings
from pixgrove.schema import Params


def embed_collection(collection: Collection, features: str, params: Params) -> Embeddings:
    model, store = read_model(paths.model(features)), collection.store
    encoder = load_encoder(
        features, params, Setting(model, store.side, paths.home(), Cache(paths.side_cache()))
    )
    origin = {"params": params.model_dump(), "model": model.facts}
    cache = None
    if encoder.cached_as:
        print(f"Embedding at {encoder.cached_as}.", flush=True)
        reader = code_digest("pixgrove.images.store")
        cache = Cache(paths.side_cache(), origin, encoder.cached_as, reader)
    vectors, computed = embed(encoder, store.read, store.names, cache)
    print(f"Embedded {computed:,} new images, of {len(vectors):,}.")
    return Embeddings(collection.manifest, vectors, origin | {"side": store.side})
