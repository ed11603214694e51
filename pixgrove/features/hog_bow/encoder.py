"""Word histograms that keep the patches' places, projected to a few hundred dimensions."""

import numpy as np

from pixgrove.features.encoder import Encoder, Setting
from pixgrove.features.hog_bow.hog import enlarged
from pixgrove.features.hog_bow.params import HogBowParams
from pixgrove.features.hog_bow.words import Dictionary, placed
from pixgrove.models import Model


def dictionaries_of(model: Model, params: HogBowParams) -> list[Dictionary]:
    return [
        Dictionary(enlarged(shape, model.facts["scale"]), model.arrays[f"words{number}"])
        for number, shape in enumerate(params.configurations)
    ]


def load(params: HogBowParams, setting: Setting) -> Encoder:
    model = setting.model
    dictionaries = dictionaries_of(model, params)

    def encode(images: np.ndarray) -> np.ndarray:
        vectors = placed(dictionaries, images[..., 0], params.regions)
        return (vectors - model.arrays["mean"]) @ model.arrays["projection"]

    return Encoder(params.size * model.facts["scale"], 1, 128, encode)
