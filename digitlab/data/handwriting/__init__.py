"""A seeded generator of pen strokes: digits in many styles, and things that are not digits."""
