import numpy as np
import pandas as pd
import pytest
import torch
from skimage.feature import hog
from torch import nn

from pixgrove.features.deepcluster.train import train_deepcluster
from pixgrove.features.handcrafted.encoder import parts
from pixgrove.features.networks.convnet import ConvNet
from pixgrove.project.all_params import AllParams, load_all_params
from pixgrove.project.params import checked, parse_params
from pixgrove.project.params_editing import apply_preset, checked_text, read_document
from pixgrove.structure.meanings import class_meanings
from pixgrove.structure.ward import grow_tree
from pixgrove.studies import tuning
from pixgrove.studies.mlp_grid import search
from pixgrove.studies.mlp_stack import Stack, initial_layers, steps
from pixgrove.studies.robustness import headline, robustness
from pixgrove.studies.variants import variant
from tests.pictures import blobs, changed, labels_for, stripes
from tests.projects import REPOSITORY, stages_run

CODES = np.arange(90) % 3


@pytest.fixture(scope="module")
def images():
    return np.stack([stripes(code, seed, 28) for seed, code in enumerate(CODES)])


def preset(name, source="data/sample"):
    document = read_document(REPOSITORY / "params.yaml")
    document["data"]["source"] = source
    apply_preset(document, REPOSITORY / "presets", name)
    return checked(parse_params(checked_text(document)), AllParams)


def test_a_preset_never_overrides_the_users_source():
    assert preset("robustness").data.source == "mnist"
    assert preset("robustness", "mine").data.source == "mine"


@pytest.mark.parametrize("depth", [0, 1, 3])
@pytest.mark.parametrize(
    ("activation", "loss"), [("relu", "cross_entropy"), ("tanh", "sse"), ("sigmoid", "mse")]
)
def test_a_stack_trains_each_network_as_torchs_sgd_does(depth, activation, loss):
    inputs, codes = map(torch.from_numpy, blobs(3, 30, 7, 0))
    stack = Stack(depth, 5, 16, activation, loss, (0.01, 0.1))
    trained = initial_layers(stack, 7, 3, 0)
    list(steps(stack, trained, (inputs, codes), torch.Generator().manual_seed(0)))
    for place, rate in enumerate(stack.rates):
        layers = [
            [t[place].requires_grad_() for t in pair] for pair in initial_layers(stack, 7, 3, 0)
        ]
        optimizer = torch.optim.SGD([tensor for pair in layers for tensor in pair], rate)
        for batch in torch.randperm(90, generator=torch.Generator().manual_seed(0)).split(16):
            values = inputs[batch]
            for number, (weights, bias) in enumerate(layers):
                values = (getattr(torch, activation)(values) if number else values) @ weights + bias
            squares = nn.MSELoss(reduction="sum")(values.softmax(1), torch.eye(3)[codes[batch]])
            entropy = nn.CrossEntropyLoss()(values, codes[batch])
            optimizer.zero_grad()
            {"cross_entropy": entropy, "sse": squares, "mse": squares / len(batch)}[loss].backward()
            optimizer.step()
        for (found, _), (expected, _) in zip(trained, layers, strict=True):
            assert torch.allclose(found[place], expected, atol=1e-5)


def test_the_grid_finds_that_xor_needs_a_hidden_layer(defaults):
    points = np.random.default_rng(0).normal(size=(500, 2)).astype("f")
    params = changed(defaults.mlp_grid, hidden_layers=[0, 1], widths=[2, 30], batch_sizes=[16])
    found = search(points, labels_for((points.prod(axis=1) > 0) * 1), params, epochs=15, seed=0)
    linear, hidden = found.winners.to_dict("records")
    assert linear["test_accuracy"] < 0.8 < 0.9 < hidden["test_accuracy"]
    assert hidden["width"] == 30
    assert len(found.grid) == (4 + 3) + (2 * 4 + 9)


def test_variants_are_what_the_study_describes():
    dot = np.zeros((2000, 28, 28, 1), np.uint8)
    dot[:, 14, 14] = 255
    places = variant(dot, "jittered", 0).reshape(2000, -1).argmax(axis=1)
    assert set(places // 28) == set(places % 28) == set(range(4, 25))
    scaled = variant(dot, "scaled", 0) * 2 / 255
    offset, gain = scaled[:, 0, 0, 0], scaled[:, 14, 14, 0] - scaled[:, 0, 0, 0]
    for values in offset, gain:
        assert np.quantile(values, [0, 0.5, 1]) == pytest.approx([0, 0.5, 1], abs=0.03)


def test_standardising_makes_a_network_blind_to_gain_and_offset(defaults, images):
    network = ConvNet(changed(defaults.cnn.network, standardise=True), 3, 28).eval()
    pixels = torch.from_numpy(images[:4]).permute(0, 3, 1, 2) / 255
    assert torch.allclose(network(pixels), network(0.1 * pixels + 0.5), atol=1e-3)


def test_handcrafted_parts(defaults, images):
    found = parts(images[:2, :, :, 0], defaults.handcrafted)
    np.testing.assert_allclose(
        found["hog"][1], hog(images[1, :, :, 0], 9, (7, 7), (2, 2)), atol=1e-6
    )
    np.testing.assert_allclose((found["lbp"] ** 2).reshape(2, 16, 10).sum(axis=2), 1 / 16, 1e-5)


def test_local_patterns_of_a_plain_background_ignore_its_offset(defaults):
    square = np.pad(np.full((1, 8, 8), 200, "f"), ((0, 0), (10, 10), (10, 10)))
    lifted = parts(square / 2 + np.float32(37.3), defaults.handcrafted)["lbp"]
    assert np.abs(lifted - parts(square, defaults.handcrafted)["lbp"])[0, :10].max() == 0


def test_the_robustness_matrix_is_whole(defaults, images):
    params = changed(
        defaults.robustness, variants=["normal", "scaled"], few_images=12, few_epochs=1
    )
    table = robustness(
        images, labels_for(CODES), params, changed(defaults.cnn, epochs=3), defaults.handcrafted, 0
    )
    assert (
        len(table.drop_duplicates(["model", "training", "trained_on", "tested_on"]))
        == 4 * 2 * 2 * 2
    )
    assert set(table["train_images"]) == {54, 12}
    assert headline(table)["hog"] == {"normal": 1, "scaled": 1}


def test_a_search_resumes_to_the_same_trials_and_never_reads_test(
    defaults, images, tmp_path, cache, monkeypatch
):
    labels = labels_for(CODES)
    params = changed(defaults.tune_cnn, trials=7, epochs=[2, 2])
    whole = tuning.tune(images, labels, params, defaults.cnn, 0, type(cache)(tmp_path / "other"))
    tuning.tune(images, labels, changed(params, trials=6), defaults.cnn, 0, cache)
    run, calls = tuning.train_cnn, []
    monkeypatch.setattr(tuning, "train_cnn", lambda *a, **k: calls.append(1) or run(*a, **k))
    blanked = images * (labels.splits != "test")[:, None, None, None]
    pd.testing.assert_frame_equal(
        tuning.tune(blanked, labels, params, defaults.cnn, 0, cache), whole
    )
    assert len(calls) == 1


def test_the_plain_loop_trains_6400_features_and_resumes(images, cache):
    params = changed(preset("deepcluster").deepcluster, epochs=2)
    encoder, _, history = train_deepcluster(images, params, 0, cache)
    assert encoder.width == 6400
    assert history["loss"].is_monotonic_decreasing
    assert train_deepcluster(images, params, 0, cache).history.equals(history)


def test_names_or_captions_pull_apart_classes_that_only_look_alike(defaults):
    names = ["1.conch-shell", "2.hamburger", "3.sea_snail", "4.cheeseburger"]
    codes = np.arange(40) % 4
    labels = type(labels_for(codes))(names, codes, labels_for(codes).splits)
    looks = np.eye(2, dtype="f")[codes // 2]  # the first two look alike, and the last two

    def partner_of_first(weight, captions):
        meanings = class_meanings(
            labels, pd.Series(captions, dtype="str"), defaults.dendrogram.text_model
        )
        return np.argsort(grow_tree(looks, labels, meanings, weight).distances[0])[1]

    assert partner_of_first(0.05, [None] * 40) == 1
    assert partner_of_first(0.95, [None] * 40) == 2
    assert partner_of_first(0.95, ["a red car", "snow", "a dog", "a red automobile"] * 10) == 3


def test_studies_run_under_dvc_and_the_winner_applies_in_one_command(study):
    settings = ["studies=[mlp_grid, robustness, tune_cnn]", "cnn.size=16", "cnn.epochs=1"]
    settings += ["mlp_grid.widths=[10]", "mlp_grid.batch_sizes=[16]", "mlp_grid.epochs.pixels=2"]
    settings += ["robustness.few_epochs=1", "tune_cnn.trials=2", "tune_cnn.epochs=[2, 3]"]
    study.pixgrove("run", *(f"-S{setting}" for setting in settings))
    assert set(study.metrics("mlp_grid")) == {"pixels", "pretrained"}
    for figure in (
        "mlp_grid/figures/pixels_weights_2",
        "robustness/figures/few",
        "tune_cnn/figures/normal",
    ):
        assert (study.root / f"plots/{figure}.png").stat().st_size > 5000

    winner = "plots/tune_cnn/tables/normal.yaml"
    done = study.pixgrove("run", "study@robustness", "study@mlp_grid", "--preset", winner)
    assert (
        load_all_params(study.root).cnn.epochs == study.metrics("tune_cnn")["normal"]["epochs"] > 1
    )
    assert "study@robustness" in stages_run(done)
    assert "study@mlp_grid" not in stages_run(done)
