"""Run a torch module from several threads at once."""

import threading
from collections.abc import Callable
from contextlib import nullcontext

import numpy as np
import torch

from pixgrove.features.device import Device


def streamed(
    forward: Callable[[torch.Tensor], torch.Tensor], device: Device
) -> Callable[[np.ndarray], np.ndarray]:
    """An encoder's `encode`. One stream a core beats all cores on one batch; a GPU takes turns."""
    turn = nullcontext() if device.kind == "cpu" else threading.Lock()

    def encode(images: np.ndarray) -> np.ndarray:
        torch.set_num_threads(1)
        with turn, torch.inference_mode():
            return forward(device.pixels(images)).float().cpu().numpy()

    return encode
