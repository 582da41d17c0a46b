"""What a frontend is told of a card game: its description, its moves' parts and its events."""

import json
import random
import re

import pytest
from google.protobuf.json_format import MessageToDict

from blindhand.cards import Zone, move
from blindhand.cards.game import AdaptedCardGame
from blindhand.cards.library.expeditions import Expeditions
from blindhand.client import Client
from blindhand.core.errors import InvalidArgumentError

CLIENT = Client()
GAMES = {it.id: it for it in CLIENT.list_games().games if it.custom.HasField("card_table")}
READER = {"seat_names": ["Ada", "Bo"], "viewer": 1}


def steps_of(game, seed):
    """Yields each move with the answer to it, and the deal first."""
    rng, table = random.Random(seed), CLIENT.new_game(game=game, seed=str(seed), **READER)
    yield None, table
    while not table.over:
        chosen = rng.choice(CLIENT.list_moves(state=table.state).moves)
        table = CLIENT.apply_move(state=table.state, move=chosen, **READER)
        yield chosen, table


def flat(data):
    values = data.values() if isinstance(data, dict) else data
    return [
        it for each in values for it in (flat(each) if isinstance(each, list | dict) else [each])
    ]


@pytest.mark.parametrize("game", GAMES)
def test_the_description_fits_views_and_moves_and_events_name_no_unseen_card(game):
    described, seen = GAMES[game].custom.card_table, set()
    verbs, names = (
        {it.word: it for it in described.verbs},
        {it.id: it.name for it in described.cards},
    )
    for chosen, table in steps_of(game, 0):
        view = MessageToDict(CLIENT.view(state=table.state, seat=1).state)["custom"]["view"]
        assert view["zones"].keys() == {it.name for it in described.zones}
        assert view["numbers"].keys() == {it.name for it in described.numbers}
        seen |= {*flat(view["zones"]), *flat(view["history"][-1].get("seen", {}))}
        if chosen:
            verb = verbs[chosen.card_move.verb]
            arguments = MessageToDict(chosen.card_move.arguments)
            assert arguments.keys() == {it.name for it in verb.parameters}
            assert all(names[card] in chosen.label for card in chosen.card_move.cards)
            seen |= set() if verb.secret else set(flat(arguments))
        for event in table.events:
            assert re.fullmatch(r"[^a-z][^{}_\[\]]*\.", event.text), event
            assert set(json.loads(event.args.get("cards", "[]"))) <= seen, event
            assert {
                card for card, name in names.items() if re.search(rf"{name}(?!\w)", event.text)
            } <= seen, event


def test_a_trick_is_told_with_who_played_each_card_and_who_took_it():
    plays, mover, tricks = {}, None, 0
    for chosen, table in steps_of("spades", 1):
        if chosen and chosen.card_move.cards:
            plays[mover] = chosen.card_move.cards[0]
        for event in (it for it in table.events if "seats" in it.args):
            seats, cards = (json.loads(event.args[name]) for name in ("seats", "cards"))
            assert dict(zip(seats, cards, strict=True)) == plays
            assert event.text == f"{['Ada', 'You', 'Seat 2', 'Seat 3'][event.seat]} took the trick."
            assert table.over or event.seat == table.to_move
            tricks += 1
        mover = table.to_move
    assert tricks == 13


@pytest.mark.parametrize(
    ("members", "cause"),
    [
        ({"extra": Zone(look="fan")}, "look must be one of"),
        ({"extra": Zone(look="centre")}, "each_seat"),
        ({"extra": Zone(by="color")}, "colour"),
        ({"captions": {"B11": "Eleven"}}, "B11"),
        ({"tally": "low"}, "penalties"),
        ({"rest": move("Rest", at="deck")(lambda self: None)}, "must be a Zone"),
    ],
)
def test_a_look_that_fits_nothing_is_refused(members, cause):
    with pytest.raises(InvalidArgumentError, match=cause):
        AdaptedCardGame(type("Prototype", (Expeditions,), members))
