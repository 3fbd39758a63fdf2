"""Models from other frameworks, copied into DigitLab's own form."""
