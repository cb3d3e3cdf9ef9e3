"""Compiled numerics on plain arrays. Nothing here knows about text or scikit-learn."""
