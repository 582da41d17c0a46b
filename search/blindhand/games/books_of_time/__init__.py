"""Books of Time. docs/books-of-time.md has the rulings, and a map of this folder."""
