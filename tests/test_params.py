import pytest

from pixgrove.errors import UserError
from pixgrove.project.all_params import load_all_params
from pixgrove.project.params_editing import (
    apply_preset,
    apply_settings,
    checked_text,
    read_document,
)
from tests.projects import REPOSITORY

TEXT = (REPOSITORY / "params.yaml").read_text()


def load(tmp_path, old, new, encoding="utf-8"):
    assert old in TEXT
    (tmp_path / "params.yaml").write_bytes(TEXT.replace(old, new).encode(encoding))
    return load_all_params(tmp_path)


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        (
            "  components: 50",
            "  compnents: 50",
            r"pca\.compnents is not a param. Did you mean components\?$",
        ),
        ("features:", "featurs:", r"Did you mean features\?$"),
        (
            "{kind: knn, neighbours",
            "{kind: knn, neighbors",
            r"knn\.neighbors is not a param. Did you mean neighbours",
        ),
        ("[pretrained, cnn,", "[pretrained, CNN,", r"features\.1 is 'CNN'.*Did you mean cnn"),
        ("kind: forest", "kind: forrest", "Did you mean forest"),
        ("100, classes]", "100, clases]", r"kmeans_grid\.k\.4 is 'clases'.*Did you mean classes"),
        ("  components: 50", "  components: 0", r"pca\.components is '0': .* 1"),
        ("  components: 50", "  components: true", "valid integer"),
        ("rate: 0.02", "rate: 0,02", r"cnn\.optimizer\.rate is '0,02'"),
        ("dense_dropout: []", "dense_dropout: [0.1, 0.2]", "one rate for each entry of dense"),
        ("seed: 0", "", "seed is missing"),
        ("  source:", "\tsource:", "not valid YAML.*line 5"),
    ],
)
def test_a_mistake_is_named_with_the_nearest_valid_choice(tmp_path, old, new, message):
    with pytest.raises(UserError, match=message):
        load(tmp_path, old, new)


@pytest.mark.parametrize("source", ["007", "2024-05-01", "no", "1.10", r"C:\Users\me\My photos"])
def test_a_source_stays_text(tmp_path, source):
    assert load(tmp_path, "data/sample", source).data.source == source


def test_windows_files_and_exponents_are_read(tmp_path, defaults):
    assert load(tmp_path, "\n", "\r\n", "utf-8-sig") == defaults
    assert load(tmp_path, "rate: 0.02", "rate: 2e-2") == defaults


def test_a_setting_changes_its_value_and_keeps_the_comments(tmp_path):
    document = read_document(REPOSITORY / "params.yaml")
    apply_settings(document, ["pca.components=20", "data.source=é: #1", "cnn.network.dense.0=64"])
    (tmp_path / "params.yaml").write_text(text := checked_text(document))
    params = load_all_params(tmp_path)
    assert (params.pca.components, params.data.source, params.cnn.network.dense) == (
        20,
        "é: #1",
        [64],
    )
    assert len(set(TEXT.splitlines()) - set(text.splitlines())) == 3


@pytest.mark.parametrize(
    "preset", sorted((REPOSITORY / "presets").glob("*.yaml")), ids=lambda p: p.stem
)
def test_each_preset_is_valid_and_changes_something(preset):
    document = read_document(REPOSITORY / "params.yaml")
    apply_preset(document, preset.parent, preset.stem)
    assert checked_text(document) != TEXT
