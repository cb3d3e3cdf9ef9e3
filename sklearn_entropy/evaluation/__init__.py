"""Comparing features and classifiers on shared, leak-free splits."""
