"""One script per step of dvc.yaml."""
