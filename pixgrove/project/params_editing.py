"""Change params.yaml, keeping its comments."""

import difflib
import io
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

from ruamel.yaml import YAML, YAMLError

from pixgrove.errors import UserError
from pixgrove.project.all_params import AllParams
from pixgrove.project.params import checked, parse_params

SAMPLE = "data/sample"
PATH_KEYS = ("data.source", "data.labels", "pretrained.weights")
# The keys of these blocks are the user's own, so defaults are not merged into them.
OPEN_BLOCKS = ("classifiers", "epochs")


def _yaml() -> YAML:
    yaml = YAML()
    yaml.preserve_quotes, yaml.width = True, 4096
    yaml.indent(mapping=2, sequence=4, offset=2)
    yaml.representer.add_representer(
        type(None), lambda dumper, _: dumper.represent_scalar("tag:yaml.org,2002:null", "null")
    )
    return yaml


def read_document(file: Path) -> Any:
    parse_params(file.read_bytes())  # for its messages
    try:
        return _yaml().load(file.read_bytes())
    except YAMLError as error:
        raise UserError(
            f"{file}: {' '.join(str(getattr(error, 'problem', error)).split())}"
        ) from None


def checked_text(document: Any) -> str:
    _yaml().dump(document, text := io.StringIO())
    checked(parse_params(text.getvalue()), AllParams)
    return text.getvalue()


def apply_preset(document: Any, presets: Path, name: str) -> None:
    """`name` is that of a file in `presets`, or the path of a YAML file."""
    known = {file.stem: file for file in sorted(presets.glob("*.yaml"))}
    if name not in known and not Path(name).is_file():
        near = difflib.get_close_matches(name, known, n=1)
        hint = f"Did you mean {near[0]}?" if near else f"The presets are {', '.join(known)}."
        raise UserError(f"There is no preset {name!r}. {hint}")
    changes = read_document(known.get(name, Path(name)))
    if document.get("data", {}).get("source") != SAMPLE:  # the user's own choice stands
        changes.pop("data", None)
    _override(document, changes)


def _override(block: Any, changes: Mapping[str, Any]) -> None:
    for key, value in changes.items():
        if isinstance(value, dict) and key in block and key not in OPEN_BLOCKS:
            _override(block[key], value)
        else:
            block[key] = value


def add_missing(block: Any, defaults: Any) -> None:
    """Give a project the params that a newer pixgrove has added."""
    for key, value in defaults.items():
        if key not in block:
            block[key] = value
            if key in defaults.ca.items:
                block.ca.items[key] = defaults.ca.items[key]
        elif isinstance(value, dict) and isinstance(block[key], dict) and key not in OPEN_BLOCKS:
            add_missing(block[key], value)


def apply_settings(document: Any, settings: Iterable[str]) -> None:
    """Each setting is `dotted.key=value`, with the value in YAML. A path is taken as typed."""
    for setting in settings:
        key, equals, text = setting.partition("=")
        if not equals:
            raise UserError(f"-S {setting}: write it as key=value.")
        try:
            as_typed = key in PATH_KEYS and text not in ("", "null") and text[0] not in "'\""
            value = text if as_typed else _yaml().load(text)
            *steps, last = key.split(".")
            block = document
            for step in steps:
                block = block[int(step)] if isinstance(block, list) else block.setdefault(step, {})
            block[int(last) if isinstance(block, list) else last] = value
        except YAMLError:
            raise UserError(f"-S {setting}: the value is not valid YAML.") from None
        except AttributeError, IndexError, TypeError, ValueError:
            raise UserError(f"-S {setting}: params.yaml has no such place.") from None
