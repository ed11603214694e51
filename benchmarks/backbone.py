"""The default backbone, applied outside a project."""

from pathlib import Path

import numpy as np

from pixgrove.cache import Cache, digest, file_digest
from pixgrove.features.encoder import Encoder, Setting, embed, load_encoder
from pixgrove.features.pretrained.params import PretrainedParams
from pixgrove.features.pretrained.weights import weights_file
from pixgrove.images.decode import prepare
from pixgrove.images.store import squared
from pixgrove.models import Model
from pixgrove.parallel import parallel_map
from pixgrove.project import paths
from pixgrove.project.code import encoder_digest
from pixgrove.project.params import load_params


def backbone(side: int = 224, fast: bool = False) -> Encoder:
    params = load_params("pretrained", PretrainedParams).model_copy(update={"fast": fast})
    model = Model({"weights": file_digest(weights_file(params, Path()))}, {})
    return load_encoder("pretrained", params, Setting(model, side, Path()))


def embedded(files: list[Path], side: int = 224, fast: bool = False) -> np.ndarray:
    """Through this checkout's side cache, for the benchmarks that do not time it."""
    contents = [photo.content for photo in parallel_map(prepare, files)]

    def read(rows: list[int], size: int, channels: int) -> np.ndarray:
        return np.stack([squared(contents[row], size, channels) for row in rows])

    cache = Cache(paths.SIDE_CACHE, encoder_digest("pretrained"), side, fast)
    return embed(backbone(side, fast), read, list(map(digest, contents)), cache)[0]
