"""From a folder's inventory to a manifest and an image store."""

import json
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from pixgrove.cache import Cache, digest, file_digest
from pixgrove.errors import UserError
from pixgrove.images.decode import Unreadable, prepare
from pixgrove.images.idx import read_idx_folder
from pixgrove.images.inventory import IDX_NAME, Inventory
from pixgrove.images.labels_table import read_labels_table
from pixgrove.images.layout import printable, read_layout
from pixgrove.images.splits import assign_splits
from pixgrove.images.store import ARRAY_FILE, stored_file
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress

COLUMNS = ["path", "label", "split", "hash", "width", "height", "channels", "stored", "caption"]
CHUNK = 32

Entries = dict[str, bytes]  # by the hash of the original: a line of JSON, then the stored file
Spread = Callable[..., Iterable[Entries]]


@dataclass(frozen=True)
class Ingested:
    manifest: pd.DataFrame
    skipped: pd.DataFrame  # path, reason
    unmatched: pd.DataFrame  # path, problem: where the labels table and the files disagree
    layout: str
    decoded: int


def ingest(
    root: Path,
    inventory: Inventory,
    labels: Path | None,
    store: Path,
    cache: Cache,
    seed: int,
    spread: Spread = parallel_map,
) -> Ingested:
    """Store the images of `inventory` in the empty folder `store`.

    `spread` does the decoding. It is like `map`, but may give its results in any order.
    """
    from_idx = any(IDX_NAME.search(path) for path in inventory.files)
    if from_idx:
        images, pixels = read_idx_folder(root, inventory.files)
        description = "idx files"
    else:
        names = [printable(path) for path in inventory.files]
        layout = read_layout(names, from_archive=root.is_relative_to(cache.folder))
        columns = {"path": names, "label": layout.labels, "split": layout.splits}
        images, description = pd.DataFrame(columns, dtype="str"), layout.description

    unmatched = pd.DataFrame(columns=["path", "problem"])
    images["caption"] = pd.Series(index=images.index, dtype="str")
    if labels:  # before decoding, so that a mistake in the table shows at once
        table = read_labels_table(labels, images["path"].tolist(), root.name)
        images["label"] = pd.Series(table.labels, dtype="str")
        images["split"] = pd.Series(table.splits, dtype="str").fillna(images["split"])
        images["caption"] = pd.Series(table.captions, dtype="str")
        unmatched = table.unmatched
        description += f", with labels from {labels.name}"

    reasons = {printable(path): reason for path, reason in inventory.unreadable.items()}
    if from_idx:
        np.save(store / ARRAY_FILE, pixels)
        images["hash"] = images["stored"] = [digest(image.tobytes()) for image in pixels]
        images = images.assign(width=pixels.shape[2], height=pixels.shape[1], channels=1)
        decoded = len(pixels)
    else:
        images["hash"] = list(inventory.files.values())
        facts, decoded = _store_photos(root, inventory.files, store, cache, spread)
        images = images.join(facts, on="hash")
        failed = images["reason"].notna()
        reasons |= dict(zip(images["path"][failed], images["reason"][failed], strict=True))
        images = images[~failed].reset_index(drop=True)
        if images.empty:
            path, reason = next(iter(reasons.items()))
            raise UserError(f"No file in {root} can be read as an image. {path}: {reason}.")

    images["split"] = assign_splits(images, seed)
    manifest = images[COLUMNS].astype({"width": int, "height": int, "channels": int})
    skipped = pd.DataFrame(sorted(reasons.items()), columns=["path", "reason"])
    return Ingested(manifest, skipped, unmatched, description, decoded)


def _store_photos(
    root: Path, files: dict[str, str], store: Path, cache: Cache, spread: Spread
) -> tuple[pd.DataFrame, int]:
    """The facts of each distinct file by its hash, and how many had to be decoded."""
    paths = {content_hash: path for path, content_hash in files.items()}
    facts = {}

    def keep(entries: Entries) -> None:
        for content_hash, entry in entries.items():
            line, _, content = entry.partition(b"\n")
            facts[content_hash] = json.loads(line)
            if content:
                file = stored_file(store, facts[content_hash]["stored"])
                file.parent.mkdir(exist_ok=True)
                file.write_bytes(content)
        bar.update(len(entries))

    hashes, decoded = list(paths), 0
    with progress("Decoding", total=len(hashes)) as bar:
        for span in spans(len(hashes), CHUNK):
            keep(cache.get_many(hashes[span]))
        missing = [content_hash for content_hash in hashes if content_hash not in facts]
        chunks = ({key: paths[key] for key in missing[span]} for span in spans(len(missing), CHUNK))
        for new in spread(partial(_decode, root), chunks):
            keep(new)
            # Failures are not cached: a share that dropped out may be back next time.
            new = {key: entry for key, entry in new.items() if "stored" in facts[key]}
            cache.put(new)
            decoded += len(new)
    columns = ["stored", "width", "height", "channels", "reason"]
    return pd.DataFrame(list(facts.values()), index=list(facts), columns=columns), decoded


def _decode(root: Path, paths: dict[str, str]) -> Entries:
    return {content_hash: _entry(root / path, content_hash) for content_hash, path in paths.items()}


def _entry(file: Path, content_hash: str) -> bytes:
    try:
        unchanged = file_digest(file) == content_hash
    except OSError:
        unchanged = False
    if not unchanged:  # or other pixels would be cached under this hash
        raise UserError(f"{file} changed or vanished during the run. Run again.")
    try:
        photo = prepare(file)
    except Unreadable as error:
        return json.dumps({"reason": str(error)}).encode() + b"\n"
    name = digest(photo.content) + (".png" if photo.content[1:4] == b"PNG" else ".jpg")
    sizes = {"width": photo.width, "height": photo.height, "channels": photo.channels}
    return json.dumps({"stored": name, **sizes}).encode() + b"\n" + photo.content
