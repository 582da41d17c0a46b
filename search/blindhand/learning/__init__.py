"""Small networks and their fit by self-play, for every game. Start at network.pxd."""
