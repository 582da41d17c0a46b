"""What hints cost, and how far their chances and grades can be trusted."""
