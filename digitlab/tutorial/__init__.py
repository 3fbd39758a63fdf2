"""A recipe as the short script that a tutorial would give, in the recipe's own framework."""
