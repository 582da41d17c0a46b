"""From what a user asks for to a checked Plan and Goal, and from a Plan back to its game."""

import itertools
import re
from collections.abc import Mapping
from typing import Any, NamedTuple

from google.protobuf.json_format import MessageToDict

from blindhand.arena.aims import aim_of
from blindhand.arena.entrants import Entry
from blindhand.arena.results import Aim, Goal, Plan, Sweep
from blindhand.arena.sources import digest_of_object, digest_of_weights
from blindhand.arena.specs import WEIGHTS
from blindhand.cards.ai.fitted import Weights, weights_name
from blindhand.cards.game import AdaptedCardGame
from blindhand.core.errors import InvalidArgumentError, quote, within
from blindhand.core.messages import from_tree, squash
from blindhand.custom.game import WrittenGame
from blindhand.engine.call import ENGINE_VERSION
from blindhand.engine.catalog import Catalog, Games
from blindhand.engine.referee import check_players, deal
from blindhand.games.game import Game
from blindhand.games.parts.components import ComponentGame, with_components
from blindhand.v1 import referee_pb2

DEFAULT_DEALS = 200
MOST_DEALS_UNLESS_TOLD = 100_000  # under a stopping rule


def make_plan(
    game: Game,
    entries: list[Entry],
    *,
    players: int | None,
    seed: str,
    ladder: str | None,
    sweep: str | None,
    mixed: bool,
    options: Mapping[str, object],
    components: bytes | None,
    move_cap: int | None,
) -> tuple[Plan, list[Entry]]:
    """Also gives an entry for each of the plan's bots, of which a ladder makes more."""
    if not entries:
        raise InvalidArgumentError("bots", "give one bot, a hero and a field, or more")
    if move_cap is not None and move_cap < 1:
        raise InvalidArgumentError("move_cap", f"must be at least 1, not {move_cap}")
    if players is None:
        fewest = len(entries) if mixed else min(len(entries), 2)
        counts = game.usual_players, *game.player_counts
        players = next((count for count in counts if count >= fewest), game.player_counts[-1])
    check_players(game, players)

    def set_up(given: Mapping[str, object]) -> _SetUp:
        return _set_up(game, players, seed, given, components)

    if sweep is None:
        swept, (fields, loaded, aim) = None, set_up(options)
    else:
        option, values = _read_sweep(sweep, options)
        each = [set_up({**options, option: value}) for value in values]
        if len({it.aim for it in each}) > 1:
            cause = "the game is co-operative with only some of these values; run them apart"
            raise InvalidArgumentError("sweep", cause)
        swept, (_, loaded, aim) = Sweep(option, values, [it.fields for it in each]), each[0]
        fields = MessageToDict(read_options(game, options), preserving_proto_field_name=True)
    teams = list(map(sorted, game.teams(players))) if aim == "contest" else [list(range(players))]
    if mixed and len(teams) < len(entries):
        cause = f"{len(entries)} bots need {len(entries)} sides, not {len(teams)}"
        raise InvalidArgumentError("players", cause)

    field_size = len(entries) - 1
    if ladder is not None:
        if field_size > 1 and not mixed:
            cause = f"needs one hero and one field, not {len(entries)} bots"
            raise InvalidArgumentError("ladder", cause)
        ladder, heroes = _read_ladder(ladder, entries[0])
        entries = [*heroes, *entries[1:]]
    bots = range(len(entries))
    pairings: list[tuple[int, ...]]
    if aim != "contest":
        pairings = [(bot,) for bot in bots]
    elif not field_size:
        pairings = [(bot, bot) for bot in bots]
    elif ladder or mixed:
        pairings = [(hero, *bots[-field_size:]) for hero in bots[:-field_size]]
    elif len(teams) == 2 or len(bots) == 2:
        pairings = list(itertools.combinations(bots, 2))
    else:  # one A among Bs is another match than one B among As
        pairings = list(itertools.permutations(bots, 2))
    if swept:
        if len(pairings) > 1 or ladder:
            cause = "repeats one match, so it takes no round robin, ladder or comparison of bots"
            raise InvalidArgumentError("sweep", cause)
        pairings *= len(swept.values)
    specs = [entry.spec for entry in entries]
    labels = [spec.label for spec in specs]
    names = [spec.label or str(spec) for spec in specs]
    if twice := [label for label in labels if label and names.count(label) > 1]:
        raise InvalidArgumentError("bots", f"two are called {quote(twice[0])}")

    sources = {entry.spec.target: entry.digest for entry in entries}
    if isinstance(game, WrittenGame):
        sources[game.id] = digest_of_object(game.author_class)
    sources |= _weights_digests(game, entries)
    plan = Plan(
        engine_version=ENGINE_VERSION,
        game=game.id,
        players=players,
        seed=seed,
        options=fields,
        components=loaded,
        move_cap=move_cap or game.move_cap,
        bots=[str(spec) for spec in specs],
        pairings=pairings,
        ladder=ladder,
        labels=labels if any(labels) else [],
        teams=teams if len(teams) < players else None,
        sources={name: digest for name, digest in sources.items() if digest},
        aim=aim,
        sweep=swept,
    )
    return plan, entries


class _SetUp(NamedTuple):
    fields: dict[str, Any]
    components: dict[str, Any] | None
    aim: Aim


def _set_up(
    game: Game, players: int, seed: str, options: Mapping[str, object], components: bytes | None
) -> _SetUp:
    request = read_options(game, options)
    loaded = None if components is None else _load_and_choose(game, components, request)
    fields = MessageToDict(request, preserving_proto_field_name=True)
    request.MergeFrom(from_tree({"players": players, "seed": seed}, type(request)))
    deal(game, request)  # finds what is wrong with the options before any worker starts
    return _SetUp(fields, loaded, aim_of(game, request))


def _read_sweep(sweep: str, options: Mapping[str, object]) -> tuple[str, list[str]]:
    option, _, listed = (part.strip() for part in sweep.partition("="))
    values = [value.strip() for value in listed.split(",")]
    if not (option and all(values)):
        cause = f"expected an option and its values, as in hand_size=5,7, not {quote(sweep)}"
    elif len(set(values)) < len(values):
        cause = "a value is given twice"
    elif option in options:
        cause = f"{quote(option)} is also given as an option"
    else:
        return option, values
    raise InvalidArgumentError("sweep", cause)


def _weights_digests(game: Game, entries: list[Entry]) -> dict[str, str]:
    """Covers the files that our bots play a card game by, and checks those that they name."""
    digests = {}
    for entry in entries:
        if not isinstance(game, AdaptedCardGame):
            if entry.weights is not None:
                raise InvalidArgumentError(WEIGHTS, f"{game.id} is no CardGame, so it takes none")
        elif entry.weights:
            name = entry.spec.options[WEIGHTS]
            try:
                Weights(game.rules, entry.weights)
            except InvalidArgumentError as error:
                raise InvalidArgumentError(name, str(error)) from None
            digests[name] = digest_of_weights(entry.weights)
        elif entry.weights is None and entry.spec.is_ours and entry.spec.target != "random":
            digests[weights_name(game.id)] = digest_of_weights(game.rules.read_weights())
    return digests


def make_goal(deals: int | None, within: float | None, sprt: tuple[float, float] | None) -> Goal:
    if deals is not None and deals < 1:
        raise InvalidArgumentError("deals", f"must be at least 1, not {deals}")
    if within is not None and sprt is not None:
        raise InvalidArgumentError("within", "give one stopping rule: within, or sprt")
    if within is not None and not 0 < within < 0.5:
        raise InvalidArgumentError("within", "must be more than 0 and less than 50 points")
    if sprt is not None and not 0 < sprt[0] < sprt[1] < 1:
        raise InvalidArgumentError("sprt", "needs two win shares inside 0 to 100%, the lower first")
    default = MOST_DEALS_UNLESS_TOLD if within or sprt else DEFAULT_DEALS
    return Goal(deals=deals or default, within=within, sprt=sprt)


def game_of(plan: Plan, games: Games) -> Game:
    game = Catalog(games).find(plan.game)
    if plan.components is not None and isinstance(game, ComponentGame):
        game.load_components(from_tree(plan.components, game.components_type))
    return game


def new_game_request(plan: Plan, pairing: int) -> referee_pb2.NewGameRequest:
    options = plan.sweep.options[pairing] if plan.sweep else plan.options
    return from_tree({**options, "players": plan.players}, referee_pb2.NewGameRequest)


def _read_ladder(ladder: str, hero: Entry) -> tuple[str, list[Entry]]:
    """The option, and the hero at each of its values."""
    parts = re.fullmatch(r"(\w+)=([0-9]{1,12}(?:,[0-9]{1,12})*)", ladder)
    if parts is None:
        cause = f"expected an option and its values, as in playouts=100,1000, not {quote(ladder)}"
        raise InvalidArgumentError("ladder", cause)
    rungs = []
    for value in sorted({int(value) for value in parts[2].split(",")}):
        spec = hero.spec.with_option(parts[1], str(value))
        spec = spec.with_label(f"{spec.label}:{parts[1]}={value}") if spec.label else spec
        rungs.append(hero._replace(spec=spec))
    if not (added := spec.options.keys() - hero.spec.options.keys()):
        raise InvalidArgumentError("ladder", f"{parts[1]} does not change how a bot plays")
    return added.pop(), rungs


def read_options(game: Game, options: Mapping[str, object]) -> referee_pb2.NewGameRequest:
    """Takes `start_seat`, and paths inside the game's setup such as `rules.hand_size`.

    A house rule may leave out `rules.`, and a list such as `ranks` may be text with commas.
    """
    request = referee_pb2.NewGameRequest()
    for path, value in options.items():
        names = path.split(".")
        if path != "start_seat":
            if game.field not in request.DESCRIPTOR.fields_by_name:
                raise InvalidArgumentError("option", f"{game.id} has no option but start_seat")
            if game.field == "custom":
                names.insert(0, "options")
            elif squash(names[0]) in (squash(rule.name) for rule in game.describe().house_rules):
                names.insert(0, "rules")
            elif squash(path) == "ranks" and isinstance(value, str):
                value = [rank.strip() for rank in value.split(",")]
            names.insert(0, game.field)
        tree = value
        for name in reversed(names):
            tree = {name: tree}
        request.MergeFrom(from_tree(tree, type(request)))
    return request


def _load_and_choose(
    game: Game, document: bytes, request: referee_pb2.NewGameRequest
) -> dict[str, Any]:
    """Loads a deck or component set, and has the request name it unless it names another."""
    game = with_components(game, "load")
    with within("load"):
        components = game.read_components(document)
        name = game.load_components(components).name
    setup = getattr(request, game.field)
    [chooser] = (field.name for field in setup.DESCRIPTOR.fields if field.name.endswith("_name"))
    setattr(setup, chooser, getattr(setup, chooser) or name)
    return MessageToDict(components)
