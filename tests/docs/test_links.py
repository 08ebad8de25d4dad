"""The manual's links work, and each reader can reach all of their pages from their first."""

import re

import pytest

from tests.support import ROOT

DOCS = ROOT / "docs"
README = ROOT / "README.md"
PAGES = [README, *sorted(DOCS.rglob("*.md"))]
READERS = [DOCS / name for name in ("playing", "building", "making", "reference", "developing")]


def anchors(page):
    headings = re.findall(r"^#+ (.+)", page.read_text(encoding="utf-8"), re.MULTILINE)
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}


def links(page):
    """The file and the anchor of each link and picture."""
    found = re.findall(r"\]\((?!https?:)([^)#]*)#?([^)]*)\)", page.read_text(encoding="utf-8"))
    return [((page.parent / path).resolve() if path else page, anchor) for path, anchor in found]


def targets(page):
    return {target for target, _ in links(page)}


@pytest.mark.parametrize("page", PAGES, ids=lambda page: str(page.relative_to(ROOT)))
def test_links_lead_somewhere(page):
    for target, anchor in links(page):
        assert target.exists(), target
        assert not anchor or anchor in anchors(target), f"{target}#{anchor}"


@pytest.mark.parametrize("reader", READERS, ids=lambda reader: reader.name)
def test_a_readers_first_page_leads_to_all_their_others(reader):
    first = reader / "README.md"
    assert set(reader.rglob("*.md")) <= {first, *targets(first)}


def test_the_readme_leads_to_each_first_page_and_they_lead_to_every_page():
    firsts = {reader / "README.md" for reader in READERS}
    assert firsts <= targets(README)
    assert set(PAGES) <= {README, *firsts}.union(*map(targets, firsts))


def test_the_source_files_that_a_programmer_is_sent_to_exist():
    folders = "pimaze", "hardware", "physics", "tests", "docs"
    files = [path.as_posix() for name in folders for path in (ROOT / name).rglob("*.[pj][ys]")]
    text = " ".join(page.read_text(encoding="utf-8") for page in DOCS.glob("developing/*.md"))
    named = re.findall(r"`([a-z0-9_/]+\.(?:py|js))`", text)
    assert named
    assert [name for name in named if not any(file.endswith(f"/{name}") for file in files)] == []
