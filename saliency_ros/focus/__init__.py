"""From a prior to the picture that a detector is shown, and from its boxes back to the frame."""
