"""The browser table: static files that use only the public API."""

from pathlib import Path

FOLDER = Path(__file__).parent / "static"
