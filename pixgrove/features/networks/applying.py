"""Store a trained encoder, and apply it."""

import numpy as np
import torch
from torch import nn

from pixgrove.features.device import Device, best_device
from pixgrove.features.encoder import Encoder
from pixgrove.features.inference import streamed
from pixgrove.features.networks.convnet import ConvNet
from pixgrove.features.networks.params import NetworkParams
from pixgrove.models import Model
from pixgrove.parallel import spans

BATCH = 64


def as_model(network: ConvNet, supervised: bool) -> Model:
    facts = {"channels": network.channels, "size": network.size, "supervised": supervised}
    return Model(facts, {name: t.cpu().numpy() for name, t in network.state_dict().items()})


def as_encoder(params: NetworkParams, model: Model, mirror: bool) -> Encoder:
    """With `mirror`, the mean of the embeddings of an image and of its mirror image."""
    device = best_device()
    network = ConvNet(params, model.facts["channels"], model.facts["size"])
    network.load_state_dict({name: torch.tensor(array) for name, array in model.arrays.items()})
    network.to(device.kind, memory_format=torch.channels_last).eval()  # type: ignore[call-overload]
    encode = streamed(lambda pixels: _forward(network, pixels, device, mirror), device)
    return Encoder(network.size, network.channels, BATCH, encode)


@torch.no_grad()
def outputs(
    network: nn.Module,
    images: np.ndarray,
    device: Device,
    mirror: bool = False,
    rows: np.ndarray | None = None,
) -> np.ndarray:
    """The outputs of a network in training, for all the images or for those `rows`."""
    network.eval()
    rows = np.arange(len(images)) if rows is None else rows
    batches = (device.pixels(images[rows[span]]) for span in spans(len(rows), 4 * BATCH))
    return torch.cat([_forward(network, b, device, mirror).cpu() for b in batches]).numpy()


def _forward(
    network: nn.Module, pixels: torch.Tensor, device: Device, mirror: bool
) -> torch.Tensor:
    with device.autocast():
        result = network(pixels).float()
        return (result + network(pixels.flip(3)).float()) / 2 if mirror else result
