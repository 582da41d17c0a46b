"""The record that a card game's rules work on, and what runs them, compiled or not."""
