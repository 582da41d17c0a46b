"""Fitting a game's policy by self-play. What is learnt, and how, is up to the game's Trainer."""
