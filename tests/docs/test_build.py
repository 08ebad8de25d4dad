"""The build instructions agree with each other, and nothing is wired before it is safe to."""

import re

from tests.support import ROOT

FIRST, HANDHELD, WIRING = (
    ROOT / "docs/building" / name for name in ("README.md", "handheld.md", "wiring.md")
)


def sections(page):
    """Each section's text on one line, by its anchor."""
    parts = re.split(r"^#+ (.*)\n", page.read_text(encoding="utf-8"), flags=re.M)
    return {
        title.lower().replace(" ", "-"): " ".join(text.split())
        for title, text in zip(parts[1::2], parts[2::2], strict=True)
    }


def test_the_wiring_table_feeds_the_pi_by_its_header_alone():
    (fed,) = re.findall(r"\| 5 V, after the switch \|(.*?)\|", sections(WIRING)["wiring"])
    assert "Pi pin 2" in fed and "socket" not in fed


def test_polarity_is_checked_before_any_part_that_it_could_destroy_is_on_the_supply():
    steps = sections(HANDHELD)["the-steps"]
    before, check, after = steps.partition("multimeter")
    assert check and "wiring diagram" not in before
    for part in "shifter", "capacitor":
        assert part in after and part not in before


def test_the_transistors_legs_are_named_in_their_order():
    text = sections(WIRING)["optional-parts"]
    assert re.search(r"BC337 .*flat .*collector \(C\), base \(B\) and emitter \(E\)", text)


def test_the_sense_hat_build_is_sent_to_no_advice_about_the_handhelds_wires():
    links = re.findall(r"\]\(([^)#]*)#(.*?)\)", sections(FIRST)["the-sense-hat-build"])
    assert links
    for name, anchor in links:
        assert not re.search("fuse|bare", sections(FIRST.with_name(name or FIRST.name))[anchor])
