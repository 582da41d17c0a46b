"""This package reads a game's public log: it checks it, and explains or repairs its faults."""
