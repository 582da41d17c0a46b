"""The `blindhand` command, one module a subcommand."""
