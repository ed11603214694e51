"""The feature sets are the packages beside this file that have a module `encoder`."""

from importlib import import_module
from pathlib import Path

from pixgrove.errors import UserError
from pixgrove.schema import Params

_FOLDER = Path(__file__).parent
FEATURE_SETS = tuple(sorted(file.parent.name for file in _FOLDER.glob("*/encoder.py")))
# Each of these has a stage that makes its model.
TRAINED = tuple(name for name in FEATURE_SETS if (_FOLDER / name / "train.py").is_file())


def params_class(features: str) -> type[Params]:
    """`HogBowParams` in `hog_bow/params.py`, and so on."""
    if features not in FEATURE_SETS:
        raise UserError(f"{features!r} is not a feature set. See `features` in params.yaml.")
    module = import_module(f"pixgrove.features.{features}.params")
    return getattr(module, f"{features.title().replace('_', '')}Params")
