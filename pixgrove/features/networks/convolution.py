"""A convolution layer that trains by Winograd's products, for a CPU that works in float32."""

from typing import Any

import numba
import numpy as np
import torch
from torch import nn

from pixgrove.kernels.floats import COLUMNS
from pixgrove.kernels.winograd import OF_FILTERS, TERMS, add_gradient, convolve, room

TO_TERMS = torch.from_numpy(np.kron(OF_FILTERS, OF_FILTERS)).float()  # from a filter's 9 weights
MIN_PIXELS = 1024  # of a batch. With fewer, turning the filters into terms costs more than it saves


def use_winograd(network: nn.Module) -> None:
    """In each of a `ConvNet`'s convolutions that it suits. The weights and their names stay."""
    for layer in network.modules():
        if (
            isinstance(layer, nn.Conv2d)
            and layer.stride == (1, 1)
            and layer.in_channels % COLUMNS == layer.out_channels % COLUMNS == 0
        ):
            layer.__class__ = WinogradConv


class WinogradConv(nn.Conv2d):
    def forward(self, images: torch.Tensor) -> torch.Tensor:
        if images.numel() < MIN_PIXELS * self.in_channels:
            return super().forward(images)
        result = _Convolution.apply(images, self.weight)
        return result if self.bias is None else result + self.bias[:, None, None]


class _Convolution(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, images: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
        context.save_for_backward(images, weight)
        return _convolved(images, weight)

    @staticmethod
    def backward(context: Any, changes: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        images, weight = context.saved_tensors
        rooms = _rooms(weight)
        sums = torch.zeros(len(rooms[0]), TERMS, weight.numel() // 9)
        add_gradient(_pixels(images), _pixels(changes), sums.numpy(), rooms)
        panels = (TO_TERMS.T @ sums.sum(0)).view(3, 3, -1, weight.shape[1], COLUMNS)
        gradient = panels.permute(2, 4, 0, 1, 3).flatten(0, 1).permute(0, 3, 1, 2)
        return _convolved(changes, weight.flip(2, 3).transpose(0, 1)), gradient


def _convolved(images: torch.Tensor, weight: torch.Tensor) -> torch.Tensor:
    panels = weight.detach().unflatten(0, (-1, COLUMNS)).permute(3, 4, 0, 2, 1)
    out = torch.empty(len(images), *images.shape[2:], len(weight))
    filters = TO_TERMS @ panels.reshape(9, -1)
    convolve(_pixels(images), filters.numpy(), out.numpy(), _rooms(weight))
    return out.permute(0, 3, 1, 2)


def _pixels(images: torch.Tensor) -> np.ndarray:
    return images.detach().permute(0, 2, 3, 1).contiguous().numpy()


def _rooms(weight: torch.Tensor) -> tuple[np.ndarray, np.ndarray]:
    """For as many threads as torch uses. Numba's share torch's OpenMP pool, so neither waits on
    the other, and starting them changes its size."""
    threads = torch.get_num_threads()
    numba.set_num_threads(min(threads, numba.config.NUMBA_NUM_THREADS))  # type: ignore[attr-defined]
    if torch.get_num_threads() != threads:
        torch.set_num_threads(threads)
    return room(threads, weight.shape[1]), room(threads, len(weight))
