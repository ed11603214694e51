"""Winograd's convolution beside torch's own."""

import copy
import sys

import numpy as np
import pytest
import torch
from torch import nn

from pixgrove.features.networks.convnet import ConvNet
from pixgrove.features.networks.convolution import MIN_PIXELS, WinogradConv, use_winograd
from tests.pictures import changed
from tests.projects import REPOSITORY, call


@pytest.fixture(params=[1, 3])
def threads(request):
    before = torch.get_num_threads()
    torch.set_num_threads(request.param)
    yield request.param
    torch.set_num_threads(before)


@pytest.mark.parametrize("seed", range(12))
def test_outputs_and_gradients_equal_torchs(seed, threads):
    generator = np.random.default_rng(seed)
    inputs, outputs = (16 * generator.integers(1, 5, 2)).tolist()
    height, width = generator.integers(1, 20, 2).tolist()
    count = MIN_PIXELS // (height * width) + int(generator.integers(1, 9))
    torch.manual_seed(seed)
    ours = WinogradConv(inputs, outputs, 3, padding=1, bias=seed % 2)
    images = torch.randn(count, inputs, height, width, requires_grad=True)
    changes = torch.randn(count, outputs, height, width)

    def results(forward):
        result = forward(ours, images)
        return result, *torch.autograd.grad(result, [images, *ours.parameters()], changes)

    found, expected = results(WinogradConv.forward), results(nn.Conv2d.forward)
    assert not torch.equal(found[0], expected[0])  # or torch computed both
    for one, other in zip(found, expected, strict=True):
        assert (one - other).abs().max() < 1e-4 * other.abs().max()


@pytest.mark.parametrize("downsample", ["stride", "early_pool", "late_pool"])
@pytest.mark.parametrize("batch_norm", [True, False])
def test_a_network_keeps_its_gradients_whichever_layers_it_suits(defaults, downsample, batch_norm):
    params = changed(
        defaults.cnn.network, channels=[16, 32, 40], downsample=downsample, batch_norm=batch_norm
    )
    torch.manual_seed(0)
    plain, pixels = ConvNet(params, 3, 30), torch.rand(20, 3, 30, 30)
    use_winograd(quick := copy.deepcopy(plain))
    assert any(isinstance(layer, WinogradConv) for layer in quick.modules())
    assert list(quick.state_dict()) == list(plain.state_dict())
    found, expected = (
        torch.autograd.grad(network(pixels).square().sum(), network.layers[0].weight)[0]
        for network in (quick, plain)
    )
    assert (found - expected).norm() < 0.02 * expected.norm()  # rounding tips a few ReLUs


def test_torch_keeps_its_number_of_threads():
    script = """
import torch
from pixgrove.features.networks.convolution import WinogradConv
WinogradConv(16, 16, 3, padding=1)(torch.ones(4, 16, 16, 16))
print(torch.get_num_threads())
"""
    limits = {"OMP_NUM_THREADS": "1", "NUMBA_NUM_THREADS": "2"}
    assert call(sys.executable, "-c", script, cwd=REPOSITORY, **limits).stdout == "1\n"
