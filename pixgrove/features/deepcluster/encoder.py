"""The encoder that DeepCluster trained."""

from pixgrove.features.deepcluster.params import DeepclusterParams
from pixgrove.features.encoder import Encoder, Setting
from pixgrove.features.networks.applying import as_encoder


def load(params: DeepclusterParams, setting: Setting) -> Encoder:
    return as_encoder(params.network, setting.model, mirror=params.augment.flip)
