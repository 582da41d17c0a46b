"""`blindhand check --game`: the promises that a game must keep, tried on random games."""
