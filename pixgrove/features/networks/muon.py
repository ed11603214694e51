"""Muon (Jordan et al., 2024): momentum, with each weight matrix's update made orthogonal.

torch's own takes no convolution kernels, and iterates in bfloat16, which is many times slower
on a CPU that lacks it.
"""

from collections.abc import Iterable
from typing import Any

import torch

MOMENTUM = 0.9
# Jordan's quintic Newton-Schulz step, which pushes every singular value toward 1.
LINEAR, CUBIC, QUINTIC, STEPS = 3.4445, -4.7750, 2.0315, 4


def orthogonalise(matrix: torch.Tensor) -> torch.Tensor:
    """The steps work on the small Gram matrix, and their product is applied once."""
    tall = matrix.shape[0] > matrix.shape[1]
    wide = (matrix.T if tall else matrix) / (matrix.norm() + 1e-12)
    gram = wide @ wide.T
    product = step = _step(gram)
    for _ in range(STEPS - 1):
        gram = step @ gram @ step
        step = _step(gram)
        product = step @ product
    return (product @ wide).T if tall else product @ wide


def _step(gram: torch.Tensor) -> torch.Tensor:
    polynomial = torch.addmm(gram, gram, gram, beta=CUBIC, alpha=QUINTIC)
    polynomial.diagonal().add_(LINEAR)
    return polynomial


class Muon(torch.optim.Optimizer):
    def __init__(self, weights: Iterable[torch.Tensor], rate: float, weight_decay: float) -> None:
        super().__init__(weights, {"lr": rate, "weight_decay": weight_decay})

    @torch.no_grad()
    def step(self, closure: Any = None) -> None:  # type: ignore[override]
        for group in self.param_groups:
            for weight in group["params"]:
                state = self.state[weight]
                if not state:
                    state["velocity"] = torch.zeros_like(weight)
                velocity = state["velocity"].lerp_(weight.grad, 1 - MOMENTUM)
                direction = weight.grad.lerp(velocity, MOMENTUM).flatten(1)
                # Scaled to the size of an Adam step, so that both share a rate (Liu et al., 2025).
                step = group["lr"] * 0.2 * max(direction.shape) ** 0.5
                weight.mul_(1 - group["lr"] * group["weight_decay"])
                weight.sub_(orthogonalise(direction).reshape(weight.shape), alpha=step)
