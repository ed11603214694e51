"""The whole of params.yaml, which `scan` checks before any slow stage starts."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from pixgrove.classify.params import CompareParams
from pixgrove.features.cnn.params import CnnParams
from pixgrove.features.deepcluster.params import DeepclusterParams
from pixgrove.features.hog_bow.params import HogBowParams
from pixgrove.features.pixels.params import PixelsParams
from pixgrove.features.pretrained.params import PretrainedParams
from pixgrove.images.params import DataParams
from pixgrove.project import paths
from pixgrove.project.params import checked, parse_params
from pixgrove.schema import Params, Whole
from pixgrove.structure.grid_params import KmeansGridParams
from pixgrove.structure.pca_params import PcaParams
from pixgrove.structure.ward_params import DendrogramParams

FeatureSet = Literal["pretrained", "cnn", "hog_bow", "deepcluster", "pixels"]
TRAINED = ("cnn", "hog_bow", "deepcluster")  # these have a stage that makes their model


class AllParams(Params):
    seed: Annotated[Whole, Field(lt=2**31)]
    data: DataParams
    features: Annotated[list[FeatureSet], Field(min_length=1)]
    pretrained: PretrainedParams
    cnn: CnnParams
    hog_bow: HogBowParams
    deepcluster: DeepclusterParams
    pixels: PixelsParams
    pca: PcaParams
    dendrogram: DendrogramParams
    kmeans_grid: KmeansGridParams
    compare_classifiers: CompareParams

    @field_validator("features")
    @classmethod
    def _each_once(cls, features: list[str]) -> list[str]:
        if len(set(features)) < len(features):
            raise ValueError("name each feature set once")
        return features


def load_all_params(root: Path = Path()) -> AllParams:
    return checked(parse_params((root / paths.PARAMS).read_bytes()), AllParams)
