"""Pyramids, filters and resizing that several models share."""
