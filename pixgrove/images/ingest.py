"""From a folder's inventory to a manifest and an image store."""

import json
from dataclasses import dataclass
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


@dataclass(frozen=True)
class Ingested:
    manifest: pd.DataFrame
    skipped: pd.DataFrame  # path, reason
    unmatched: pd.DataFrame  # path, problem: where the labels table and the files disagree
    layout: str
    decoded: int


def ingest(
    root: Path, inventory: Inventory, labels: Path | None, store: Path, cache: Cache, seed: int
) -> Ingested:
    """Store the images of `inventory` in the empty folder `store`."""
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
        facts, decoded = _store_photos(root, inventory.files, store, cache)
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
    root: Path, files: dict[str, str], store: Path, cache: Cache
) -> tuple[pd.DataFrame, int]:
    """The facts of each distinct file by its hash, and how many had to be decoded."""
    paths = {content: root / path for path, content in files.items()}
    hashes = list(paths)

    def entry(content_hash: str) -> bytes:
        """A line of JSON, then the stored file."""
        file = paths[content_hash]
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

    facts, decoded = {}, 0
    known_chunks = ((hashes[s], cache.get_many(hashes[s])) for s in spans(len(hashes), 32))

    def complete(chunk: tuple[list[str], dict[str, bytes]]) -> tuple[dict[str, bytes], ...]:
        wanted, known = chunk
        return known, {content: entry(content) for content in wanted if content not in known}

    with progress("Decoding", total=len(hashes)) as bar:
        for known, new in parallel_map(complete, known_chunks):
            for content_hash, value in (known | new).items():
                line, _, content = value.partition(b"\n")
                facts[content_hash] = json.loads(line)
                if content:
                    file = stored_file(store, facts[content_hash]["stored"])
                    file.parent.mkdir(exist_ok=True)
                    file.write_bytes(content)
            # Failures are not cached: a share that dropped out may be back next time.
            new = {key: value for key, value in new.items() if "stored" in facts[key]}
            cache.put(new)
            decoded += len(new)
            bar.update(len(facts) - bar.n)
    columns = ["stored", "width", "height", "channels", "reason"]
    return pd.DataFrame(list(facts.values()), index=list(facts), columns=columns), decoded
