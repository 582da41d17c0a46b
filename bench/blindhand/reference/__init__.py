"""The rules again in plain Python: twins that tests and benchmarks hold the compiled rules to."""
