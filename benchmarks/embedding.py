"""The default backbone beside plain timm in float32, on the same photos, in one run.

Usage: python -m benchmarks.embedding FOLDER_OF_JPEGS
"""

import sys
import time
from pathlib import Path

import numpy as np
import timm
import torch

from pixgrove.features.device import best_device
from pixgrove.features.encoder import embed
from pixgrove.features.pretrained.encoder import backbone
from pixgrove.features.pretrained.weights import weights_file
from pixgrove.images.decode import prepare
from pixgrove.images.store import squared
from pixgrove.project.all_params import load_all_params
from pixgrove.structure.neighbours import unit

IMAGES, PLAIN_BATCHES = 192, (8, 32)


def main(folder: Path) -> None:
    files = sorted(folder.rglob("*.jpg"))
    files = files[:: max(1, len(files) // IMAGES)][:IMAGES]
    images = np.stack([squared(prepare(file).content, 224, 3) for file in files])
    params = load_all_params().pretrained

    model = timm.create_model(params.model, pretrained=True, num_classes=0, img_size=224).eval()
    config = timm.data.resolve_model_data_config(model)
    scaled = (images / 255 - config["mean"]) / config["std"]
    pixels = torch.from_numpy(scaled).float().permute(0, 3, 1, 2).contiguous()
    plain = 0.0
    for batch in PLAIN_BATCHES:
        with torch.inference_mode():
            model(pixels[:batch])
            start = time.perf_counter()
            expected = torch.cat([model(part) for part in pixels.split(batch)]).numpy()
        rate = len(images) / (time.perf_counter() - start)
        plain = max(plain, rate)
        print(f"timm, float32, batches of {batch}: {rate:.1f} images/s")

    encoder = backbone(params, weights_file(params, Path()), 224, best_device())
    encoder.encode(images[: encoder.batch])
    start = time.perf_counter()
    found, _ = embed(encoder, lambda rows, *_: images[rows], list(map(str, files)))
    ours = len(images) / (time.perf_counter() - start)
    cosines = (unit(found) * unit(expected)).sum(axis=1)
    print(f"pixgrove, {encoder.cached_as}: {ours:.1f} images/s, {ours / plain:.2f} times the best")
    print(f"cosine to timm: mean {cosines.mean():.6f}, least {cosines.min():.6f}")


if __name__ == "__main__":
    main(Path(sys.argv[1]))
