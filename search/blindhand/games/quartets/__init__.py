"""QUARTETnary, and Quartets with any deck. The rules are in docs/reference/quartetnary.md."""
