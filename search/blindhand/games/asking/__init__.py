"""What Quartets and Go Fish share: games of asking for cards."""
