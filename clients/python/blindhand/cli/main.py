"""The `blindhand` command. Subcommands import what is heavy only when they run."""

import typer

app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)


@app.callback()
def main() -> None:
    """An AI opponent for tabletop games with hidden hands and decks."""
