"""The default backbone at 224 px, from decoded photos, beside timm and two inference runtimes."""

from collections.abc import Callable
from typing import Any

import numpy as np

from benchmarks.backbone import backbone
from benchmarks.inputs import photos
from benchmarks.race import Track, race, race_table
from pixgrove.features.encoder import embed
from pixgrove.features.pretrained.params import PretrainedParams
from pixgrove.images.decode import prepare
from pixgrove.images.store import squared
from pixgrove.parallel import CORES
from pixgrove.project.params import load_params
from pixgrove.structure.neighbours import unit

IMAGES = 128


def plain_model() -> Any:
    import timm

    name = load_params("pretrained", PretrainedParams).model
    return timm.create_model(name, pretrained=True, num_classes=0, img_size=224).eval()


def scaled(images: np.ndarray) -> np.ndarray:
    mean, spread = np.array([[0.485, 0.456, 0.406], [0.229, 0.224, 0.225]], np.float32) * 255
    return np.ascontiguousarray(((images - mean) / spread).transpose(0, 3, 1, 2))


def measured(track: Track, *ways: Callable[[np.ndarray], np.ndarray]) -> str:
    """The fastest way counts. The first contender's vectors are the reference."""
    files = photos(track.data / "caltech256", IMAGES)
    images = np.stack([squared(prepare(file).content, 224, 3) for file in files])
    for way in ways:
        way(images[:16])
        with track.timed():
            vectors = way(images)
    if not (reference := track.work / "reference.npy").exists():
        np.save(reference, vectors)
    cosine = (unit(vectors) * unit(np.load(reference))).sum(axis=1).mean()
    return f"{IMAGES / min(track.seconds):.0f} images/s, mean cosine {cosine:.4f}"


def in_batches(forward: Callable[[np.ndarray], Any], size: int) -> Callable[..., np.ndarray]:
    return lambda images: np.concatenate(
        [forward(batch) for batch in np.split(scaled(images), len(images) // size)]
    )


def timm_float32(track: Track) -> str:
    import torch

    model = plain_model()
    forward = torch.inference_mode()(lambda batch: model(torch.from_numpy(batch)))
    return measured(track, in_batches(forward, 4), in_batches(forward, 16))


def onnx_runtime(track: Track) -> str:
    import onnxruntime

    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = CORES
    session = onnxruntime.InferenceSession(track.work / "vit.onnx", options)
    return measured(track, in_batches(lambda batch: session.run(None, {"x": batch})[0], 1))


def open_vino(track: Track) -> str:
    import openvino

    def way(hint: str) -> Callable[[np.ndarray], np.ndarray]:
        model = openvino.compile_model(track.work / "vit.onnx", "CPU", {"PERFORMANCE_HINT": hint})
        queue, found = openvino.AsyncInferQueue(model), {}
        queue.set_callback(
            lambda done, row: found.update({row: done.get_output_tensor().data[0].copy()})
        )

        def forward(images: np.ndarray) -> np.ndarray:
            for row, image in enumerate(scaled(images)):
                queue.start_async(image[None], row)
            queue.wait_all()
            return np.stack([found[row] for row in range(len(images))])

        return forward

    return measured(track, way("LATENCY"), way("THROUGHPUT"))


def ours(track: Track, fast: bool) -> str:
    encoder = backbone(fast=fast)

    def way(images: np.ndarray) -> np.ndarray:
        names = list(map(str, range(len(images))))
        return embed(encoder, lambda rows, *_: images[rows], names)[0]

    return measured(track, way, way)


def run(track: Track) -> str:
    import torch

    example = (torch.zeros(1, 3, 224, 224),)
    torch.onnx.export(plain_model(), example, track.work / "vit.onnx", input_names=["x"])
    contenders = {
        "timm, float32": (timm_float32,),
        "ONNX Runtime": (onnx_runtime,),
        "OpenVINO": (open_vino,),
        "pixgrove, `fast`": (ours, True),
        "pixgrove": (ours, False),
    }
    return race_table(race(track, f"{IMAGES} photos", contenders))
