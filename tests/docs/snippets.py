"""Finds the code blocks of the README and docs/.

Every sh, python and ts block is run, unless the line above it says otherwise:

    <!-- not run: why -->
    <!-- file: name -->      saved under that name, for the blocks after it
    <!-- from: path -->      an excerpt of that file, and checked to be one
"""

import re
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).parents[2]

_BLOCK = re.compile(
    r"(?:^<!-- (?P<mark>not run|file|from): (?P<note>[^\n]+?) -->\n+)?"
    r"^```(?P<language>\w*)\n(?P<code>.*?)^```$",
    re.MULTILINE | re.DOTALL,
)
_SPELLINGS = {"bash": "sh", "shell": "sh", "py": "python", "typescript": "ts"}


@dataclass(frozen=True)
class Snippet:
    place: str
    language: str
    code: str
    mark: str | None
    note: str | None

    def __str__(self):
        return self.place

    def runs_as(self, language):
        return self.mark is None and self.language == language

    def aimed_at(self, server):
        """The code, with a test's own server in place of the default addresses."""
        code = re.sub(r"(127\.0\.0\.1|localhost):50051", server.grpc, self.code)
        return re.sub(r"(http://)?(127\.0\.0\.1|localhost):8080", server.http, code)


def pages():
    return [ROOT / "README.md", *sorted(ROOT.glob("docs/**/*.md"))]


def name_of(page):
    return page.relative_to(ROOT).as_posix()


def snippets_in(page):
    text = page.read_text()
    for block in _BLOCK.finditer(text):
        line = text.count("\n", 0, block.start("code"))
        language = _SPELLINGS.get(block["language"], block["language"])
        place = f"{name_of(page)}:{line}"
        yield Snippet(place, language, block["code"], block["mark"], block["note"])
