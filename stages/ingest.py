"""Decode each image once into the store, and write the manifest with labels and splits."""

from pixgrove.cache import Cache
from pixgrove.images.ingest import ingest
from pixgrove.images.inventory import Inventory
from pixgrove.images.params import DataParams
from pixgrove.images.sources import source_folder
from pixgrove.images.summary import describe, headline
from pixgrove.project import paths
from pixgrove.project.cluster import chosen_map
from pixgrove.project.code import code_digest
from pixgrove.project.params import load_params, load_seed
from pixgrove.project.parquet import write_table
from pixgrove.project.records import read_record, write_metrics
from pixgrove.project.spreadsheets import write_csv
from pixgrove.project.stage import clear, run


def main() -> None:
    data, seed, home = load_params("data", DataParams), load_seed(), paths.home()
    record = read_record(paths.INVENTORY)
    paths.refuse_generated(data.source, data.labels)
    root = source_folder(data.source, home, Cache(paths.side_cache(), "scan"))
    labels = paths.given(data.labels) if data.labels else None
    cache = Cache(paths.side_cache(), code_digest("pixgrove.images.ingest"))
    clear(paths.MANIFEST, paths.STORE)

    inventory = Inventory(record["files"], record["unreadable"])
    result = ingest(root, inventory, labels, paths.STORE, cache, seed, chosen_map(on_gpus=False))

    write_csv(paths.SKIPPED, result.skipped)
    write_csv(paths.UNMATCHED, result.unmatched)
    write_table(paths.MANIFEST, result.manifest)
    write_metrics(paths.metrics("ingest"), headline(result))
    print(describe(result, paths.SKIPPED, paths.UNMATCHED))


if __name__ == "__main__":
    run(main)
