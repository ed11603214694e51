"""The work of `scan`: record everything outside the pipeline that its results depend on."""

import os
from dataclasses import asdict
from pathlib import Path

from pixgrove.cache import Cache
from pixgrove.errors import UserError
from pixgrove.features.pretrained.params import PretrainedParams
from pixgrove.features.pretrained.weights import weights_file
from pixgrove.images.inventory import remembered_hash, take_inventory
from pixgrove.images.params import DataParams
from pixgrove.images.sources import MissingSource, source_folder
from pixgrove.project import paths
from pixgrove.project.code import code_digest
from pixgrove.project.records import read_record, write_record


def record_inventory(data: DataParams, seed: int, cache: Cache) -> None:
    home = paths.home()
    paths.refuse_generated(data.source, data.labels)
    labels = paths.given(data.labels) if data.labels else None
    # All else that reruns ingest, which cannot work without the source.
    reads = {"data": data.model_dump(), "seed": seed, "code": code_digest("stages.ingest")}
    if labels and labels.is_file():
        reads["labels_hash"] = remembered_hash(labels, cache)
    try:
        root = source_folder(data.source, home, cache)
    except MissingSource:
        earlier = read_record(paths.INVENTORY) if paths.INVENTORY.exists() else {}
        if earlier.get("data") != reads["data"]:
            raise
        if changed := [key for key in reads if reads[key] != earlier.get(key)]:
            raise UserError(
                f"The {changed[0].removesuffix('_hash')} changed, so ingest must run again, "
                f"but {data.source} is not on this machine."
            ) from None
        print(f"{data.source} is not on this machine: keeping the images that were stored from it.")
        return
    if labels and not labels.is_file():
        raise UserError(f"data.labels: there is no file {labels}.")
    inventory = take_inventory(root, cache)
    if not inventory.files:
        causes = [f" {path}: {reason}." for path, reason in inventory.unreadable.items()]
        raise UserError(f"data.source: {data.source} holds no images.{''.join(causes[:1])}")
    write_record(paths.INVENTORY, reads | asdict(inventory))
    print(f"Found {len(inventory.files):,} files in {data.source}.")


def weights_hash(params: PretrainedParams, cache: Cache) -> str:
    """Fetches the weights if need be. Their place is remembered, to spare loading timm."""
    key = repr((params.model, params.weights and str(paths.given(params.weights))))
    file = Path(os.fsdecode(cache.get(key) or b""))
    if not file.is_file():
        file = weights_file(params, paths.home())
        cache.put({key: os.fsencode(file)})
    return remembered_hash(file, cache)
