"""Request in, response out, with no network."""
