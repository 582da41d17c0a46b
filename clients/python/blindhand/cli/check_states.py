"""`blindhand check` for a file of states, a record, or a host's games."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import typer

from blindhand.cli import options
from blindhand.cli.output import print_json, say
from blindhand.core.errors import InvalidArgumentError

if TYPE_CHECKING:
    from blindhand.check.host_games import Comparison
    from blindhand.engine.catalog import Catalog
    from blindhand.engine.state_check import Verdict
    from blindhand.games.game import Game


def names_a_file(argument: str, catalog: "Catalog") -> bool:
    is_game = any(argument == game.id for game in catalog)
    return not is_game and (argument == "-" or Path(argument).exists() or "." in argument)


def check_states(
    catalog: "Catalog", game: "Game | None", file: str, data: bytes, as_json: bool
) -> None:
    from blindhand.check import host_games
    from blindhand.engine import state_check

    with options.naming_file(file):
        is_hosts = host_games.holds_histories(data)
        verdict = (host_games.compare if is_hosts else state_check.check_states)(catalog, data)
        if game not in (None, verdict.game):
            raise InvalidArgumentError("", f"holds states of {verdict.game.id}")
    refusals = [{"field": each.field, "cause": each.cause} for each in verdict.refusals]
    if isinstance(verdict, host_games.Comparison):
        if as_json:
            print_json({"states": verdict.states, "refusals": refusals, "agreed": verdict.agreed})
        else:
            for line in _differences(verdict):
                say(line)
    elif as_json:
        rules, exceptions, left_open = verdict.found or (None, [], {})
        found = {"rules": rules, "except": exceptions, "open": left_open}
        print_json({"states": verdict.states, "refusals": refusals, **found})
    else:
        for line in _findings(verdict):
            say(line)
    if verdict.refusals:
        raise typer.Exit(1)


def _differences(comparison: "Comparison") -> Iterator[str]:
    yield from (f"Differs: {refusal}" for refusal in comparison.refusals)
    agreed = comparison.agreed
    yield (
        f"Games that agree: {agreed['games']:,} of {comparison.states:,}. "
        f"Lists of legal moves that agree: {agreed['legal']:,}. "
        f"Final scores that agree: {agreed['scores']:,}."
    )


def _findings(verdict: "Verdict") -> Iterator[str]:
    yield from (f"Refused: {refusal}" for refusal in verdict.refusals)
    what = f"All {verdict.states} states are" if verdict.states > 1 else "It is"
    if not verdict.refusals:
        yield f"{what} sound."
    rules, exceptions, left_open = verdict.found or (verdict.declared, [], {})
    quoted = f'"rules": {json.dumps(rules)}'
    if exceptions:
        yield f"All but {len(exceptions)} of the {verdict.states} states are true with {quoted}"
        yield f"Look for a slip in the log of states[{exceptions[0]}], the first of the others."
    elif rules != verdict.declared:
        lead = f"{what} true" if verdict.refusals else "The game seems to be played"
        yield f"{lead} with {quoted}"
    elif verdict.refusals and verdict.game.describe().house_rules:
        yield "No house rules were found that would make it all true."
    if left_open and (exceptions or rules != verdict.declared):
        yield "The states leave these open, so take them from your own rules:"
        for name, values in left_open.items():
            *others, last = (json.dumps(value) for value in values)
            yield f"  {name} may be {', '.join(others)} or {last}"
