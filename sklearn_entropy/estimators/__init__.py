"""The scikit-learn estimators: validation and names around the kernels."""
