"""The search for a game with no fitted policy, whose seats learn to play it as they search."""
