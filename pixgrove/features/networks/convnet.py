"""The convolutional encoder that `cnn` and `deepcluster` train."""

from itertools import zip_longest

import torch
from torch import nn

from pixgrove.features.networks.params import NetworkParams


class ConvNet(nn.Module):
    """Maps (n, channels, size, size) pixels in 0..1 to (n, width) embeddings."""

    def __init__(self, params: NetworkParams, channels: int, size: int) -> None:
        super().__init__()
        self.channels, self.size, self.standardise = channels, size, params.standardise
        bias = not params.batch_norm
        pool_after = {"early_pool": 0, "late_pool": params.convolutions - 1}.get(params.downsample)
        layers: list[nn.Module] = []
        for width, dropout in zip_longest(params.channels, params.block_dropout):
            for place in range(params.convolutions):
                stride = 2 if pool_after is None and place == 0 else 1
                layers.append(nn.Conv2d(channels, width, 3, stride, padding=1, bias=bias))
                if place == pool_after:
                    layers.append(nn.MaxPool2d(2, ceil_mode=True))
                if params.batch_norm:
                    layers.append(nn.BatchNorm2d(width))
                layers.append(nn.ReLU(inplace=True))
                channels = width
            size = -(-size // 2)
            layers.append(nn.Dropout(dropout or 0))

        if params.pool_to:
            layers.append(nn.AdaptiveAvgPool2d(params.pool_to))
        layers.append(nn.Flatten())
        self.width = channels * (params.pool_to or size) ** 2
        dropout = 0
        for width, next_dropout in zip_longest(params.dense, params.dense_dropout):
            layers += [nn.Dropout(dropout), nn.Linear(self.width, width, bias=bias)]
            if params.batch_norm:
                layers.append(nn.BatchNorm1d(width))
            layers.append(nn.ReLU(inplace=True))
            self.width, dropout = width, next_dropout or 0
        self.layers = nn.Sequential(*layers, nn.Dropout(dropout))

    def forward(self, pixels: torch.Tensor) -> torch.Tensor:
        if self.standardise:
            spread, mean = torch.std_mean(pixels, dim=(1, 2, 3), correction=0, keepdim=True)
            return self.layers((pixels - mean) / (spread + 1e-5))
        return self.layers((pixels - 0.45) * 4)  # photos then have about zero mean and unit spread
