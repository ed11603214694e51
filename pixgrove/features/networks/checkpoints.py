"""The state of a training run after its last whole epoch, kept in the side cache."""

import json
from typing import Any

import torch
from safetensors.torch import load, save

from pixgrove.cache import Cache

History = list[dict[str, Any]]


def save_checkpoint(
    cache: Cache | None, tensors: dict[str, torch.Tensor], history: History
) -> None:
    if cache:
        content = save({name: tensor.cpu().contiguous() for name, tensor in tensors.items()})
        cache.put({"tensors": content, "history": json.dumps(history).encode()})


def load_checkpoint(cache: Cache | None) -> tuple[dict[str, torch.Tensor], History]:
    saved = cache.get_many(["tensors", "history"]) if cache else {}
    if len(saved) < 2:
        return {}, []
    history = json.loads(saved["history"])
    print(f"Resuming after epoch {len(history)}.")
    return load(saved["tensors"]), history
