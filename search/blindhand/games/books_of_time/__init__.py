"""Books of Time. Its folders import one way: components, rules, then wire and ai, then hints."""
