"""What the settings that every model has put around it."""
