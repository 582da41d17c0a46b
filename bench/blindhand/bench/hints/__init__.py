"""What hints cost, and how far their chances can be trusted."""
