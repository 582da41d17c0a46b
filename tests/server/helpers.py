"""Ways to talk to a server that do not go through our own client, and to watch it."""

import json
import time
import urllib.error
import urllib.request
from concurrent.futures import Future
from threading import Thread
from typing import NamedTuple

import grpc

from blindhand.cli.serve import EXAMPLE
from blindhand.core.messages import from_tree
from blindhand.v1 import bot_pb2, bot_pb2_grpc

# With the example's own ask, one move is sure to hit, and the bot does not search.
STATE = json.loads(EXAMPLE.replace("hadean/2", "triassic/2"))["state"]
CHOOSE_MOVE = "/blindhand.v1.BotService/ChooseMove"

# No test waits for these to run out: they stand for "until it is stopped".
ENDLESS = {"playouts": 100_000_000}
PATIENCE = 60


class Reply(NamedTuple):
    status: int
    headers: object
    body: bytes

    def json(self):
        return json.loads(self.body)


def fetch(url, body=None, headers=None, method=None, context=None):
    """A dict is sent as JSON."""
    if isinstance(body, dict):
        body, headers = (
            json.dumps(body).encode(),
            {"content-type": "application/json", **(headers or {})},
        )
    request = urllib.request.Request(url, body, headers or {}, method=method)
    try:
        response = urllib.request.urlopen(request, timeout=PATIENCE, context=context)
    except urllib.error.HTTPError as error:
        response = error
    with response:
        return Reply(response.status, response.headers, response.read())


def move_request(**fields):
    return from_tree({"state": STATE, **fields}, bot_pb2.ChooseMoveRequest)


def bot_stub(server):
    return bot_pb2_grpc.BotServiceStub(grpc.insecure_channel(server.grpc))


def metric(server, name, **labels):
    return server.metric(name, **labels)


def eventually(condition):
    """Waits for something true, and returns it."""
    end = time.monotonic() + PATIENCE
    while not (result := condition()):
        assert time.monotonic() < end, "it never happened"
        time.sleep(0.01)
    return result


def wait_for_load(server, busy, queued=0):
    eventually(
        lambda: (
            metric(server, "blindhand_busy_workers") == busy
            and metric(server, "blindhand_queued_requests") == queued
        )
    )


def in_background(function, *args, **kwargs):
    outcome = Future()

    def run():
        try:
            outcome.set_result(function(*args, **kwargs))
        except Exception as error:
            outcome.set_exception(error)

    Thread(target=run, daemon=True).start()
    return outcome
