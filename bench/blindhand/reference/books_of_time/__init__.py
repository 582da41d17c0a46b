"""Books of Time in plain Python, and component sets to try it on."""
