"""Training to 92.5% on Fashion-MNIST: the preset `sprint` beside the usual recipe."""

from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks.inputs import fashion
from benchmarks.race import Track, race, race_table
from pixgrove.features.cnn.params import CnnParams
from pixgrove.features.cnn.train import train_cnn
from pixgrove.project import paths
from pixgrove.project.params_editing import apply_preset, read_document

TARGET, MOST_EPOCHS = 0.925, 8


def plain_network() -> nn.Module:
    layers: list[nn.Module] = []
    for inputs, width in (1, 32), (32, 64), (64, 128):
        for before in inputs, width:
            layers += [nn.Conv2d(before, width, 3, padding=1), nn.BatchNorm2d(width), nn.ReLU()]
        layers.append(nn.MaxPool2d(2))
    layers += [nn.AdaptiveAvgPool2d(1), nn.Flatten(), nn.Linear(128, 256), nn.ReLU()]
    return nn.Sequential(*layers, nn.Dropout(0.5), nn.Linear(256, 10))


def plain(track: Track) -> str:
    """Float32, Adam at 5e-4 and batches of 32, until validation reaches the target."""
    images, labels = fashion(track.data)
    pixels, codes = torch.from_numpy(images)[:, None] / 255, torch.from_numpy(labels.codes)
    torch.manual_seed(0)
    network, train, epochs = plain_network(), torch.from_numpy(labels.rows("train")), 0
    optimizer = torch.optim.Adam(network.parameters(), 5e-4)

    @torch.no_grad()
    def accuracy(split: str) -> float:
        network.eval()
        parts = torch.from_numpy(labels.rows(split)).split(128)
        return float(
            torch.cat([network(pixels[p]).argmax(1) == codes[p] for p in parts]).float().mean()
        )

    with track.timed():
        while not epochs or (epochs < MOST_EPOCHS and accuracy("val") < TARGET):
            network.train()
            for batch in train[torch.randperm(len(train))].split(32):
                optimizer.zero_grad()
                nn.functional.cross_entropy(network(pixels[batch]), codes[batch]).backward()
                optimizer.step()
            epochs += 1
    return f"test accuracy {accuracy('test'):.1%} after {epochs} epochs"


def ours(track: Track) -> str:
    images, labels = fashion(track.data)
    apply_preset(document := read_document(paths.PARAMS), Path("presets"), "sprint")
    params, test = CnnParams.model_validate(document["cnn"]), labels.rows("test")
    torch.optim.Adam([torch.zeros(1)])  # loads torch's optimisers, as the plain way has by now
    with track.timed():
        trained = train_cnn(images[..., None], labels, params, 0)
    right = trained.predict(images[test, ..., None]) == labels.codes[test]
    return f"test accuracy {np.mean(right):.1%} after {params.epochs} epochs"


def run(track: Track) -> str:
    contenders = {"The usual recipe": (plain,), "pixgrove": (ours,)}
    return race_table(race(track, "Fashion-MNIST", contenders))
