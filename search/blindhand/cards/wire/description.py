"""What a frontend needs to draw a card game and its moves, derived from its declarations."""

import functools
import inspect
from typing import Any

from google.protobuf.json_format import ParseDict

from blindhand.cards.deck import Card, Cards
from blindhand.cards.declarations import Audience, Number, Option, Zone
from blindhand.cards.layout import Kind, Layout, MoveType
from blindhand.cards.wire.notation import capital
from blindhand.core.names import fold, suggest
from blindhand.v1 import custom_pb2, house_rules_pb2

_LOOKS = ("spread", "stack", "centre")
_MOST_LISTED = 12  # of an option's numbers: a longer run of them is a field with bounds


def describe_table(layout: Layout) -> custom_pb2.CardTable:
    """Also refuses a look or a caption that fits nothing."""
    game, deck = layout.game, layout.deck
    for id_, caption in game.captions.items():
        if id_ not in deck.kinds or not isinstance(caption, str):
            raise layout.mistake("captions", f"must give text by a card's id, and {id_!r} does not")
    paragraphs = inspect.cleandoc(game.__doc__ or "").split("\n\n")
    numbers = [it for name, it in layout.numbers.items() if name not in ("turn", *layout.options)]
    described = {
        "rules": "\n\n".join(" ".join(each.split()) for each in paragraphs),
        "style": deck.style,
        "cards": [_card(layout, card) for card in deck.kinds],
        "attributes": list(deck.attributes),
        "zones": [_zone(layout, each.declared) for each in layout.zones.values()],
        "numbers": [
            _place(each.declared) | {"holds": each.kind.name.lower(), "shown": each.declared.shown}
            for each in numbers
        ],
        "verbs": [_verb(layout, each) for each in layout.verbs],
        "teams": [{"seats": list(team)} for team in game.teams],
        "usual_players": game.usual_players or min(game.player_counts),
        "match_to": game.match_to,
        "tally": game.tally,
    }
    return ParseDict(described, custom_pb2.CardTable())


def describe_option(option: Option) -> house_rules_pb2.HouseRule:
    choices = option.choices
    described: dict[str, Any] = {
        "name": option.name,
        "label": capital(option.label),
        "meaning": option.help,
        "default_value": option.default,
    }
    if isinstance(choices, range) and choices.step == 1 and len(choices) > _MOST_LISTED:
        described |= {"min": choices[0], "max": choices[-1]}
    elif not isinstance(option.default, bool):
        described["choices"] = [{"value": it, "label": capital(str(it))} for it in choices]
    return ParseDict(described, house_rules_pb2.HouseRule())


@functools.lru_cache(maxsize=4096)
def describe_move(layout: Layout, action: int) -> custom_pb2.CardMove:
    """The message is shared, so it must be copied and not changed."""
    verb, values = layout.verb_of(action), layout.arguments(action)
    cards = [*_namesakes(layout, verb.word), *(it for it in values if isinstance(it, Card))][:1]
    cards += [card for it in values if isinstance(it, Cards) for card in it]
    move = custom_pb2.CardMove(verb=verb.word, cards=[card.id for card in cards])
    for parameter, value in zip(verb.parameters, values, strict=True):
        ids = [card.id for card in value] if parameter.kind == Kind.CARDS else None
        move.arguments[parameter.name] = getattr(value, "id", value) if ids is None else ids
    return move


@functools.lru_cache(maxsize=256)
def _namesakes(layout: Layout, word: str) -> list[Card]:
    return [card for card in layout.deck.kinds if fold(card.id) == fold(word)]


def _card(layout: Layout, card: Card) -> dict[str, Any]:
    values = {name: getattr(card, name) for name in layout.deck.attributes}
    return {
        "id": card.id,
        "name": card.name,
        "copies": len(layout.deck.of(card)),
        "attributes": {name: value for name, value in values.items() if value is not None},
        "caption": layout.game.captions.get(card.id, ""),
    }


def _place(declared: Zone | Number) -> dict[str, Any]:
    return {
        "name": declared.name,
        "label": declared.label,
        "seen_by": declared.seen_by.value,
        "each_seat": declared.each_seat,
        "each": list(declared.each),
    }


def _zone(layout: Layout, zone: Zone) -> dict[str, Any]:
    if zone.look and zone.look not in _LOOKS:
        raise layout.mistake(zone.name, f"its look must be one of {', '.join(_LOOKS)}")
    if zone.look == "centre" and not zone.each_seat:
        raise layout.mistake(zone.name, "can lie in the centre only with each_seat=True")
    if zone.by and zone.by not in layout.deck.attributes:
        hint = suggest(zone.by, layout.deck.attributes)
        raise layout.mistake(zone.name, f"`by` must be an attribute of the cards{hint}")
    if zone.each_seat:
        usual = "centre" if zone.name == "trick" and zone.seen_by == Audience.ALL else "spread"
    else:
        usual = "stack" if zone.ordered or zone.seen_by != Audience.ALL else "spread"
    return _place(zone) | {"ordered": zone.ordered, "look": zone.look or usual, "by": zone.by}


def _verb(layout: Layout, verb: MoveType) -> dict[str, Any]:
    zone = zone_touched(layout, verb)
    if zone is not None and (not isinstance(zone, Zone) or zone.each_seat):
        raise layout.mistake(verb.name, "`at` must be a Zone that the seats share")
    return {
        "word": verb.word,
        "label": verb.label,
        "secret": verb.secret,
        "parameters": [{"name": it.name, "holds": it.kind.name.lower()} for it in verb.parameters],
        "zone": zone.name if zone else "",
    }


def zone_touched(layout: Layout, verb: MoveType) -> Zone | None:
    zone: Zone | None = getattr(layout.game, verb.name).verb.at
    return zone
