"""Measures a detector on the letterbox, on fixed tiles and with `focus`."""
