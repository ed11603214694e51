"""List a folder's images with a hash of each, reading only the files that changed."""

import json
import os
import re
import time
from dataclasses import dataclass
from pathlib import Path

from pixgrove.cache import Cache, file_digest
from pixgrove.errors import UserError
from pixgrove.images.walk import walk
from pixgrove.parallel import parallel_map, spans
from pixgrove.progress import progress

MAX_FILES = 5_000_000
RAW_NAME = re.compile(r"\.(arw|cr2|cr3|dng|nef|orf|pef|raf|rw2|srw)$", re.IGNORECASE)
# A file with such a name is listed even when it cannot be read, so that the user hears of it.
IMAGE_NAME = re.compile(
    r"\.(jpe?g|jpe|jfif|png|apng|gif|bmp|tiff?|webp|avif|hei[cf]|hif|jp2|j2k|jxl|p[bgpn]m|tga"
    r"|ico|psd|svg|dcm|exr)$",
    re.IGNORECASE,
)
IDX_NAME = re.compile(r"([^/]+?)[-_](images|labels)[-.]idx[13]-ubyte(\.gz)?$")
IDX_CLASSES = "classes.txt"
# A file changed this recently could change again within one tick of a coarse file system clock.
SETTLED_SECONDS = 2


@dataclass(frozen=True)
class Inventory:
    files: dict[str, str]  # path under the source, to the hash of its content
    unreadable: dict[str, str]  # path to reason


def take_inventory(root: Path, cache: Cache) -> Inventory:
    statuses: dict[str, os.stat_result] = {}
    unreadable = {}
    for path, status in walk(root):
        if isinstance(status, OSError):
            unreadable[path] = _reason(status)
        else:
            statuses[path] = status
        if len(statuses) > MAX_FILES:
            raise UserError(f"{root} holds over {MAX_FILES:,} files. Choose a folder inside it.")
    if not any(IDX_NAME.search(path) for path in statuses):
        statuses = {p: s for p, s in statuses.items() if p.rpartition("/")[2] != IDX_CLASSES}
    hashes = remembered_hashes(root, statuses, cache, images_only=True)
    unreadable |= {path: _reason(h) for path, h in hashes.items() if isinstance(h, OSError)}
    return Inventory(
        {path: h for path, h in hashes.items() if isinstance(h, str) and h}, unreadable
    )


def remembered_hash(file: Path, cache: Cache) -> str:
    result = remembered_hashes(file, {"": file.stat()}, cache, images_only=False)[""]
    if isinstance(result, OSError):
        raise UserError(f"Cannot read {file}: {result.strerror}.")
    return result


def remembered_hashes(
    root: Path, statuses: dict[str, os.stat_result], cache: Cache, images_only: bool
) -> dict[str, str | OSError]:
    """Each file's hash, or "" for a file that `images_only` leaves out."""
    key = ascii(str(root.resolve()))
    remembered = json.loads(cache.get(key) or "{}")
    settled = time.time() - SETTLED_SECONDS
    # The change time shows a replaced file even when its size and modification time were kept.
    stamps = {
        path: f"{s.st_size} {s.st_mtime_ns} {s.st_ctime_ns} {s.st_ino}"
        for path, s in statuses.items()
    }
    hashes = {p: h for p, (stamp, h) in remembered.items() if stamps.get(p) == stamp}
    changed = [path for path in statuses if path not in hashes]

    def read(path: str) -> str | OSError:
        try:
            wanted = not images_only or _is_wanted(root / path)
            return file_digest(root / path) if wanted else ""
        except OSError as error:
            return error

    if changed:
        with progress("Hashing", total=len(changed)) as bar:
            chunks = spans(len(changed), 64)
            for chunk in parallel_map(lambda span: {p: read(p) for p in changed[span]}, chunks):
                hashes |= chunk
                bar.update(len(chunk))
        keep = {
            path: (stamps[path], found)
            for path, found in hashes.items()
            if isinstance(found, str) and statuses[path].st_ctime < settled
        }
        cache.put({key: json.dumps(keep).encode()})
    return {path: hashes[path] for path in statuses}


def _is_wanted(file: Path) -> bool:
    return file.name == IDX_CLASSES or bool(IDX_NAME.search(file.name)) or is_image(file)


def is_image(file: Path) -> bool:
    """By its name, or else by its first bytes."""
    if IMAGE_NAME.search(file.name) or RAW_NAME.search(file.name):
        return True
    from pixgrove.images.formats import looks_like_image  # loads Pillow, which most scans skip

    return looks_like_image(file)


def _reason(error: OSError) -> str:
    return "broken link" if isinstance(error, FileNotFoundError) else str(error.strerror).lower()
