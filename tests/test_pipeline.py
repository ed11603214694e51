"""What reruns, and when, through real DVC."""

import shutil

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from tests.pictures import stripes, write_classes
from tests.projects import stages_run


def files_under(folder):
    return {file for file in folder.rglob("*") if file.is_file()}


def test_outputs_have_their_documented_form(finished):
    schema = pq.read_schema(finished.root / "data/embeddings/pretrained.parquet")
    assert schema.names == ["path", "label", "split", "embedding"]
    assert schema.field("embedding").type == pa.list_(pa.float32(), 64)
    counts = {"images": 60, "labelled": 60, "classes": 3, "skipped": 0, "imbalance": 1}
    assert finished.metrics("ingest").items() >= counts.items()
    assert finished.metrics("pretrained/classifiers")["best"]["test_accuracy"] > 0.8
    assert "not in the list" in finished.metrics("train_cnn")["skip_reason"]
    assert "ERROR" not in (said := finished.dvc("plots", "show").said)
    assert "WARNING" not in said


def test_a_second_run_only_scans(study):
    assert stages_run(study.dvc("repro")) == {"scan"}


def test_a_run_can_stop_at_a_stage(study):
    done = study.pixgrove("run", "pca@pretrained", "-S", "pca.components=7")
    assert stages_run(done) == {"scan", "pca@pretrained"}
    assert "The report:" not in done.said


def test_a_library_edit_reruns_only_the_stages_that_import_it(study):
    study.edit("pixgrove/structure/ward.py", "MAX_CLASSES = 5000", "MAX_CLASSES = 4000")
    study.edit("pixgrove/features/networks/convnet.py", "0.45", "0.5")
    assert stages_run(study.dvc("repro")) == {
        "scan",
        "dendrogram@pretrained",
        "groups",
        "train_cnn",
        "deepcluster",
    }

    study.edit("pixgrove/structure/ward.py", '"ward")', '"single")')
    assert "feature_figures@pretrained" in stages_run(study.dvc("repro"))


def test_an_edit_to_an_encoder_is_not_hidden_by_the_side_cache(study):
    study.edit("pixgrove/features/pretrained/backbones.py", "VIT_SIZES = (112,", "VIT_SIZES = (96,")
    done = study.dvc("repro", "embed@pretrained")
    assert stages_run(done) == {"scan", "embed@pretrained"}
    assert "Embedded 60 new images" in done.said


def test_an_edit_to_a_trained_encoder_embeds_again_without_training_again(study):
    study.edit("params.yaml", "[pretrained]", "[cnn]")
    study.edit("params.yaml", "epochs: 20", "epochs: 1")
    study.dvc("repro", "embed@cnn")
    study.edit("pixgrove/features/cnn/encoder.py", "params.augment.flip", "False")
    done = study.dvc("repro", "embed@cnn")
    assert "embed@cnn" in stages_run(done)
    assert "Epoch" not in done.said


def test_added_replaced_and_renamed_images_cost_only_themselves(study):
    cached = files_under(study.root / ".dvc/cache")
    write_classes(study.root / "photos", {"red $tripes$": 1}, first_seed=50)
    stripes(2, 51).save(study.root / "photos/007/2-0.jpg")
    (study.root / "photos/=1+1").rename(study.root / "photos/renamed")
    said = study.dvc("repro", "embed@pretrained").said
    assert "Decoded 2 new images" in said
    assert "Embedded 2 new images, of 61" in said
    assert len(files_under(study.root / ".dvc/cache") - cached) < 15
    assert "renamed" in set(
        pd.read_parquet(study.root / "data/embeddings/pretrained.parquet")["label"]
    )


def test_without_the_source_or_the_side_cache_later_stages_still_rerun(study):
    shutil.rmtree(study.root / "photos")
    shutil.rmtree(study.root / ".cache")
    study.edit("params.yaml", "size: auto", "size: 64")
    done = study.dvc("repro", "embed@pretrained")
    assert "keeping the images" in done.said
    assert stages_run(done) == {"scan", "embed@pretrained"}
    study.edit("params.yaml", "seed: 0", "seed: 1")
    assert "The seed changed" in study.dvc("repro", ok=False).said
    assert len(files_under(study.root / "data/store")) == 60
    study.edit("params.yaml", "source: photos", "source: fotos")
    assert "fotos is not a folder" in study.dvc("repro", ok=False).said


def test_a_misspelt_param_stops_the_run_at_scan(study):
    study.edit("params.yaml", "  folds:", "  fold:")
    done = study.dvc("repro", ok=False)
    assert stages_run(done) == {"scan"}
    assert "compare_classifiers.fold is not a param. Did you mean folds?" in done.said


def test_a_source_among_the_outputs_is_refused_before_it_is_deleted(study):
    (study.root / "photos").rename(study.root / "data/store/mine")
    assert (
        "overwrites data/store"
        in study.pixgrove("run", "-S", "data.source=data/store/mine", ok=False).said
    )
    assert len(files_under(study.root / "data/store/mine")) == 60


def test_missing_weights_say_how_to_go_on(study, tmp_path):
    settings = "-S", "pretrained.model=resnet18.a1_in1k", "-S", "pretrained.weights=null"
    done = study.pixgrove(
        "run", *settings, ok=False, HF_HUB_OFFLINE="1", HF_HUB_CACHE=str(tmp_path)
    )
    assert "Set pretrained.weights" in done.said
    assert "drop `pretrained` from features" in done.said
    assert stages_run(done) == {"scan"}
