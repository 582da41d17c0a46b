"""This package holds what a player is told: the odds, the reasons and the events in words."""
