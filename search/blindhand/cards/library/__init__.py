"""The card games that every engine serves. Each file has a game's whole rules."""
