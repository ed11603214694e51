"""Training steps in float32 on the CPU, with torch's convolutions and with Winograd's."""

from pathlib import Path

import numpy as np
import torch
from torch import nn

from benchmarks.race import Track, race, race_table
from pixgrove.features.cnn.params import CnnParams
from pixgrove.features.device import Device
from pixgrove.features.networks.convnet import ConvNet
from pixgrove.features.networks.objectives import classifying
from pixgrove.features.networks.training import Trainer
from pixgrove.project import paths
from pixgrove.project.params_editing import apply_preset, read_document

IMAGES, CLASSES, REPEATS = 2560, 10, 3
JOBS = {"The default `cnn`, 80 px": ("quick", 80, 3), "`garments`, 28 px": ("garments", 28, 1)}


def contend(track: Track, winograd: bool, preset: str, size: int, channels: int) -> str:
    apply_preset(document := read_document(paths.PARAMS), Path("presets"), preset)
    params, device = CnnParams.model_validate(document["cnn"]), Device("cpu", torch.float32)
    generator = np.random.default_rng(0)
    images = generator.integers(256, size=(IMAGES, size, size, channels), dtype=np.uint8)
    objective = classifying(generator.integers(CLASSES, size=IMAGES), device)
    encoder = ConvNet(params.network, channels, size)
    head = nn.Linear(encoder.width, CLASSES)
    trainer = Trainer(encoder, head, params.optimizer, params.augment, device)
    for layer in encoder.modules():
        if isinstance(layer, nn.Conv2d) and not winograd:
            layer.__class__ = nn.Conv2d
    for _ in range(REPEATS):
        with track.timed():
            trainer.run_epoch("Training", images, objective, np.arange(IMAGES), lambda _: 1, size)
    return f"{IMAGES / min(track.seconds):,.0f} images/s"


def run(track: Track) -> str:
    races = []
    for job, setting in JOBS.items():
        torchs, ours = ((contend, winograd, *setting) for winograd in (False, True))
        races.append(race(track, job, {"torch's convolutions": torchs, "pixgrove": ours}))
    return race_table(*races)
