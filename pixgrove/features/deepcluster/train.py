"""DeepCluster (Caron et al., 2018): cluster the features, learn the clusters, and repeat."""

from functools import partial
from typing import NamedTuple

import numpy as np
import pandas as pd
import torch

from pixgrove.cache import Cache
from pixgrove.features.deepcluster.loops import FullLoop, PlainLoop
from pixgrove.features.deepcluster.online import OnlineLoop
from pixgrove.features.deepcluster.params import DeepclusterParams
from pixgrove.features.device import best_device
from pixgrove.features.networks.applying import outputs
from pixgrove.features.networks.checkpoints import load_checkpoint, save_checkpoint
from pixgrove.features.networks.convnet import ConvNet
from pixgrove.features.networks.training import (
    NORM_IMAGES,
    Trainer,
    measure_norms,
    one_cycle,
    seed_epoch,
)
from pixgrove.labels import capped
from pixgrove.structure.agreement import nmi

MIN_CLUSTER_IMAGES = 10  # on average: a small collection gets fewer clusters


class Trained(NamedTuple):
    encoder: ConvNet
    head: FullLoop | PlainLoop | OnlineLoop
    history: pd.DataFrame  # a row per epoch


def untrained(images: np.ndarray, params: DeepclusterParams, seed: int) -> ConvNet:
    """A random encoder whose batch norms have measured the images."""
    device = best_device()
    torch.manual_seed(seed)
    encoder = ConvNet(params.network, images.shape[3], images.shape[1])
    encoder.to(device.kind, memory_format=torch.channels_last)  # type: ignore[call-overload]
    measure_norms(encoder, images[capped(np.arange(len(images)), NORM_IMAGES, seed)], device)
    return encoder


def train_deepcluster(
    images: np.ndarray, params: DeepclusterParams, seed: int, cache: Cache | None = None
) -> Trained:
    """`images` is uint8 (n, size, size, channels)."""
    device, count = best_device(), len(images)
    most = max(2, min(count, params.epoch_max_images) // MIN_CLUSTER_IMAGES)
    plain = params.loop == "plain"
    last = params.final_clusters if params.loop == "full" else params.clusters
    sizes = np.geomspace(params.clusters, last, params.epochs).round().clip(max=most).astype(int)
    encoder = untrained(images, params, seed)
    head: FullLoop | PlainLoop | OnlineLoop
    match params.loop:
        case "full":
            head = FullLoop(params, device)
        case "plain":
            head = PlainLoop(encoder.width, sizes[0], device)
        case "online":
            head = OnlineLoop(encoder.width, sizes[0], params.temperature)
    trainer = Trainer(encoder, head, params.optimizer, params.augment, device)
    saved, history = load_checkpoint(cache)
    if saved:
        trainer.restore(saved)
    previous = saved["clusters"].numpy() if saved else np.full(count, -1)

    def rate_share(epoch: int, done: float) -> float:
        return 1 if plain else one_cycle((epoch + done) / params.epochs)

    print(f"Training on {count:,} images of {images.shape[1]} px ({device}).")
    for epoch in range(len(history), params.epochs):
        title, generator = f"Epoch {epoch + 1}/{params.epochs}", seed_epoch(seed, epoch)
        rows = capped(np.arange(count), params.epoch_max_images, int(generator.integers(2**32)))
        drawn = images[rows]
        lesson = head.renew(outputs(encoder, drawn, device), int(sizes[epoch]), generator)
        share, size = partial(rate_share, epoch), images.shape[1]
        loss, _ = trainer.run_epoch(
            title, drawn, lesson.objective, lesson.order, share, size, lesson.views
        )

        clusters, filled = lesson.clusters, len(np.unique(lesson.clusters))
        both = previous[rows] >= 0  # the images that the last epoch drew too
        stability = nmi(previous[rows][both], clusters[both]) if both.any() else None
        print(f"{title}: loss {loss:.3f}, {filled} clusters", flush=True)
        history.append(
            {"epoch": epoch + 1, "loss": loss, "clusters": filled}
            | {"empty_clusters": int(sizes[epoch]) - filled, "nmi_with_previous": stability}
        )
        previous = np.full(count, -1)
        previous[rows] = clusters
        save_checkpoint(cache, trainer.state() | {"clusters": torch.from_numpy(previous)}, history)
    return Trained(encoder, head, pd.DataFrame(history))
