"""What every layer needs: errors, names and the reading of files. Plain Python, and no game."""
