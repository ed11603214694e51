"""One script per step of dvc.yaml."""

import gc

from pixgrove.project import timing as timing  # starts the clock

gc.set_threshold(200_000)  # imports make many objects and no garbage
