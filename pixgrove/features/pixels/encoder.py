"""The pixels themselves, from 0 to 1: the baseline that any representation should beat."""

import numpy as np

from pixgrove.features.encoder import Encoder, Setting
from pixgrove.features.pixels.params import PixelsParams


def load(params: PixelsParams, setting: Setting) -> Encoder:
    def encode(images: np.ndarray) -> np.ndarray:
        return images.reshape(len(images), -1) / np.float32(255)

    return Encoder(min(params.size, setting.side), 3 if params.colour else 1, 256, encode)
