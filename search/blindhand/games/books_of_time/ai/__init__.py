"""How the bot values and chooses moves."""
