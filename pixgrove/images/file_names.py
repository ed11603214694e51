"""Find the image that a table's cell names."""

import posixpath
import unicodedata
from collections import defaultdict
from collections.abc import Callable, Iterator


def _tidy(name: str) -> str:
    return posixpath.normpath(unicodedata.normalize("NFC", name).replace("\\", "/"))


def _endings(path: str) -> Iterator[str]:
    """a/b/c, then b/c, then c."""
    while path:
        yield path
        path = path.partition("/")[2]


class FileNames:
    """Takes a name with or without its folders and extension, and exact case before any case."""

    def __init__(self, paths: list[str]) -> None:
        self._lookups = [(fold, *self._index(paths, fold)) for fold in (str, str.casefold)]

    @staticmethod
    def _index(paths: list[str], fold: Callable[[str], str]) -> tuple[dict[str, list[int]], ...]:
        whole: dict[str, list[int]] = defaultdict(list)
        partial: dict[str, list[int]] = defaultdict(list)
        for place, path in enumerate(paths):
            tidy = fold(_tidy(path))
            for form in {tidy, posixpath.splitext(tidy)[0]}:
                whole[form].append(place)
                for ending in _endings(form):
                    partial[ending].append(place)
        return whole, partial

    def find(self, cell: str) -> list[int]:
        """The places of the files that fit best: none, one, or several if the name is ambiguous."""
        tidy = _tidy(cell)
        for fold, whole, partial in self._lookups:
            name = fold(tidy)
            # A cell may also start above the source, as an absolute path does.
            longer = (whole[ending] for ending in _endings(name) if ending in whole)
            if found := whole.get(name) or partial.get(name) or next(longer, None):
                return found
        return []
