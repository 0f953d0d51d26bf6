"""What is measured of one map, and against what."""
