import numpy as np
import pytest
import timm
import torch
from PIL import Image
from safetensors.torch import save_file
from skimage import data
from torch.nn import functional

from pixgrove.cache import file_digest
from pixgrove.errors import UserError
from pixgrove.features.device import Device
from pixgrove.features.encoder import Encoder, Setting, embed, load_encoder
from pixgrove.features.pretrained.backbones import create, torch_encoder
from pixgrove.features.pretrained.merging import merged
from pixgrove.features.pretrained.params import PretrainedParams
from pixgrove.features.pretrained.vit_steps import gelu
from pixgrove.features.pretrained.weights import weights_file
from pixgrove.models import Model
from pixgrove.structure.neighbours import unit
from tests.pictures import changed
from tests.projects import REPOSITORY


def photos(size):
    pictures = data.astronaut(), data.coffee(), data.chelsea()
    return np.stack([Image.fromarray(picture).resize((size, size)) for picture in pictures])


def embedded(encoder, images):
    return embed(encoder, lambda rows, *_: images[rows], list(map(str, range(len(images)))))[0]


def backbone(params, base=REPOSITORY, side=300, cache=None):
    model = Model({"weights": file_digest(weights_file(params, base))}, {})
    return load_encoder("pretrained", params, Setting(model, side, base, cache))


def cosines(first, second):
    return (unit(first) * unit(second)).sum(axis=1)


@pytest.fixture(scope="module")
def from_timm(defaults):
    name = defaults.pretrained.model
    plain = timm.create_model(name, pretrained=True, num_classes=0, img_size=224).eval()
    config = timm.data.resolve_model_data_config(plain) | {"input_size": (3, 224, 224)}
    transform = timm.data.create_transform(**config)
    with torch.no_grad():
        return plain(torch.stack([transform(Image.fromarray(p)) for p in photos(224)])).numpy()


def test_the_default_backbone_agrees_with_plain_timm(defaults, from_timm, cache):
    found = embedded(backbone(defaults.pretrained, cache=cache), photos(224))
    assert cosines(found, from_timm).mean() > 0.999
    assert (embedded(backbone(defaults.pretrained, cache=cache), photos(224)) == found).all()


def test_an_embedding_does_not_depend_on_the_number_of_threads(defaults):
    before, found = torch.get_num_threads(), []
    for threads in 1, 2, 3:
        torch.set_num_threads(threads)
        found.append(embedded(backbone(defaults.pretrained), photos(224)).tobytes())
    torch.set_num_threads(before)
    assert len(set(found)) == 1


def test_the_path_through_torch_agrees_with_plain_timm(defaults, from_timm):
    model, size = create(defaults.pretrained, weights_file(defaults.pretrained, REPOSITORY), 300)
    found = embedded(torch_encoder(model, size, Device("cpu", torch.bfloat16)), photos(224))
    assert cosines(found, from_timm).min() > 0.999


def test_merged_tokens_keep_an_embedding_near(defaults, from_timm):
    found = embedded(backbone(changed(defaults.pretrained, fast=True)), photos(224))
    assert cosines(found, from_timm).min() > 0.98


def test_merging_joins_equal_tokens_first_and_keeps_their_sum():
    tokens = np.random.default_rng(0).normal(size=(21, 16)).astype("f")
    tokens[[4, 12]], sizes = tokens[[7, 2]], np.arange(1, 22, dtype="f")
    assert set(sizes) - set(merged(tokens.copy(), sizes, sizes, 2)[1]) == {5, 8, 3}  # 13 is 5 + 8
    fewer, larger = merged(tokens.copy(), sizes, sizes, 9)
    assert len(fewer) == 12
    assert (fewer[0] == tokens[0]).all()
    np.testing.assert_allclose(larger @ fewer, sizes @ tokens, atol=1e-3)


def test_gelu_equals_torchs():
    values = np.linspace(-100, 100, 20_001, dtype="f")
    expected = functional.gelu(torch.tensor(values))
    gelu(values)
    np.testing.assert_allclose(values, expected, atol=2e-4)


@pytest.mark.parametrize("fast", [False, True])
def test_an_embedding_does_not_depend_on_the_other_images(tiny_weights, fast):
    params = PretrainedParams(model="test_vit", weights=str(tiny_weights), size=64, fast=fast)
    encoder, images = backbone(params), photos(64)
    assert (embedded(encoder, images)[2] == embedded(encoder, images[2:])[0]).all()


@pytest.mark.parametrize(("model", "width"), [("resnet50", 2048), ("vgg19", 4096)])
def test_other_backbones_load_from_a_local_file(tmp_path, model, width):
    save_file(timm.create_model(model).state_dict(), file := tmp_path / "weights.safetensors")
    params = PretrainedParams(model=model, weights=file.name, size="auto", fast=False)
    encoder = backbone(params, tmp_path, 28)
    assert embedded(encoder, photos(encoder.size)[:1]).shape == (1, width)
    file.unlink()


def test_too_many_values_are_refused_after_one_batch():
    calls = []
    encoder = Encoder(1, 1, 1, lambda images: calls.append(1) or np.zeros((1, 10**6), "f"))
    with pytest.raises(UserError, match="over the limit"):
        embedded(encoder, np.zeros((3000, 1, 1, 1), "u1"))
    assert len(calls) < 300


def test_a_misspelt_model_and_wrong_weights_are_named(defaults, tiny_weights):
    with pytest.raises(UserError, match=r"Did you mean resnet50\?"):
        weights_file(changed(defaults.pretrained, model="resnet-50"), REPOSITORY)
    with pytest.raises(UserError, match="does not hold weights of resnet18"):
        backbone(changed(defaults.pretrained, model="resnet18", weights=str(tiny_weights)))
