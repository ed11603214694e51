"""A pretrained backbone, in the fastest precision that keeps its embeddings."""

from safetensors.numpy import load as read_arrays
from safetensors.numpy import save as write_arrays

from pixgrove.cache import file_digest
from pixgrove.errors import UserError
from pixgrove.features.device import best_device
from pixgrove.features.encoder import Encoder, Setting
from pixgrove.features.pretrained.params import PretrainedParams
from pixgrove.features.pretrained.vit import IntegerVit
from pixgrove.features.pretrained.weights import weights_file
from pixgrove.kernels.tile import FAST_BYTES, FAST_INTEGERS, LANES


def load(params: PretrainedParams, setting: Setting) -> Encoder:
    """A converted ViT is kept in the cache, which spares the seconds that timm takes to load."""
    device, cache = best_device(), setting.cache
    in_integers = device.kind == "cpu" and FAST_INTEGERS
    key = repr((params, setting.model.facts, setting.side, LANES, FAST_BYTES))
    if not (in_integers and cache and (content := cache.get(key))):
        from pixgrove.features.pretrained.backbones import create, torch_encoder
        from pixgrove.features.pretrained.vit_conversion import converted, is_plain_vit

        weights = weights_file(params, setting.base)
        if file_digest(weights) != setting.model.facts.get("weights"):
            raise UserError(f"{weights} has changed since the last run. Run `pixgrove run`.")
        model, size = create(params, weights, setting.side)
        if not (in_integers and is_plain_vit(model)):
            return torch_encoder(model, size, device)
        content = write_arrays(converted(model))
        if cache:
            cache.put({key: content})
    vit = IntegerVit(read_arrays(content))
    precision = "int8" if FAST_BYTES else "int16"
    return Encoder(vit.size, 3, 1, vit.encode, f"{vit.size} px, cpu, {precision}")
