"""The class's wall, made for a projector, and the presenter's controls over it."""
