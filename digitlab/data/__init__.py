"""Data sets: shipped, generated, collected, and in the files that people bring."""
