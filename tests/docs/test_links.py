"""Links lead somewhere, and the README lists every page."""

import re

import pytest

from tests.docs.snippets import ROOT, name_of, pages


def links_in(page):
    """Each link to the project's own files, as a path and an anchor."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text())
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def anchors_in(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(), re.MULTILINE)
    return {re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings}


@pytest.mark.parametrize("page", [*pages(), ROOT / "DEVELOPERS.md"], ids=name_of)
def test_links_lead_to_a_file_and_a_heading_that_exist(page):
    broken = [
        f"{path}#{anchor}"
        for path, anchor in links_in(page)
        if not path.exists() or (anchor and anchor not in anchors_in(path))
    ]
    assert broken == []


def test_the_readme_links_to_every_page():
    readme, *others = pages()
    linked = {path for path, _ in links_in(readme)}
    assert [name_of(page) for page in others if page.resolve() not in linked] == []
