"""What the bot tells a person about a turn."""
