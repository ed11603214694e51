"""Experiments from the published studies, run on request."""
