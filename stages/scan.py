"""Check the params, and record the images, labels and weights as they are now."""

from typing import get_args

from pixgrove.cache import Cache
from pixgrove.project import paths
from pixgrove.project.all_params import TRAINED, FeatureSet, load_all_params
from pixgrove.project.code import encoder_digest
from pixgrove.project.records import write_record, write_whole
from pixgrove.project.scanning import record_inventory, weights_hash
from pixgrove.project.stage import run


def main() -> None:
    params = load_all_params()
    cache = Cache(paths.side_cache(), "scan")

    record_inventory(params.data, cache)
    for features in get_args(FeatureSet):
        wanted = features in params.features
        if features in TRAINED:
            write_whole(paths.SWITCHES / features, b"on\n" if wanted else b"off\n")
            continue
        facts = {"code": encoder_digest(features)}
        if features == "pretrained" and wanted:
            facts["weights"] = weights_hash(params.pretrained, cache)
        write_record(paths.model(features) / "model.json", facts)


if __name__ == "__main__":
    run(main)
