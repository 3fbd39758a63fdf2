"""Ink in, answers out: segmentation, rejection, and every model's answer."""
