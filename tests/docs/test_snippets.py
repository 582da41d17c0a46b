"""What the README and docs/ tell people to type works. TypeScript is in tests/frontends."""

import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.docs.snippets import ROOT, Snippet, name_of, pages, snippets_in

INTERPRETERS = {"sh": ["bash", "-euo", "pipefail", "-c"], "python": [sys.executable, "-c"]}


def run_in_order(snippets, server, folder):
    (folder / ".curlrc").write_text("fail-with-body\n")  # or a refused request would pass
    env = {name: value for name, value in os.environ.items() if not name.startswith("BLINDHAND_")}
    env |= {"PATH": f"{Path(sys.executable).parent}:{env['PATH']}", "CURL_HOME": str(folder)}
    for snippet in snippets:
        if snippet.mark == "file":
            (folder / snippet.note).write_text(snippet.aimed_at(server))
        elif snippet.mark is None and snippet.language in INTERPRETERS:
            command = [*INTERPRETERS[snippet.language], snippet.aimed_at(server)]
            done = subprocess.run(
                command, cwd=folder, env=env, input="", capture_output=True, text=True, timeout=120
            )
            assert done.returncode == 0, f"{snippet} failed:\n{done.stdout}{done.stderr}"


@pytest.mark.parametrize("page", pages(), ids=name_of)
def test_shell_and_python_snippets_run(page, server, tmp_path):
    run_in_order(snippets_in(page), server, tmp_path)


def test_a_request_that_the_server_refuses_fails_its_snippet(server, tmp_path):
    code = "curl http://127.0.0.1:8080/blindhand.v1.BotService/ChooseMove --json '{}'"
    with pytest.raises(AssertionError, match="invalid_argument"):
        run_in_order([Snippet("here", "sh", code, None, None)], server, tmp_path)


@pytest.mark.parametrize(
    "excerpt", [it for page in pages() for it in snippets_in(page) if it.mark == "from"], ids=str
)
def test_excerpts_are_what_their_files_say(excerpt):
    def lines(text):
        return "\n".join(line.strip() for line in text.splitlines())

    assert lines(excerpt.code) in lines((ROOT / excerpt.note).read_text())
