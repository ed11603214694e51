import pytest

from pixgrove.cache import Cache
from pixgrove.project.all_params import load_all_params
from tests.pictures import write_classes
from tests.projects import REPOSITORY, Study


@pytest.fixture(scope="session")
def defaults():
    return load_all_params(REPOSITORY)


@pytest.fixture
def cache(tmp_path):
    return Cache(tmp_path / "cache")


@pytest.fixture(scope="session")
def tiny_weights(tmp_path_factory):
    """Random weights of timm's smallest ViT, so that pipelines run fast and without the network."""
    import timm
    import torch
    from safetensors.torch import save_file

    torch.manual_seed(0)
    file = tmp_path_factory.mktemp("weights") / "tiny.safetensors"
    save_file(timm.create_model("test_vit").state_dict(), file)
    return file


@pytest.fixture(scope="session")
def finished(tmp_path_factory, tiny_weights):
    """A project on 60 photos, run to its end and committed. Tests change only copies of it."""
    folder = tmp_path_factory.mktemp("finished")
    write_classes(folder / "study" / "photos", {"red $tripes$": 20, "=1+1": 20, "007": 20})
    study = Study.create(folder / "study", "--source", folder / "study" / "photos")
    study.pixgrove("run", *study.tiny_backbone(tiny_weights), "-S", "compare_classifiers.seeds=3")
    study.commit()
    return study


@pytest.fixture
def study(finished, tmp_path):
    return finished.copy(tmp_path / "study")
