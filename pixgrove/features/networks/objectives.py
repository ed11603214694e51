"""What a training step is asked to achieve."""

from collections.abc import Callable

import numpy as np
import torch
from torch.nn import functional

from pixgrove.features.device import Device

# From a batch's rows, its features and the head's outputs: the loss, and the accuracy.
Objective = Callable[[np.ndarray, torch.Tensor, torch.Tensor], tuple[torch.Tensor, torch.Tensor]]


def classifying(
    targets: np.ndarray | Callable[[np.ndarray], np.ndarray], device: Device, smoothing: float = 0
) -> Objective:
    """`targets` has a class for each image, or finds them from a batch's features."""

    def objective(
        rows: np.ndarray, features: torch.Tensor, logits: torch.Tensor
    ) -> tuple[torch.Tensor, torch.Tensor]:
        classes = (
            targets(features.detach().float().cpu().numpy()) if callable(targets) else targets[rows]
        )
        wanted = device.take(torch.from_numpy(classes).long())
        loss = functional.cross_entropy(logits, wanted, label_smoothing=smoothing)
        return loss, (logits.argmax(1) == wanted).float().mean()

    return objective
