"""Metrics, the runner that saves them, and statistics over the saved rows."""
