"""Embed the stored collection with one feature set, through the side cache where that pays."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

import numpy as np

from pixgrove.cache import Cache
from pixgrove.errors import UserError
from pixgrove.features.encoder import Encoder, Setting, embed, load_encoder
from pixgrove.project import paths
from pixgrove.project.cluster import chosen_map
from pixgrove.project.code import code_digest
from pixgrove.project.collection import Collection
from pixgrove.project.model_files import read_model
from pixgrove.project.parquet import Embeddings
from pixgrove.schema import Params


def embed_collection(collection: Collection, features: str, params: Params) -> Embeddings:
    model, store = read_model(paths.model(features)), collection.store
    setting = Setting(model, store.side, paths.home())
    encoder = load_encoder(features, params, replace(setting, cache=Cache(paths.side_cache())))
    elsewhere = partial(load_encoder, features, params, setting)  # only this process has the cache
    encoder = replace(encoder, encode=_Portable(encoder, elsewhere))
    origin = {"params": params.model_dump(), "model": model.facts}
    cache = None
    if encoder.cached_as:
        print(f"Embedding at {encoder.cached_as}.", flush=True)
        reader = code_digest("pixgrove.images.store")
        cache = Cache(paths.side_cache(), origin, encoder.cached_as, reader)
    vectors, computed = embed(encoder, store.read, store.names, cache, chosen_map(on_gpus=True))
    print(f"Embedded {computed:,} new images, of {len(vectors):,}.")
    return Embeddings(collection.manifest, vectors, origin | {"side": store.side})


class _Portable:
    """An encoder's `encode`. Sent to another process, it loads the model anew there."""

    def __init__(self, encoder: Encoder, load: Callable[[], Encoder]) -> None:
        self._encoder, self._load = encoder, load

    def __call__(self, images: np.ndarray) -> np.ndarray:
        return self._encoder.encode(images)

    def __reduce__(self) -> tuple[object, ...]:
        return _load_alike, (self._load, self._encoder.cached_as)


def _load_alike(
    load: Callable[[], Encoder], cached_as: str | None
) -> Callable[[np.ndarray], np.ndarray]:
    """Vectors of another precision must not be cached as this one's."""
    encoder = load()
    if encoder.cached_as != cached_as:
        raise UserError(
            f"It embeds at {encoder.cached_as}, and the run at {cached_as}. "
            "Use nodes with one kind of processor."
        )
    return encoder.encode
