"""The `saliency` command and the node executable: the only places that print or exit."""
