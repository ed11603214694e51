"""One script per step of dvc.yaml."""

from pixgrove.project import timing as timing  # starts the clock
