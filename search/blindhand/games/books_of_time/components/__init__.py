"""Component sets: their checks, their English, and the tables that compiled code reads."""
