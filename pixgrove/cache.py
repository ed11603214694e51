"""The side cache: costly results by content, so that a rerun does only what is left.

An entry is written whole or not at all, and several processes may share the cache.
"""

import hashlib
import json
import weakref
from collections.abc import Iterable, Mapping
from pathlib import Path

import diskcache

LIMIT_BYTES = 8 * 2**30


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()[:32]


def file_digest(path: Path | str) -> str:
    """`hashlib.file_digest` clears a buffer for each file, which doubles the cost of small ones."""
    found = hashlib.sha256()
    with open(path, "rb", buffering=0) as file:
        while block := file.read(2**16):
            found.update(block)
    return found.hexdigest()[:32]


class Cache:
    """Bytes by key, under a prefix made from everything else that the bytes depend on."""

    def __init__(self, folder: Path, *depends_on: object, limit: int = LIMIT_BYTES) -> None:
        self.folder = folder
        self._prefix = digest(json.dumps(depends_on, sort_keys=True).encode())
        self._entries = diskcache.Cache(
            folder / "entries",
            size_limit=limit,
            eviction_policy="least-recently-used",
            disk_min_file_size=2**30,  # all in SQLite, so that a kill leaves no stray file
            sqlite_mmap_size=0,  # a full disk is then an error rather than a bus fault
        )
        weakref.finalize(self, self._entries.close)
        if not (folder / ".gitignore").exists():
            (folder / ".gitignore").write_text("*\n")

    def get(self, key: str) -> bytes | None:
        return self._entries.get(self._prefix + key, retry=True)

    def get_many(self, keys: Iterable[str]) -> dict[str, bytes]:
        with self._entries.transact(retry=True):
            return {key: value for key in keys if (value := self.get(key)) is not None}

    def put(self, entries: Mapping[str, bytes]) -> None:
        with self._entries.transact(retry=True):
            for key, value in entries.items():
                self._entries.set(self._prefix + key, value)
