"""Pyramids, resampling and filters that several models share."""
