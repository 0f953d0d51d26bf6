"""Reads and writes bags. The containers are read here, because rosbags refuses any that is cut off."""
