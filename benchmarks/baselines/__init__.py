"""What people usually write, for the benchmarks to be measured against."""
