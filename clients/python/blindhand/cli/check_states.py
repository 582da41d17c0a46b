"""`blindhand check` for a file of states or a record."""

import json
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from blindhand.cli import options
from blindhand.cli.output import print_json, say
from blindhand.core.errors import InvalidArgumentError

if TYPE_CHECKING:
    from blindhand.engine.catalog import Catalog
    from blindhand.games.game import Game


def names_a_file(argument: str, catalog: "Catalog") -> bool:
    is_game = any(argument == game.id for game in catalog)
    return not is_game and (argument == "-" or Path(argument).exists() or "." in argument)


def check_states(
    catalog: "Catalog", game: "Game | None", file: str, data: bytes, as_json: bool
) -> None:
    from blindhand.engine import state_check

    with options.naming_file(file):
        verdict = state_check.check_states(catalog, data)
        if game not in (None, verdict.game):
            raise InvalidArgumentError("", f"holds states of {verdict.game.id}")
    if as_json:
        refusals = [{"field": each.field, "cause": each.cause} for each in verdict.refusals]
        print_json({"states": verdict.states, "refusals": refusals, "rules": verdict.rules})
    else:
        for refusal in verdict.refusals:
            say(f"Refused: {refusal}")
        what = f"All {verdict.states} states are" if verdict.states > 1 else "It is"
        rules = f'"rules": {json.dumps(verdict.rules)}'
        if not verdict.refusals:
            say(f"{what} sound.")
        if verdict.rules is None or verdict.rules == verdict.declared:
            if verdict.refusals and verdict.game.describe().house_rules:
                say("No house rules were found that would make it all true.")
                if verdict.states > 1:
                    say(
                        "One slip in one log is enough for that: try fewer states, or earlier ones."
                    )
        elif verdict.refusals:
            say(f"{what} true with {rules}")
        else:
            say(f"The game seems to be played with {rules}")
    if verdict.refusals:
        raise typer.Exit(1)
