"""A fitted model as plain data, so that storing it needs no pickle."""

from dataclasses import dataclass
from typing import Any

import numpy as np


@dataclass(frozen=True)
class Model:
    facts: dict[str, Any]  # fit for JSON
    arrays: dict[str, np.ndarray]
