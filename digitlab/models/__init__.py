"""Trained models as plain arrays, and the NumPy that runs them."""
