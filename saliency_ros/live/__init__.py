"""The live node without its ROS wiring: recent frames, a worker for each model, and health."""
