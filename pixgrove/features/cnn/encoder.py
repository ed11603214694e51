"""The trained CNN's last layer before the classes."""

from pixgrove.features.cnn.params import CnnParams
from pixgrove.features.encoder import Encoder, Setting
from pixgrove.features.networks.applying import as_encoder


def load(params: CnnParams, setting: Setting) -> Encoder:
    return as_encoder(params.network, setting.model, mirror=params.augment.flip)
