"""A trainer for each algorithm: a function from a recipe and a monitor to a fitted estimator."""
