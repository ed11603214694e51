"""A plain ViT of timm's as matrices that round well to bytes, with the same outputs.

A few of a ViT's channels are far larger than the rest, and would take all of a byte's range.
Turning the tokens by a fixed random rotation spreads them out (Ashkboos et al., 2024, QuaRot).
It folds into the weights, as do the norms' weights, the layer scales and the pixels' scaling.
"""

import math
from collections.abc import Iterator
from typing import Any

import numpy as np
import timm
import torch
from timm.layers import Attention, Mlp, PatchEmbed
from timm.models.vision_transformer import Block, VisionTransformer
from torch import nn

from pixgrove.kernels.integers import round_columns
from pixgrove.kernels.tile import FAST_BYTES

Layer = tuple[torch.Tensor, torch.Tensor]  # weights (inputs, outputs) and bias


def is_plain_vit(model: nn.Module) -> bool:
    if type(model) is not VisionTransformer or model.global_pool != "token":
        return False
    known = {"patch_embed": PatchEmbed, "norm_pre": nn.Identity, "fc_norm": nn.Identity}
    known |= {"patch_embed.norm": nn.Identity}
    parts = {"attn": Attention, "mlp": Mlp, "mlp.act": nn.GELU, "mlp.norm": nn.Identity}
    parts |= dict.fromkeys(("attn.q_norm", "attn.k_norm", "attn.norm"), nn.Identity)
    for number in range(len(model.blocks)):
        known |= {f"blocks.{number}": Block}
        known |= {f"blocks.{number}.{name}": kind for name, kind in parts.items()}
    modules = dict(model.named_modules())
    return (
        all(type(modules.get(name, nn.Identity())) is kind for name, kind in known.items())
        and all(m.approximate == "none" for m in modules.values() if type(m) is nn.GELU)
        and isinstance(model.norm, nn.LayerNorm)
        and not model.dynamic_img_size
    )


def converted(model: Any, fast: bool) -> dict[str, np.ndarray]:
    """On one thread, as sums that are split another way would round some weights differently."""
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        return _arrays(model, fast)
    finally:
        torch.set_num_threads(threads)


@torch.no_grad()
def _arrays(model: Any, fast: bool) -> dict[str, np.ndarray]:
    generator, width = torch.Generator().manual_seed(0), model.embed_dim
    first = model.blocks[0]
    heads, hidden = first.attn.num_heads, first.mlp.fc1.out_features
    turn, head_turn = (
        torch.linalg.qr(torch.randn(size, size, generator=generator))[0]
        for size in (width, width // heads)
    )
    inward = turn - turn.mean(dim=0)  # takes off each token's mean, as every norm would

    config, projection = timm.data.resolve_model_data_config(model), model.patch_embed.proj
    mean, spread = torch.tensor(config["mean"]), torch.tensor(config["std"])
    per_pixel = projection.weight.permute(2, 3, 1, 0) / spread[:, None]
    bias = _bias(projection) - (per_pixel * mean[:, None]).sum(dim=(0, 1, 2))
    layers = {"patches": (per_pixel.flatten(0, 2) @ inward / 255, bias @ inward)}
    for number, block in enumerate(model.blocks):
        found = _block_layers(block, turn, inward, torch.block_diag(*[head_turn] * heads))
        layers |= {f"{number}.{name}": layer for name, layer in found}

    depth, side = len(model.blocks), model.patch_embed.img_size[0]
    arrays = {
        "shape": np.array([side, projection.stride[0], depth, heads, hidden]),
        "epsilon": np.array(model.norm.eps),
        "start": (
            model._pos_embed(torch.zeros(1, model.patch_embed.num_patches, width))[0] @ inward
        ).numpy(),
        "end_weights": (turn.T * model.norm.weight).contiguous().numpy(),
        "end_bias": _bias(model.norm).numpy(),
    }
    # Most of the rounding error arises in these, and the last block is mostly for one token.
    wide = {"patches", *(f"{depth - 1}.{name}" for name in ("out", "up", "down"))}
    if not fast:
        wide |= {"0.qkv", *(f"{n}.down" for n in (0, *range(2 * depth // 3, depth)))}
    for name, (weights, bias) in layers.items():
        narrow = FAST_BYTES and name not in wide
        columns = round_columns(weights.contiguous().numpy(), bias.numpy(), narrow)
        arrays |= {f"{name}.{part}": np.asarray(value) for part, value in columns._asdict().items()}
    return arrays


def _bias(layer: Any) -> torch.Tensor:
    return torch.zeros(len(layer.weight)) if layer.bias is None else layer.bias.detach()


def _block_layers(
    block: Any, turn: torch.Tensor, inward: torch.Tensor, values_turn: torch.Tensor
) -> Iterator[tuple[str, Layer]]:
    def reading(norm: Any, layer: nn.Linear) -> Layer:
        weights = turn.T @ (layer.weight * norm.weight).T
        return weights, _bias(layer) + layer.weight @ _bias(norm)

    def writing(layer: nn.Linear, scale: nn.Module) -> Layer:
        return scale(layer.weight.T.clone()) @ inward, scale(_bias(layer).clone()) @ inward

    both = torch.vstack(reading(block.norm1, block.attn.qkv))
    queries, keys, values = both.chunk(3, dim=1)
    both = torch.hstack([queries * block.attn.scale / math.log(2), keys, values @ values_turn])
    yield "qkv", (both[:-1], both[-1])
    weights, bias = writing(block.attn.proj, block.ls1)
    yield "out", (values_turn.T @ weights, bias)
    yield "up", reading(block.norm2, block.mlp.fc1)
    yield "down", writing(block.mlp.fc2, block.ls2)
