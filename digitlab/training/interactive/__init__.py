"""Training that a visitor drives, a step at a time."""
