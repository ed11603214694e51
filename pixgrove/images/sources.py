"""Turn `data.source` into a folder: its own, an unpacked archive, or a download."""

import difflib
import shutil
from collections.abc import Callable
from pathlib import Path

from filelock import FileLock

from pixgrove.cache import Cache
from pixgrove.errors import UserError
from pixgrove.images.archives import unpack
from pixgrove.images.downloads import DOWNLOADS, download
from pixgrove.images.inventory import remembered_hash

KEPT_SOURCES = 4


class MissingSource(UserError):
    pass


def source_folder(source: str, base: Path, cache: Cache) -> Path:
    """`source` is a path, absolute or relative to `base`, or else the name of a data set."""
    path = base / Path(source).expanduser()
    if path.is_dir():
        return path
    if path.is_file():
        return _made_once(remembered_hash(path, cache), lambda into: unpack(path, into), cache)
    if source in DOWNLOADS:
        return _made_once(source, lambda into: download(DOWNLOADS[source], into), cache)
    near = difflib.get_close_matches(source.lower(), DOWNLOADS, n=1)
    names = f"Did you mean {near[0]}?" if near else f"Names: {', '.join(DOWNLOADS)}."
    raise MissingSource(f"data.source: {path} is not a folder, an archive or a name. {names}")


def _made_once(name: str, fill: Callable[[Path], None], cache: Cache) -> Path:
    """A folder in the side cache, which appears only when it is whole."""
    sources = cache.folder / "sources"
    folder, partial = sources / name, cache.folder / "partial"
    sources.mkdir(exist_ok=True)
    if not folder.exists():
        with FileLock(cache.folder / "sources.lock"):
            if not folder.exists():
                shutil.rmtree(partial, ignore_errors=True)
                by_age = sorted(sources.iterdir(), key=lambda old: -old.stat().st_mtime)
                for old in by_age[KEPT_SOURCES - 1 :]:
                    shutil.rmtree(old.rename(partial))
                partial.mkdir()
                try:
                    fill(partial)
                    partial.rename(folder)
                finally:
                    shutil.rmtree(partial, ignore_errors=True)
    folder.touch()
    return folder
