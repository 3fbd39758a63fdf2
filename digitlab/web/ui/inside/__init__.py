"""The steps of the Inside page, a file for each."""
