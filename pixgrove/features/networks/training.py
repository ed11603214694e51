"""The one training loop, and the state that lets a run resume after any epoch."""

from collections.abc import Callable

import numpy as np
import torch
from torch import nn

from pixgrove.errors import UserError
from pixgrove.features.device import Device
from pixgrove.features.networks.augment import augment
from pixgrove.features.networks.convolution import use_winograd
from pixgrove.features.networks.muon import Muon
from pixgrove.features.networks.objectives import Objective
from pixgrove.features.networks.params import AugmentParams, OptimizerParams
from pixgrove.progress import progress

WARM_UP = 0.05
NORM_IMAGES = 768
MIN_STEPS = 16  # an epoch, or a small collection would hardly move the weights and batch norms


class Diverged(UserError):
    pass


def one_cycle(done: float) -> float:
    """The share of the full rate when `done` of the training is over: up fast, then down to 0."""
    return min(0.1 + 0.9 * done / WARM_UP, (1 - done) / (1 - WARM_UP))


def seed_epoch(seed: int, epoch: int) -> np.random.Generator:
    """Seed each epoch anew, so that a resumed run draws what an unbroken one would."""
    generator = np.random.default_rng([seed, epoch])
    torch.manual_seed(generator.integers(2**63))
    return generator


@torch.no_grad()
def measure_norms(network: nn.Module, images: np.ndarray, device: Device) -> None:
    """Set the batch norms' statistics from plain images.

    Training leaves those of augmented ones, which resampling has blurred. On the Intel scenes
    that mismatch costs 1.7 points of validation accuracy.
    """
    norms = [m for m in network.modules() if isinstance(m, nn.BatchNorm1d | nn.BatchNorm2d)]
    network.eval()
    for seen, batch in enumerate(
        np.array_split(images, max(1, len(images) // 128)) if norms else []
    ):
        for norm in norms:
            norm.train().momentum = 1 / (seen + 1)
        with device.autocast():
            network(device.pixels(batch))
    for norm in norms:
        norm.eval().momentum = 0.1


class Trainer:
    """Trains `encoder` and `head` toward an objective."""

    def __init__(
        self,
        encoder: nn.Module,
        head: nn.Module,
        optimizer: OptimizerParams,
        augmentation: AugmentParams,
        device: Device,
    ) -> None:
        self.network = nn.Sequential(encoder, head)
        self.network.to(device.kind, memory_format=torch.channels_last)  # type: ignore[call-overload]
        if device == Device("cpu", torch.float32):
            use_winograd(encoder)
        self.params, self.augmentation, self.device = optimizer, augmentation, device
        rate, decay = optimizer.rate, optimizer.weight_decay
        matrices = [weight for weight in encoder.parameters() if weight.ndim > 1]
        others = [weight for weight in encoder.parameters() if weight.ndim == 1]
        self.optimizers = [
            Muon(matrices, rate, decay)
            if optimizer.name == "muon"
            else torch.optim.Adam(matrices, rate, weight_decay=decay, fused=True),
            torch.optim.Adam([*others, *head.parameters()], rate, fused=True),
        ]

    def run_epoch(
        self,
        title: str,
        images: np.ndarray,
        objective: Objective,
        order: np.ndarray,
        rate_share: Callable[[float], float],
        size: int,
        views: int = 1,
    ) -> tuple[float, float]:
        """Step through images[order]; `rate_share` takes the part of it done.

        A batch holds its images `views` times over, each time augmented anew.
        Returns the mean loss and accuracy.
        """
        encoder, head = self.network
        self.network.train()
        batch_size = int(np.clip(len(order) // MIN_STEPS, 4, self.params.batch_size))
        batches = np.array_split(order, max(1, len(order) // batch_size))
        totals = torch.zeros(2, device=self.device.kind)
        for step, batch in enumerate(progress(title, batches)):
            rows = np.tile(batch, views)
            pixels = augment(self.device.pixels(images[rows]), self.augmentation, size)
            with self.device.autocast():
                features = encoder(pixels.contiguous(memory_format=torch.channels_last))
                outputs = head(features)
            loss, right = objective(rows, features, outputs.float())
            loss.backward()
            for optimizer in self.optimizers:
                optimizer.param_groups[0]["lr"] = self.params.rate * rate_share(step / len(batches))
                optimizer.step()
                optimizer.zero_grad()
            totals += torch.stack([loss.detach(), right]) * len(batch)
        mean_loss, accuracy = (totals / len(order)).tolist()
        if not np.isfinite(mean_loss):
            raise Diverged(f"{title}: the training diverged. Lower optimizer.rate.")
        return mean_loss, accuracy

    def state(self) -> dict[str, torch.Tensor]:
        """Weights and optimiser state under flat names."""
        tensors = {f"network/{name}": value for name, value in self.network.state_dict().items()}
        for place, optimizer in enumerate(self.optimizers):
            for weight, slots in optimizer.state_dict()["state"].items():
                tensors |= {f"{place}/{weight}/{slot}": value for slot, value in slots.items()}
        return tensors

    def restore(self, tensors: dict[str, torch.Tensor]) -> None:
        self.network.load_state_dict(section(tensors, "network"))
        for place, optimizer in enumerate(self.optimizers):
            own = section(tensors, str(place))
            slots = {}
            for number, weight in enumerate(optimizer.param_groups[0]["params"]):
                # Back in the weight's own memory order, on which the rounding of sums depends.
                slots[number] = {
                    slot: torch.empty_like(weight).copy_(value) if value.ndim else value
                    for slot, value in section(own, str(number)).items()
                }
            optimizer.load_state_dict(optimizer.state_dict() | {"state": slots})


def section(tensors: dict[str, torch.Tensor], name: str) -> dict[str, torch.Tensor]:
    prefix = f"{name}/"
    return {k.removeprefix(prefix): v for k, v in tensors.items() if k.startswith(prefix)}
