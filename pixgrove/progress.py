"""Progress bars on stderr: live in a terminal, and a line now and then in a log."""

import sys
from collections.abc import Iterable
from typing import Any

from tqdm import tqdm


def progress(what: str, items: Iterable[Any] | None = None, total: int | None = None) -> tqdm[Any]:
    live = sys.stderr.isatty()
    return tqdm(
        items,
        desc=what,
        total=total,
        delay=1 if live else 10,
        mininterval=0.2 if live else 15,
        maxinterval=60,
        bar_format="{desc}: {percentage:3.0f}%|{bar:24}| {n}/{total}, {remaining} left{postfix}"
        + ("" if live else "\n"),
    )
