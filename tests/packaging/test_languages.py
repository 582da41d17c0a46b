"""The guide's buf commands, and the Go example against a real server."""

import os
import re
import shutil
import subprocess
from pathlib import Path

import pytest

from tests.docs.snippets import snippets_in

ROOT = Path(__file__).parents[2]
GUIDE = ROOT / "docs/guides/other-languages.md"
DEBIANS_GO_PACKAGES = "/usr/share/gocode"


@pytest.fixture
def checkout(tmp_path):
    for folder in ("protos", "clients/buf", "clients/go"):
        shutil.copytree(ROOT / folder, tmp_path / folder)
    return tmp_path


def generate(language, checkout):
    lines = (line for block in snippets_in(GUIDE) for line in block.code.splitlines())
    [command] = (line for line in lines if f"clients/buf/{language}.yaml" in line)
    subprocess.run(command, shell=True, cwd=checkout, check=True)
    return checkout / command.split()[-1]


def test_the_go_example_finishes_a_game(checkout, server):
    folder = checkout / "gopath/src/example.com/play"
    shutil.move(generate("go", checkout), folder)
    env = {**os.environ, "GO111MODULE": "off", "GOPATH": f"{checkout}/gopath:{DEBIANS_GO_PACKAGES}"}
    command = ["go", "run", ".", "-server", server.grpc]
    printed = subprocess.check_output(command, cwd=folder, env=env, text=True, timeout=600)
    scores = re.search(r"Scores: \[(\d+) (\d+)\] Winners: \[(\d)\]\n$", printed).groups()
    *books, winner = map(int, scores)
    assert (sum(books), books[winner]) == (13, max(books))
    assert not subprocess.check_output(["gofmt", "-l", "main.go"], cwd=folder)


@pytest.mark.parametrize(
    ("language", "file", "lines"),
    [
        (
            "java",
            "src/main/java/com/blindhand/v1/BotServiceGrpc.java",
            ["package com.blindhand.v1;", "com.blindhand.v1.ChooseMoveResponse chooseMove("],
        ),
        (
            "csharp",
            "Generated/BotGrpc.cs",
            ["namespace Blindhand.V1", "global::Blindhand.V1.ChooseMoveResponse ChooseMove("],
        ),
    ],
)
def test_a_template_gives_a_client_in_the_languages_own_package(language, file, lines, checkout):
    code = (generate(language, checkout) / file).read_text()
    assert [line for line in lines if line not in code] == []
