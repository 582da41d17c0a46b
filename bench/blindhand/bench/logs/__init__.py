"""Studies of the belief on other rules and imperfect logs: `python -m blindhand.bench.logs`."""
