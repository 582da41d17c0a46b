"""The npm package as users install it, the examples, and the docs' TypeScript."""

import json
import os
import subprocess

import pytest

from blindhand.check.host_games import compare
from blindhand.engine.catalog import Catalog
from tests.docs.snippets import ROOT, pages, snippets_in
from tests.release.record import EXPECTED

PACKAGE = ROOT / "clients" / "js"


def run(*command, folder=PACKAGE, **env):
    done = subprocess.run(
        command, cwd=folder, env={**os.environ, **env}, capture_output=True, text=True, timeout=300
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done


@pytest.fixture(scope="module")
def run_typescript(tmp_path_factory):
    """Checks and runs a program in a new project that has installed what `npm pack` made."""
    project = tmp_path_factory.mktemp("project")
    run("npm", "pack", "--pack-destination", project)
    (project / "package.json").write_text('{"type": "module"}')
    run("npm", "install", "--prefer-offline", *project.glob("*.tgz"), folder=project)

    def check_and_run(code):
        (project / "main.ts").write_text(code)
        compiler = PACKAGE / "node_modules" / ".bin" / "tsc"
        run(compiler, "--strict", "--module", "node20", "main.ts", folder=project)
        return run("node", "main.js", folder=project).stdout

    return check_and_run


@pytest.mark.parametrize(
    "snippet", [it for page in pages() for it in snippets_in(page) if it.runs_as("ts")], ids=str
)
def test_typescript_in_the_docs_compiles_and_runs(snippet, run_typescript, server):
    assert run_typescript(snippet.aimed_at(server))


def test_the_client_sends_its_token_streams_hints_and_names_mistakes(run_typescript, start_server):
    url = start_server(env={"BLINDHAND_TOKEN": "open-sesame"}).http
    printed = run_typescript(f"""
        import {{ Code, ConnectError, connect }} from "@blindhand/client";
        const report = (error: ConnectError) => console.log(Code[error.code], error.rawMessage);
        await connect("{url}").referee.listGames({{}}).catch(report);
        const {{ bot, referee }} = connect("{url}", {{ token: "open-sesame", timeoutMs: 60_000 }});
        await referee.newGame({{ game: "go-fsh" }}).catch(report);
        const {{ state }} = await referee.newGame({{ game: "go-fish", seed: "stream" }});
        for await (const hint of bot.streamHint({{ state, limits: {{ playouts: 100_000 }} }}))
            console.log(hint.final);
    """).splitlines()
    assert printed[0].startswith("Unauthenticated")
    assert printed[1].startswith("InvalidArgument game: ")
    assert (printed[2], printed[-1]) == ("false", "true")


def test_the_boardgame_io_example_finishes_a_game_by_the_librarys_rules(start_server):
    server = start_server()
    done = run("node", "examples/boardgame-io/dist/play.js", "a seed", BLINDHAND_URL=server.http)
    assert done.stderr == ""  # where boardgame.io reports invalid moves, and the bot failed calls
    assert server.log_text().count("ChooseMove") > 10
    assert compare(Catalog(), done.stdout.encode()).agreed == {"games": 1, "legal": 0, "scores": 1}


@pytest.mark.parametrize("game", ["quartetnary", "books-of-time", "go-fish"])
def test_the_plain_grpc_example_finishes_a_game(start_server, game):
    server = start_server("--workers", 1)  # the usual one has two decks, and would want one named
    *moves, last = run("node", "examples/grpc-js/play.js", server.grpc, game).stdout.splitlines()
    result = json.loads(last)
    assert len(moves) > 13
    assert result["scores"][result["winners"][0]] == max(result["scores"]) > 0


@pytest.mark.parametrize("version", ["0.42.2", "0.50.2"])
def test_npm_accepts_the_package_beside_boardgame_io(tmp_path, version):
    ours = json.loads((PACKAGE / "package.json").read_text())
    packages = {
        ".": {"dependencies": {"@blindhand/client": "*", "boardgame.io": version}},
        "node_modules/boardgame.io": {"name": "boardgame.io", "version": version},
        "node_modules/@blindhand/client": {
            key: ours[key] for key in ("name", "version", "peerDependencies")
        },
    }
    for folder, package in packages.items():
        (tmp_path / folder).mkdir(parents=True, exist_ok=True)
        (tmp_path / folder / "package.json").write_text(json.dumps(package))
    assert f"boardgame.io@{version}" in run("npm", "ls", "--all", "--prefix", tmp_path).stdout


def test_the_lock_file_names_no_registry():
    packages = json.loads((PACKAGE / "package-lock.json").read_text())["packages"]
    assert [name for name, each in packages.items() if "://" in each.get("resolved", "")] == []


def test_the_package_exports_all_that_the_release_did(run_typescript):
    released = json.loads((EXPECTED / "npm.json").read_text())
    values, types = ", ".join(released["values"]), ", ".join(released["types"])
    printed = run_typescript(
        f'import {{ {values} }} from "@blindhand/client";\n'
        f'import type {{ {types} }} from "@blindhand/client";\n'
        'const client: Blindhand = connect("http://127.0.0.1", { token: "t", timeoutMs: 1 });\n'
        f"console.log([client.bot, client.referee, {values}].every(Boolean));\n"
    )
    assert printed == "true\n"
    bot = 'require("@blindhand/client/boardgame.io").BlindhandBot'
    assert run("node", "--print", f"typeof {bot}.prototype.play").stdout == "function\n"
