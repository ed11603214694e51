"""A pretrained backbone, in the fastest precision that keeps its embeddings."""

import shutil

from safetensors.numpy import load as read_arrays
from safetensors.numpy import save as write_arrays

from pixgrove.cache import file_digest
from pixgrove.errors import UserError
from pixgrove.features.encoder import Encoder, Setting
from pixgrove.features.pretrained.params import PretrainedParams
from pixgrove.features.pretrained.vit import IntegerVit
from pixgrove.features.pretrained.weights import weights_file
from pixgrove.kernels.tile import FAST_BYTES, FAST_INTEGERS, LANES


def load(params: PretrainedParams, setting: Setting) -> Encoder:
    """A converted ViT is kept in the cache, which spares the seconds that torch and timm take to
    load. Where a GPU's driver is installed, torch is asked about it all the same."""
    key = repr((params, setting.model.facts, setting.side, LANES, FAST_BYTES, FAST_INTEGERS))
    content = setting.cache.get(key) if setting.cache else None
    if not content or shutil.which("nvidia-smi") or shutil.which("rocm-smi"):
        from pixgrove.features.device import best_device
        from pixgrove.features.pretrained.backbones import create, torch_encoder
        from pixgrove.features.pretrained.vit_conversion import converted, is_plain_vit

        device, weights = best_device(), weights_file(params, setting.base)
        if file_digest(weights) != setting.model.facts.get("weights"):
            raise UserError(f"{weights} has changed since the last run. Run `pixgrove run`.")
        model, size = create(params, weights, setting.side)
        if not (device.kind == "cpu" and FAST_INTEGERS and is_plain_vit(model)):
            return torch_encoder(model, size, device)
        content = write_arrays(converted(model, params.fast))
        if setting.cache:
            setting.cache.put({key: content})
    vit = IntegerVit(read_arrays(content), merging=params.fast)
    precision = "int8" if FAST_BYTES else "int16"
    return Encoder(vit.size, 3, 1, vit.encode, f"{vit.size} px, cpu, {precision}")
