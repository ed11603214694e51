"""The interface of every feature set, and the one loop that applies an encoder to images."""

import importlib
import math
import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from pixgrove.cache import Cache
from pixgrove.errors import UserError
from pixgrove.models import Model
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress
from pixgrove.schema import Params

FORECAST_AFTER_SECONDS = 8
MAX_VALUES = 2 * 10**9  # in one feature set's embeddings, which the analysis holds in memory

Read = Callable[[list[int], int, int], np.ndarray]


@dataclass(frozen=True)
class Encoder:
    size: int
    channels: int
    # Always called with this many images, so that a result cannot depend on the size of its batch.
    batch: int
    # uint8 (batch, size, size, channels) to float32 (batch, dimensions), from several threads.
    encode: Callable[[np.ndarray], np.ndarray]
    # The device and precision, for an encoder that is costly enough to cache.
    cached_as: str | None = None


@dataclass(frozen=True)
class Setting:
    """What an encoder may depend on beside its params."""

    model: Model
    side: int  # of the collection's median image
    base: Path  # for paths in params
    cache: Cache | None = None  # for what is slow to load


def load_encoder(features: str, params: Params, setting: Setting) -> Encoder:
    """Each feature set is a package with `load(params, setting)` in its module `encoder`."""
    return importlib.import_module(f"pixgrove.features.{features}.encoder").load(params, setting)


def embed(
    encoder: Encoder,
    read: Read,
    names: Sequence[str],
    cache: Cache | None = None,
    spread: Callable[..., Iterable[dict[str, np.ndarray]]] = parallel_map,
) -> tuple[np.ndarray, int]:
    """One vector per name, and how many were computed. Equal names mean equal images.

    `read` takes rows, a size and a number of channels, as `ImageStore.read` does.
    `spread` is like `map`, but may give its results in any order.
    """
    row_of = {name: row for row, name in enumerate(names)}
    vectors, missing = np.empty((0, 0), np.float32), dict(row_of)

    def keep(found: dict[str, np.ndarray]) -> None:
        nonlocal vectors
        for name, vector in found.items():
            if not len(vectors):
                vectors = _table(len(names), len(vector))
            vectors[missing.pop(name)] = vector

    if cache:
        distinct = list(row_of)
        for span in spans(len(distinct), 1024):
            known = cache.get_many(distinct[span])
            keep({name: np.frombuffer(value, np.float32) for name, value in known.items()})
    left = list(missing.items())
    batches = (dict(left[span]) for span in spans(len(left), encoder.batch))

    forecast, started = 0, None
    with progress("Embedding", total=len(left)) as bar:
        for batch in spread(partial(_encode, encoder, read), batches):
            if cache:
                cache.put({name: vector.tobytes() for name, vector in batch.items()})
            keep(batch)
            bar.update(len(batch))
            started = started or time.monotonic()  # once kernels are compiled and workers are up
            elapsed = time.monotonic() - started
            if cache and not forecast and elapsed > FORECAST_AFTER_SECONDS:
                forecast = math.ceil(elapsed * len(left) / bar.n / 60)
                bar.write(f"Expect about {forecast} min, then a few more for the later stages.")
    for row, name in enumerate(names):
        if row_of[name] != row:
            vectors[row] = vectors[row_of[name]]
    return vectors, len(left)


def _table(images: int, dimensions: int) -> np.ndarray:
    if images * dimensions > MAX_VALUES:
        raise UserError(
            f"{images:,} images of {dimensions:,} dimensions are over the limit of "
            f"{MAX_VALUES:,} values. Use a part of the images, or narrower features."
        )
    return np.empty((images, dimensions), np.float32)


def _encode(encoder: Encoder, read: Read, rows: dict[str, int]) -> dict[str, np.ndarray]:
    images = read(list(rows.values()), encoder.size, encoder.channels)
    vectors = encoder.encode(np.resize(images, (encoder.batch, *images.shape[1:])))
    return dict(zip(rows, vectors, strict=False))
