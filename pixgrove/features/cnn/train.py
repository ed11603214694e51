"""Train the CNN on the labels, and keep the weights of its best epoch on validation."""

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
from pixgrove.features.networks.training import Trainer, one_cycle, section, seed_epoch
from pixgrove.labels import Labels
from pixgrove.models import Model


@dataclass(frozen=True)
class TrainedCnn:
    model: Model
    history: pd.DataFrame
    scores: dict[str, float]


def train_cnn(
    images: np.ndarray, labels: Labels, params: CnnParams, seed: int, cache: Cache | None = None
) -> TrainedCnn:
    """`images` is uint8 (n, size, size, channels). With `cache`, a broken run resumes."""
    device, codes, size = best_device(), labels.codes, images.shape[1]
    train, val, test = (labels.rows(split) for split in ("train", "val", "test"))
    torch.manual_seed(seed)
    encoder = ConvNet(params.network, images.shape[3], size)
    head = nn.Linear(encoder.width, len(labels.classes))
    trainer = Trainer(encoder, head, params.optimizer, params.augment, device)

    def evaluate(rows: np.ndarray, mirror: bool = False) -> tuple[float, float]:
        logits = torch.from_numpy(outputs(trainer.network, images[rows], device, mirror))
        loss = functional.cross_entropy(logits, torch.from_numpy(codes[rows]))
        return float(loss), float(np.mean(logits.argmax(1).numpy() == codes[rows]))

    saved, history = load_checkpoint(cache)
    best = section(saved, "best")
    if saved:
        trainer.restore(saved)
    losses = [row["val_loss"] for row in history]

    def rate_share(epoch: int, done: float) -> float:
        if params.schedule == "plateau":
            return plateau_share(params.plateau, losses)
        return one_cycle((epoch + done) / params.epochs)

    print(f"Training on {len(train):,} images of {size} px ({device}).")
    while not should_stop(params, losses):
        epoch = len(history)
        title = f"Epoch {epoch + 1}/{params.epochs}"
        order = seed_epoch(seed, epoch).permutation(train)
        share, side = partial(rate_share, epoch), epoch_size(params, size, epoch)
        loss, accuracy = trainer.run_epoch(
            title, images, codes, order, share, side, params.label_smoothing
        )
        val_loss, val_accuracy = evaluate(val)
        print(f"{title}: loss {loss:.3f}, validation accuracy {val_accuracy:.1%}", flush=True)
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
    scores = {
        "test_accuracy": evaluate(test, params.augment.flip)[1],
        "val_accuracy": evaluate(val, params.augment.flip)[1],
        **baselines(codes[train], codes[test]),
        "best_epoch": int(np.argmin(losses)) + 1,
        "epochs": len(history),
    }
    return TrainedCnn(as_model(encoder, supervised=True), pd.DataFrame(history), scores)
