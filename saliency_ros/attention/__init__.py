"""From a map to object scores, salient regions and overlays."""
