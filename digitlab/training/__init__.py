"""Recipes, a trainer for each framework, and background jobs."""
