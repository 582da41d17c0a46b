"""The engine turns a request into a response, with no network."""
