"""The whole of params.yaml, which `scan` checks before any slow stage starts."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import Field, field_validator

from pixgrove.audit.params import AuditParams
from pixgrove.classify.params import CompareParams
from pixgrove.features.cnn.params import CnnParams
from pixgrove.features.deepcluster.params import DeepclusterParams
from pixgrove.features.handcrafted.params import HandcraftedParams
from pixgrove.features.hog_bow.params import HogBowParams
from pixgrove.features.pixels.params import PixelsParams
from pixgrove.features.pretrained.params import PretrainedParams
from pixgrove.images.params import DataParams
from pixgrove.project import paths
from pixgrove.project.cluster import Address
from pixgrove.project.params import checked, parse_params
from pixgrove.report.map_params import MapParams
from pixgrove.schema import Params, Whole
from pixgrove.structure.grid_params import KmeansGridParams
from pixgrove.structure.groups_params import GroupsParams
from pixgrove.structure.pca_params import PcaParams
from pixgrove.structure.ward_params import DendrogramParams
from pixgrove.studies.mlp_params import MlpGridParams
from pixgrove.studies.robustness_params import RobustnessParams
from pixgrove.studies.tuning_params import TuneCnnParams

FeatureSet = Literal["pretrained", "cnn", "hog_bow", "deepcluster", "pixels", "handcrafted"]
Study = Literal["mlp_grid", "robustness", "tune_cnn"]
TRAINED = ("cnn", "hog_bow", "deepcluster")  # these have a stage that makes their model


class AllParams(Params):
    seed: Annotated[Whole, Field(lt=2**31)]
    data: DataParams
    features: Annotated[list[FeatureSet], Field(min_length=1)]
    studies: list[Study]
    cluster: Address | None
    pretrained: PretrainedParams
    cnn: CnnParams
    hog_bow: HogBowParams
    deepcluster: DeepclusterParams
    pixels: PixelsParams
    handcrafted: HandcraftedParams
    pca: PcaParams
    dendrogram: DendrogramParams
    kmeans_grid: KmeansGridParams
    compare_classifiers: CompareParams
    groups: GroupsParams
    audit: AuditParams
    map: MapParams
    mlp_grid: MlpGridParams
    robustness: RobustnessParams
    tune_cnn: TuneCnnParams

    @field_validator("features", "studies")
    @classmethod
    def _each_once(cls, names: list[str]) -> list[str]:
        if len(set(names)) < len(names):
            raise ValueError("name each entry once")
        return names

    def borrowed(self, study: Study) -> list[str]:
        """The feature sets whose params a study reads beside its own."""
        if study == "mlp_grid":
            return list(self.mlp_grid.epochs)
        return ["cnn", "handcrafted"] if study == "robustness" else ["cnn"]


def load_all_params(root: Path = Path()) -> AllParams:
    return checked(parse_params((root / paths.PARAMS).read_bytes()), AllParams)
