"""Entropy along a sequence: sliding windows, and the low-complexity intervals that they find."""
