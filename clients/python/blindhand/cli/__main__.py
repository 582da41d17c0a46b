"""`python -m blindhand.cli` is the same as `blindhand`."""

from blindhand.cli.main import app

if __name__ == "__main__":  # a worker process imports this module too
    app(prog_name="blindhand")
