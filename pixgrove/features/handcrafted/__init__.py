"""Pixels, HOG and local binary patterns."""
