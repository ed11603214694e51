"""Which library files a module imports, read from the source. Caches are keyed by their hash."""

import ast
import re
from pathlib import Path

from pixgrove.cache import digest

ROOT = Path(__file__).parents[2]
IMPORT = re.compile(r"^ *(from pixgrove[\w.]* import (?:\([^)]*\)|.*))", re.MULTILINE)


def imported_files(*modules: str) -> list[Path]:
    """The modules' own files and all that they import of pixgrove, relative to the project."""
    found: set[Path] = set()
    pending = list(modules)
    while pending:
        file = Path(*pending.pop().split(".")).with_suffix(".py")
        if file in found or not (ROOT / file).is_file():
            continue
        found.add(file)
        for statement in IMPORT.findall((ROOT / file).read_text(encoding="utf-8")):
            match ast.parse(statement).body[0]:
                case ast.ImportFrom(module=str(module), names=names):
                    pending += [module, *(f"{module}.{name.name}" for name in names)]
    return sorted(found)


def code_digest(*modules: str) -> str:
    texts = ((ROOT / file).read_text(encoding="utf-8") for file in imported_files(*modules))
    return digest("".join(texts).encode())


def encoder_digest(features: str) -> str:
    """Kept in each model, so that `embed` reruns when the code that applies that model changes."""
    return code_digest(f"pixgrove.features.{features}.encoder")
