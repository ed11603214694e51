"""DeepCluster (Caron et al., 2018): cluster the features, learn the clusters, and repeat.

As in its second version (Caron et al., 2020), each new head is made of the clusters' centroids.
"""

from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.nn import functional

from pixgrove.cache import Cache
from pixgrove.features.deepcluster.clustering import balanced_order, pseudo_labels
from pixgrove.features.deepcluster.params import DeepclusterParams
from pixgrove.features.device import best_device
from pixgrove.features.networks.applying import outputs
from pixgrove.features.networks.checkpoints import load_checkpoint, save_checkpoint
from pixgrove.features.networks.convnet import ConvNet
from pixgrove.features.networks.training import Trainer, one_cycle, seed_epoch
from pixgrove.labels import capped
from pixgrove.structure.agreement import nmi

MIN_CLUSTER_IMAGES = 10  # on average: a small collection gets fewer clusters


class CentroidHead(nn.Module):
    """Scores a feature by its cosine to each centroid, both taken about the features' mean."""

    def __init__(self, temperature: float) -> None:
        super().__init__()
        self.temperature = temperature

    def renew(self, features: np.ndarray, clusters: np.ndarray, device: str) -> None:
        self.mean = torch.from_numpy(features.mean(axis=0)).to(device)
        centroids = (
            pd.DataFrame(features, copy=False)
            .groupby(clusters)
            .mean()
            .to_numpy(np.float32, copy=True)
        )
        self.centroids = functional.normalize(torch.from_numpy(centroids).to(device) - self.mean)

    def forward(self, features: torch.Tensor) -> torch.Tensor:
        return functional.normalize(features - self.mean) @ self.centroids.T / self.temperature


def untrained(images: np.ndarray, params: DeepclusterParams, seed: int) -> ConvNet:
    """A random encoder whose batch norms have measured the images."""
    device = best_device()
    torch.manual_seed(seed)
    encoder = ConvNet(params.network, images.shape[3], images.shape[1])
    encoder.to(device.kind, memory_format=torch.channels_last)  # type: ignore[call-overload]
    sample = device.pixels(images[capped(np.arange(len(images)), 256, seed)])
    torch.optim.swa_utils.update_bn([sample], encoder)
    return encoder


def train_deepcluster(
    images: np.ndarray, params: DeepclusterParams, seed: int, cache: Cache | None = None
) -> tuple[ConvNet, pd.DataFrame]:
    """The encoder, and a row per epoch. `images` is uint8 (n, size, size, channels)."""
    device, count = best_device(), len(images)
    encoder, head = untrained(images, params, seed), CentroidHead(params.temperature)
    trainer = Trainer(encoder, head, params.optimizer, params.augment, device)
    saved, history = load_checkpoint(cache)
    if saved:
        trainer.restore(saved)
    previous = saved["clusters"].numpy() if saved else np.full(count, -1)
    most = max(2, min(count, params.epoch_max_images) // MIN_CLUSTER_IMAGES)
    sizes = np.geomspace(params.clusters, params.final_clusters, params.epochs).round()

    def rate_share(epoch: int, done: float) -> float:
        return one_cycle((epoch + done) / params.epochs)

    print(f"Training on {count:,} images of {images.shape[1]} px ({device}).")
    for epoch in range(len(history), params.epochs):
        title, generator = f"Epoch {epoch + 1}/{params.epochs}", seed_epoch(seed, epoch)
        rows = capped(np.arange(count), params.epoch_max_images, int(generator.integers(2**32)))
        drawn = images[rows]
        features = outputs(encoder, drawn, device)
        k = min(most, int(sizes[epoch]))
        clusters = pseudo_labels(features, k, params.components, seed + epoch)
        head.renew(features, clusters, device.kind)
        order, share = balanced_order(clusters, generator), partial(rate_share, epoch)
        loss, _ = trainer.run_epoch(title, drawn, clusters, order, share, images.shape[1])

        both = previous[rows] >= 0  # the images that the last epoch drew too
        stability = nmi(previous[rows][both], clusters[both]) if both.any() else None
        print(f"{title}: loss {loss:.3f}, {clusters.max() + 1} clusters", flush=True)
        history.append(
            {"epoch": epoch + 1, "loss": loss, "clusters": int(clusters.max()) + 1}
            | {"empty_clusters": k - int(clusters.max()) - 1, "nmi_with_previous": stability}
        )
        previous = np.full(count, -1)
        previous[rows] = clusters
        save_checkpoint(cache, trainer.state() | {"clusters": torch.from_numpy(previous)}, history)
    return encoder, pd.DataFrame(history)
