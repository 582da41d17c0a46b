"""`blindhand tune`: runs the self-play loop of `blindhand.learning` on a pool of workers."""
