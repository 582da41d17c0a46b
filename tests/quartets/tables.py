"""Small games of Quartets, written short: a1 is the first card of set a."""

from blindhand.v1 import game_pb2, quartets_pb2
from tests.playing import ENGINE

QUARTETS = ENGINE.catalog.find("quartetnary")


def deck_of(sets):
    return {"sets": [{"id": s, "cards": [{"id": f"{s}{k}"} for k in "1234"]} for s in sets]}


def event(text):
    """As "0 hits 1 a2", "0 misses 1 a2", "0 draws" or "0 lays a"."""
    seat, verb, *rest = text.split()
    if verb == "draws":
        return quartets_pb2.QuartetsEvent(draw={"seat": int(seat)})
    if verb == "lays":
        return quartets_pb2.QuartetsEvent(lay={"seat": int(seat), "set": rest[0]})
    ask = {"seat": int(seat), "target": int(rest[0]), "card": rest[1], "hit": verb == "hits"}
    return quartets_pb2.QuartetsEvent(ask=ask)


def events(*texts):
    return [event(text) for text in texts]


def state(*hands, deck="", sets="abc", laid=(), log=(), to_move=0, **fields):
    """A hand or the deck is its cards, or only their number."""
    players = [
        {"hand_size": hand} if isinstance(hand, int) else {"hand": hand.split()} for hand in hands
    ]
    for player, sets_laid in zip(players, laid, strict=False):
        player["laid"] = list(sets_laid)
    fields |= {"deck_size": deck} if isinstance(deck, int) else {"deck": deck.split()}
    fields |= {"custom_deck": deck_of(sets), "log": events(*log), "to_move": to_move}
    return game_pb2.GameState(quartets={"players": players, **fields})


def position(*hands, **fields):
    return QUARTETS.decode(state(*hands, **fields))


def ask(before, target, card):
    return before.after(before.read_move(game_pb2.Move(notation=f"ask {target} {card}")))


def hands(of):
    return [" ".join(player.hand) for player in of.encode().quartets.players]


def log(of):
    return list(of.encode().quartets.log)


def twins_log(twin):
    fields = {"ask": ("seat", "target", "card", "hit"), "draw": ("seat",), "lay": ("seat", "set")}
    return [
        quartets_pb2.QuartetsEvent(**{kind: dict(zip(fields[kind], values, strict=False))})
        for kind, *values in twin.log
    ]
