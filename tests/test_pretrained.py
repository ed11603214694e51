import numpy as np
import pytest
import timm
import torch
from PIL import Image
from safetensors.torch import save_file
from skimage import data
from torch import nn
from torch.nn import functional

from pixgrove.errors import UserError
from pixgrove.features.device import Device, best_device
from pixgrove.features.encoder import embed
from pixgrove.features.pretrained.encoder import backbone
from pixgrove.features.pretrained.params import PretrainedParams
from pixgrove.features.pretrained.weights import weights_file
from tests.pictures import changed
from tests.projects import REPOSITORY


def photos(size):
    pictures = data.astronaut(), data.coffee(), data.chelsea()
    return np.stack([Image.fromarray(picture).resize((size, size)) for picture in pictures])


def embedded(encoder, images):
    return embed(encoder, lambda rows, *_: images[rows], list(map(str, range(len(images)))))[0]


@pytest.mark.skipif(not torch.cpu.get_capabilities().get("avx2"), reason="an x86 kernel")
@pytest.mark.parametrize("seed", range(12))
def test_int16_layers_equal_torchs_and_cannot_overflow(seed):
    from pixgrove.features.pretrained.int16 import Int16Linear

    torch.manual_seed(seed)
    rows, pairs, panels = np.random.default_rng(seed).integers([4, 1, 1], [300, 900, 9]).tolist()
    layer, inputs = nn.Linear(2 * pairs, 16 * panels, bias=seed % 2), torch.randn(rows, 2 * pairs)
    with torch.no_grad():
        inputs[0], inputs[1], inputs[2, 0] = (
            layer.weight[0] * 1e4,
            0,
            500,
        )  # largest sum, none, outlier
        reach = inputs.norm(dim=1, keepdim=True) * layer.weight.norm(dim=1)
        assert ((Int16Linear(layer)(inputs) - layer(inputs)).abs() <= 1e-3 * reach + 1e-6).all()


@pytest.mark.parametrize("device", [best_device(), Device("cpu", torch.bfloat16)], ids=str)
def test_the_default_backbone_agrees_with_plain_timm(defaults, device):
    params = defaults.pretrained
    found = embedded(backbone(params, weights_file(params, REPOSITORY), 300, device), photos(224))
    plain = timm.create_model(params.model, pretrained=True, num_classes=0, img_size=224).eval()
    config = timm.data.resolve_model_data_config(plain) | {"input_size": (3, 224, 224)}
    transform = timm.data.create_transform(**config)
    with torch.no_grad():
        expected = plain(torch.stack([transform(Image.fromarray(p)) for p in photos(224)]))
    assert functional.cosine_similarity(torch.from_numpy(found), expected).min() > 0.999


def test_an_embedding_does_not_depend_on_the_other_images(tiny_weights):
    params = PretrainedParams(model="test_vit", weights=None, size=64)
    encoder, images = backbone(params, tiny_weights, 64, best_device()), photos(64)
    assert (embedded(encoder, images)[2] == embedded(encoder, images[2:])[0]).all()


@pytest.mark.parametrize(("model", "width"), [("resnet50", 2048), ("vgg19", 4096)])
def test_other_backbones_load_from_a_local_file(tmp_path, model, width):
    save_file(timm.create_model(model).state_dict(), file := tmp_path / "weights.safetensors")
    params = PretrainedParams(model=model, weights=file.name, size="auto")
    encoder = backbone(params, weights_file(params, tmp_path), 28, best_device())
    assert embedded(encoder, photos(encoder.size)[:1]).shape == (1, width)
    file.unlink()


def test_a_misspelt_model_and_wrong_weights_are_named(defaults, tiny_weights):
    with pytest.raises(UserError, match=r"Did you mean resnet50\?"):
        weights_file(changed(defaults.pretrained, model="resnet-50"), REPOSITORY)
    with pytest.raises(UserError, match="does not hold weights of resnet18"):
        backbone(changed(defaults.pretrained, model="resnet18"), tiny_weights, 64, best_device())
