"""Train the CNN on the labels, and keep the weights of its best epoch on validation."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np
import pandas as pd
import torch
from torch import nn
from torch.nn import functional

from pixgrove.cache import Cache
from pixgrove.classify.scores import baselines
from pixgrove.features.cnn.params import CnnParams
from pixgrove.features.cnn.schedule import epoch_size, plateau_share, should_stop
from pixgrove.features.device import best_device
from pixgrove.features.networks.applying import as_model, outputs
from pixgrove.features.networks.checkpoints import load_checkpoint, save_checkpoint
from pixgrove.features.networks.convnet import ConvNet
from pixgrove.features.networks.objectives import classifying
from pixgrove.features.networks.training import (
    NORM_IMAGES,
    Trainer,
    measure_norms,
    one_cycle,
    section,
    seed_epoch,
)
from pixgrove.labels import Labels
from pixgrove.models import Model


@dataclass(frozen=True)
class TrainedCnn:
    model: Model  # of the encoder
    history: pd.DataFrame
    predict: Callable[[np.ndarray], np.ndarray]  # images to class codes


def train_cnn(
    images: np.ndarray,
    labels: Labels,
    params: CnnParams,
    seed: int,
    cache: Cache | None = None,
    after_epoch: Callable[[int, float], None] | None = None,
) -> TrainedCnn:
    """`images` is (n, size, size, channels), from 0 to 255. With `cache`, a broken run resumes.

    `after_epoch` is told each epoch's number and validation accuracy, in place of printing them.
    """
    device, codes, size = best_device(), labels.codes, images.shape[1]
    train, val = labels.rows("train"), labels.rows("val")
    torch.manual_seed(seed)
    encoder = ConvNet(params.network, images.shape[3], size)
    head = nn.Linear(encoder.width, len(labels.classes))
    trainer = Trainer(encoder, head, params.optimizer, params.augment, device)
    objective = classifying(codes, device, params.label_smoothing)

    saved, history = load_checkpoint(cache)
    best = section(saved, "best")
    if saved:
        trainer.restore(saved)
    losses = [row["val_loss"] for row in history]

    def rate_share(epoch: int, done: float) -> float:
        if params.schedule == "plateau":
            return plateau_share(params.plateau, losses)
        return one_cycle((epoch + done) / params.epochs)

    while not should_stop(params, losses):
        epoch = len(history)
        title = f"Epoch {epoch + 1}/{params.epochs}"
        order = seed_epoch(seed, epoch).permutation(train)
        share, side = partial(rate_share, epoch), epoch_size(params, size, epoch)
        loss, accuracy = trainer.run_epoch(title, images, objective, order, share, side)
        measure_norms(encoder, images[order[:NORM_IMAGES]], device)
        logits = outputs(trainer.network, images, device, rows=val)
        val_loss = float(
            functional.cross_entropy(torch.from_numpy(logits), torch.from_numpy(codes[val]))
        )
        val_accuracy = float(np.mean(logits.argmax(axis=1) == codes[val]))
        if after_epoch:
            after_epoch(epoch + 1, val_accuracy)
        else:
            print(f"{title} ({device}): loss {loss:.3f}, validation {val_accuracy:.1%}", flush=True)
        history.append(
            {"epoch": epoch + 1, "rate": params.optimizer.rate * share(0.5)}
            | {"train_loss": loss, "train_accuracy": accuracy}
            | {"val_loss": val_loss, "val_accuracy": val_accuracy}
        )
        if val_loss < min(losses, default=np.inf):
            best = {name: value.clone() for name, value in trainer.network.state_dict().items()}
        losses.append(val_loss)
        save_checkpoint(cache, trainer.state() | {f"best/{k}": v for k, v in best.items()}, history)

    trainer.network.load_state_dict(best)

    def predict(others: np.ndarray) -> np.ndarray:
        return outputs(trainer.network, others, device, params.augment.flip).argmax(axis=1)

    return TrainedCnn(as_model(encoder, supervised=True), pd.DataFrame(history), predict)


def score_cnn(trained: TrainedCnn, images: np.ndarray, labels: Labels) -> dict[str, float]:
    codes = labels.codes
    train, val, test = (labels.rows(split) for split in ("train", "val", "test"))
    return {
        "test_accuracy": float(np.mean(trained.predict(images[test]) == codes[test])),
        "val_accuracy": float(np.mean(trained.predict(images[val]) == codes[val])),
        **baselines(codes[train], codes[test]),
        "best_epoch": int(trained.history["val_loss"].argmin()) + 1,
        "epochs": len(trained.history),
    }
