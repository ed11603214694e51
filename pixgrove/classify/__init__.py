"""Classifiers and their statistics."""
