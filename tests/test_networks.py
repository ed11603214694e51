import numpy as np
import pytest
import torch
from skimage.measure import label, regionprops
from torch import nn
from torch.nn import functional

from pixgrove.cache import Cache
from pixgrove.features.cnn.params import PlateauParams
from pixgrove.features.cnn.schedule import plateau_share
from pixgrove.features.cnn.train import score_cnn, train_cnn
from pixgrove.features.deepcluster.clustering import balanced_order, pseudo_labels, whitened
from pixgrove.features.deepcluster.evaluation import evaluate
from pixgrove.features.deepcluster.online import even_shares
from pixgrove.features.deepcluster.train import train_deepcluster
from pixgrove.features.device import Device, best_device
from pixgrove.features.networks.applying import as_model
from pixgrove.features.networks.augment import augment
from pixgrove.features.networks.convnet import ConvNet
from pixgrove.features.networks.muon import orthogonalise
from pixgrove.features.networks.params import AugmentParams
from pixgrove.features.networks.training import Trainer
from tests.pictures import blobs, changed, labels_for, stripes

STILL = AugmentParams(**dict.fromkeys(AugmentParams.model_fields, 0))
CODES = np.arange(180) % 3


@pytest.fixture(scope="module")
def images():
    return np.stack([stripes(code, seed, 24) for seed, code in enumerate(CODES)])


def test_the_studies_networks_have_their_published_layers(defaults):
    def weights(**changes):
        params = changed(defaults.cnn.network, downsample="late_pool", **changes)
        layers = ConvNet(params, 1, 28).modules()
        return [tuple(m.weight.shape[:2]) for m in layers if isinstance(m, nn.Conv2d | nn.Linear)]

    first = [(32, 1), (32, 32), (64, 32), (64, 64)]
    assert weights(channels=[32, 64, 128]) == [*first, (128, 64), (128, 128), (256, 128)]
    fourth = weights(channels=[32, 64], pool_to=None, dense=[512, 1024])
    assert fourth == [*first, (512, 64 * 7 * 7), (1024, 512)]


def test_augmentation_moves_a_dot_as_far_as_asked_and_no_further():
    torch.manual_seed(0)
    dot = torch.zeros(400, 1, 41, 41)
    dot[:, :, 20, 30] = 1  # 10 px right of the centre

    def places(**changes):
        moved = augment(dot, changed(STILL, **changes), 41).flatten(1).argmax(1)
        return (moved % 41 - 20).numpy(), (moved // 41 - 20).numpy()

    assert torch.allclose(augment(dot, STILL, 41), dot, atol=1e-4)
    assert set(places(flip=True)[0]) == {-10, 10}
    assert set(places(shift=0.1)[1]) == set(range(-4, 5))
    assert np.abs(places(rotation=0.5)[1]).max() == round(10 * np.sin(0.5))
    assert set(places(zoom=0.25)[0]) == set(range(8, 14))
    assert np.abs(places(warp=0.1)[1]).max() in (3, 4)
    assert augment(dot, changed(STILL, shift=0.1), 41).unique().tolist() == [0, 1]


def test_erasing_fills_one_box_of_at_most_the_asked_size():
    torch.manual_seed(0)
    erased = augment(torch.full((400, 1, 40, 40), 0.5), changed(STILL, erase=0.5), 40)[:, 0]
    assert erased.unique().tolist() == [0, 0.5, 1]
    box = erased != 0.5
    heights, widths = box.any(2).sum(1), box.any(1).sum(1)
    assert (box.sum((1, 2)) == heights * widths).all()
    assert 18 <= heights.max() <= 20


def test_the_asked_share_of_images_gets_one_thin_stroke():
    torch.manual_seed(0)
    black = torch.zeros(400, 1, 100, 100)
    drawn = augment(black, changed(STILL, stroke=0.25), 100)[:, 0].numpy()
    assert not black.any()
    marked = [label(image) for image in drawn if image.any()]
    assert 75 < len(marked) < 125
    for image in marked:
        (stroke,) = regionprops(image)
        # A bar's length is sqrt(3) / 2 of that of the ellipse with its moments.
        assert 14 < stroke.axis_major_length * 3**0.5 / 2 < 46
        assert 4 < stroke.axis_minor_length * 3**0.5 / 2 < 11


def test_contrast_keeps_the_mean_and_brightness_keeps_the_spread():
    pixels = 0.4 + 0.2 * torch.rand(300, 3, 8, 8, generator=torch.manual_seed(0))
    contrasted = augment(pixels, changed(STILL, contrast=0.2), 8).flatten(1)
    assert torch.allclose(contrasted.mean(1), pixels.flatten(1).mean(1), atol=1e-5)
    assert (contrasted.std(1) / pixels.flatten(1).std(1)).max() == pytest.approx(1.2, abs=0.01)
    lifted = (augment(pixels, changed(STILL, brightness=0.2), 8) - pixels).flatten(1)
    assert lifted.std(1).max() < 1e-5
    assert lifted.min() == pytest.approx(-0.2, abs=0.01)


@pytest.mark.parametrize("shape", [(16, 90), (90, 16)])
def test_muons_update_points_along_the_polar_factor(shape):
    matrix = torch.randn(shape, generator=torch.manual_seed(0))
    left, _, right = torch.linalg.svd(matrix, full_matrices=False)
    assert (
        functional.cosine_similarity(orthogonalise(matrix).ravel(), (left @ right).ravel(), 0)
        > 0.97
    )


def test_the_rate_drops_on_a_plateau_as_torchs_does():
    losses = np.random.default_rng(0).normal(-0.05 * np.arange(40), 0.5).tolist()
    optimizer = torch.optim.SGD([torch.zeros(1, requires_grad=True)], lr=1)
    # torch waits one epoch more than its `patience`.
    reference = torch.optim.lr_scheduler.ReduceLROnPlateau(
        optimizer, factor=0.5, patience=2, threshold=0
    )
    for loss in losses:
        reference.step(loss)
    assert (
        plateau_share(PlateauParams(factor=0.5, patience=3), losses)
        == optimizer.param_groups[0]["lr"]
        < 1
    )


def test_the_cnn_learns_without_seeing_the_test_split(images, defaults):
    labels, params = labels_for(CODES), changed(defaults.cnn, epochs=8)
    trained = train_cnn(images, labels, params, 0)
    assert score_cnn(trained, images, labels)["test_accuracy"] > 0.95
    blanked = images * (labels.splits != "test")[:, None, None, None]
    np.testing.assert_equal(
        train_cnn(blanked, labels, params, 0).model.arrays, trained.model.arrays
    )


@pytest.mark.parametrize(
    ("name", "flags", "dtype"),
    [
        ("AMD EPYC", ["avx512_bf16"], torch.bfloat16),
        ("AMD EPYC", [], torch.float32),
        ("Intel Xeon", ["avx512_bf16", "amx_bf16"], torch.bfloat16),
        ("Intel Xeon", ["avx512_bf16"], torch.float32),
    ],
)
def test_a_cpu_gets_bfloat16_only_where_that_is_faster(monkeypatch, name, flags, dtype):
    monkeypatch.setattr("torch.cuda.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.mps.is_available", lambda: False)
    monkeypatch.setattr("torch.backends.cpu.get_cpu_capability", lambda: "AVX512")
    found = {"cpu_name": name} | dict.fromkeys(flags, True)
    monkeypatch.setattr("torch.cpu.get_capabilities", lambda: found)
    assert best_device() == Device("cpu", dtype)


def test_the_cnn_learns_in_bfloat16(images, defaults, monkeypatch):
    monkeypatch.setattr(
        "pixgrove.features.cnn.train.best_device", lambda: Device("cpu", torch.bfloat16)
    )
    labels, params = (
        labels_for(CODES),
        changed(defaults.cnn, epochs=3, network={"channels": [8, 16]}),
    )
    assert score_cnn(train_cnn(images, labels, params, 0), images, labels)["test_accuracy"] > 0.9


def test_early_stopping_restores_the_best_weights(images, defaults):
    labels = labels_for(np.random.default_rng(0).integers(3, size=180))  # only overfitting is left
    params = changed(
        defaults.cnn, epochs=60, schedule="plateau", patience=3, optimizer={"name": "adam"}
    )
    stopped = train_cnn(images, labels, params, 0)
    scores = score_cnn(stopped, images, labels)
    assert scores["epochs"] == scores["best_epoch"] + 3 < 60
    to_best = train_cnn(images, labels, changed(params, epochs=scores["best_epoch"]), 0)
    np.testing.assert_equal(stopped.model.arrays, to_best.model.arrays)


@pytest.mark.parametrize("method", ["cnn", "full", "online"])
def test_resumed_training_ends_as_unbroken_training(
    images, defaults, tmp_path, monkeypatch, method
):
    params = defaults.cnn if method == "cnn" else changed(defaults.deepcluster, loop=method)
    params = changed(params, epochs=4)

    def train(cache):
        if method == "cnn":
            return train_cnn(images, labels_for(CODES), params, 0, cache).model.arrays
        return as_model(train_deepcluster(images, params, 0, cache)[0], False).arrays

    unbroken, run_epoch, started = train(None), Trainer.run_epoch, []

    def interrupted(trainer, title, *others):
        started.append(title)
        if len(started) == 3:
            raise KeyboardInterrupt
        return run_epoch(trainer, title, *others)

    monkeypatch.setattr(Trainer, "run_epoch", interrupted)
    with pytest.raises(KeyboardInterrupt):
        train(Cache(tmp_path))
    np.testing.assert_equal(train(Cache(tmp_path)), unbroken)
    assert started[3:] == ["Epoch 3/4", "Epoch 4/4"]


def test_whitening_evens_out_the_variance():
    spread = whitened(blobs(1, 2000, 4, 0)[0] * np.array([9, 5, 2, 1], "f"), 3).std(axis=0)
    assert spread == pytest.approx([3**-0.5] * 3, rel=0.03)


def test_no_pseudo_label_is_empty_and_each_is_drawn_equally():
    features = np.repeat(np.eye(3, dtype="f"), [80, 8, 2], axis=0)
    clusters = pseudo_labels(features, 10, 2, 0)
    assert sorted(np.bincount(clusters)) == [2, 8, 80]
    assert (
        np.bincount(clusters[balanced_order(clusters, np.random.default_rng(0))]).tolist()
        == [30] * 3
    )


def test_sinkhorns_scaling_evens_out_clusters_that_one_centre_would_take():
    cosines = torch.rand(600, 4, generator=torch.manual_seed(0)) * 0.2 + torch.eye(4)[0] * 0.3
    shares = even_shares(cosines)
    assert shares.sum(1).numpy() == pytest.approx(1, abs=1e-5)
    assert shares.sum(0).numpy() == pytest.approx(150, rel=0.05)


def test_the_online_loop_settles_on_planted_classes(images, defaults):
    params = changed(defaults.deepcluster, epochs=6, loop="online", clusters=3)
    trained = train_deepcluster(images, params, 0)
    assert evaluate(trained, images, labels_for(CODES), params, 0)["cluster_accuracy"] > 0.9
    assert trained.history["nmi_with_previous"].iloc[-1] > 0.9


def test_deepcluster_finds_planted_classes(images, defaults):
    params = changed(defaults.deepcluster, epochs=10)
    trained = train_deepcluster(images, params, 0)
    assert evaluate(trained, images, labels_for(CODES), params, 0)["cluster_accuracy"] > 0.9
    assert trained.history["nmi_with_previous"][1:].between(0.3, 1).all()
