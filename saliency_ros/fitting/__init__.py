"""Fits `road` and `position` to labelled frames, and cross-validates them."""
