"""Find the backbone's weights. The network is used only when they are not on this machine."""

import difflib
import os
from pathlib import Path

from pixgrove.errors import UserError
from pixgrove.features.pretrained.params import PretrainedParams

WAYS_OUT = (
    "Set pretrained.weights in params.yaml to a local file of its weights, "
    "or drop `pretrained` from features."
)


def weights_file(params: PretrainedParams, base: Path) -> Path:
    """Also checks the model's name. This loads timm, which takes seconds."""
    os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
    import timm
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    known = [*timm.list_models(), *timm.list_pretrained()]
    if params.model not in known:
        near = difflib.get_close_matches(params.model, known, n=1, cutoff=0)[0]
        raise UserError(f"pretrained.model: timm has no {params.model!r}. Did you mean {near}?")
    if params.weights:
        file = base / Path(params.weights).expanduser()
        if not file.is_file():
            raise UserError(f"pretrained.weights: there is no file {file}.")
        return file

    config = timm.get_pretrained_cfg(params.model)
    if not (config and config.hf_hub_id):
        raise UserError(f"No weights are published for {params.model}. {WAYS_OUT}")
    place = config.hf_hub_id, config.hf_hub_filename or "model.safetensors"
    if isinstance(cached := try_to_load_from_cache(*place), str):
        return Path(cached)
    try:
        return Path(hf_hub_download(*place))
    except (OSError, RuntimeError) as error:
        raise UserError(
            f"Cannot download {'/'.join(place)} from huggingface.co ({type(error).__name__}).\n"
            + WAYS_OUT
        ) from None
