"""Check the params, and record the images, labels and weights as they are now."""

from pixgrove.cache import Cache
from pixgrove.features.catalogue import FEATURE_SETS, TRAINED
from pixgrove.project import paths
from pixgrove.project.all_params import load_all_params
from pixgrove.project.code import code_digest, encoder_digest
from pixgrove.project.records import write_record, write_whole
from pixgrove.project.scanning import record_inventory, weights_hash
from pixgrove.project.stage import run


def main() -> None:
    params = load_all_params()
    cache = Cache(paths.side_cache(), "scan")

    record_inventory(params.data, params.seed, cache)
    used = {
        *params.features,
        *(name for study in params.studies for name in params.borrowed(study)),
    }
    models = {}
    for features in FEATURE_SETS:
        if features in TRAINED:
            switch = f"on {encoder_digest(features)}" if features in params.features else "off"
            write_whole(paths.SWITCHES / features, f"{switch}\n".encode())
            continue
        facts = models[features] = {"code": encoder_digest(features)}
        if features == "pretrained" and features in used:
            facts["weights"] = weights_hash(getattr(params, features), cache)
        write_record(paths.model(features) / "model.json", facts)
    for study in params.studies:
        borrowed = {
            name: [getattr(params, name).model_dump(), models.get(name)]
            for name in params.borrowed(study)
        }
        write_record(paths.SWITCHES / study, {"code": code_digest(f"stages.{study}"), **borrowed})


if __name__ == "__main__":
    run(main)
