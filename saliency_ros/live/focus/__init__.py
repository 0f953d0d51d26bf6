"""`focus` in the node: pictures out to a detector, and its answers back to the frame."""
