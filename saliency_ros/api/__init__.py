"""What users import from the top package. The commands are thin callers of it."""
