"""Any timm model without its classifier, run by torch."""

import logging
import pickle
import re
from pathlib import Path

import timm
import torch
from safetensors import SafetensorError
from timm.models.vision_transformer import Block, VisionTransformer
from torch import nn
from torchvision.transforms.functional import normalize

from pixgrove.errors import UserError
from pixgrove.features.device import Device
from pixgrove.features.encoder import Encoder
from pixgrove.features.inference import streamed
from pixgrove.features.pretrained.params import PretrainedParams

# A ViT's cost grows with its input's area, and enlarging a small image adds no detail.
VIT_SIZES = (112, 168, 224)


class ClassTokenBlock(nn.Module):
    """A ViT's last block, computed only for the one token that is read afterwards."""

    def __init__(self, block: Block) -> None:
        super().__init__()
        self.block = block

    def forward(self, tokens: torch.Tensor) -> torch.Tensor:
        block = self.block
        first = tokens[:, :1] + block.ls1(block.attn(block.norm1(tokens))[:, :1])
        return first + block.ls2(block.mlp(block.norm2(first)))


def torch_encoder(model: nn.Module, size: int, device: Device) -> Encoder:
    config = timm.data.resolve_model_data_config(model)
    plain_vit = isinstance(model, VisionTransformer) and type(model.blocks[-1]) is Block
    if plain_vit and model.global_pool == "token":
        model.blocks[-1] = ClassTokenBlock(model.blocks[-1])  # type: ignore[index,operator,arg-type,assignment]
    model.to(device.kind, device.dtype)

    def forward(pixels: torch.Tensor) -> torch.Tensor:
        return model(normalize(pixels, config["mean"], config["std"]).to(device.dtype))

    batch = max(1, round(2 * (224 / size) ** 2)) if device.kind == "cpu" else 64
    return Encoder(size, 3, batch, streamed(forward, device), f"{size} px, {device}")


def create(params: PretrainedParams, weights: Path, side: int) -> tuple[nn.Module, int]:
    """The model, and the size at which it sees images of this side."""
    name = params.model.partition(".")[0]
    config = timm.get_pretrained_cfg(params.model)
    patch = re.search(r"_patch(\d+)", name)
    if params.size != "auto":
        size = params.size
    elif patch and timm.models.is_model_in_modules(name, ["vision_transformer"]):
        size = next((size for size in VIT_SIZES if size >= side), VIT_SIZES[-1])
        size = -(-size // int(patch[1])) * int(patch[1])
    else:
        size = config.input_size[-1] if config else 224
    logger = logging.getLogger("timm.models._builder")
    level = logger.level
    logger.setLevel(logging.INFO)
    logger.addFilter(_refuse_missing_weights)
    try:
        model = timm.create_model(
            params.model,
            pretrained=True,
            pretrained_cfg_overlay={"file": str(weights), "custom_load": weights.suffix == ".npz"},
            num_classes=0,
            img_size=size if config and config.fixed_input_size else None,
        )
    except (RuntimeError, KeyError, EOFError, SafetensorError, pickle.UnpicklingError) as error:
        detail = " ".join(str(error).split())[:200]
        raise UserError(f"{weights} does not hold weights of {params.model}: {detail}") from None
    finally:
        logger.removeFilter(_refuse_missing_weights)
        logger.setLevel(level)
    return model.eval(), size


def _refuse_missing_weights(record: logging.LogRecord) -> bool:
    """Without a classifier timm loads loosely: layers that the file lacks stay random, and only
    its log says so."""
    if record.getMessage().startswith("Missing keys"):
        raise KeyError(record.getMessage())
    return False
