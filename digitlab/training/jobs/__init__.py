"""The queue of training and import jobs, and the process that runs them."""
