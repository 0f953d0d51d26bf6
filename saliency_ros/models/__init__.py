"""One file a model, the controls and the registry."""
