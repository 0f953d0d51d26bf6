"""A module or a subpackage for each model, the controls and the registry."""
