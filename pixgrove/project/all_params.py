"""The whole of params.yaml, which `scan` checks before any slow stage starts."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, create_model, field_validator

from pixgrove.audit.params import AuditParams
from pixgrove.classify.params import CompareParams
from pixgrove.features.catalogue import FEATURE_SETS, params_class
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

Study = Literal["mlp_grid", "robustness", "tune_cnn"]


class PipelineParams(Params):
    """All but the feature sets' own blocks."""

    seed: Annotated[Whole, Field(lt=2**31)]
    data: DataParams
    features: Annotated[list[Literal[FEATURE_SETS]], Field(min_length=1)]  # type: ignore[valid-type]
    studies: list[Study]
    cluster: Address | None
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


_BLOCKS: dict[str, Any] = {name: params_class(name) for name in FEATURE_SETS}
AllParams = create_model("AllParams", __base__=PipelineParams, **_BLOCKS)


def load_all_params(root: Path = Path()) -> PipelineParams:
    return checked(parse_params((root / paths.PARAMS).read_bytes()), AllParams)
