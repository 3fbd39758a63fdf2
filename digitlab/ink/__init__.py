"""From strokes and pictures to the grids of numbers that models read."""
