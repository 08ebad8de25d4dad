from tests.support import ROOT, pimaze
from tests.tools.service.boot_files import files_under

DOT = ROOT / "examples/dot.py"
COPY, DROP_IN = "etc/pimaze/app.py", "etc/systemd/system/pimaze.service.d/20-app.conf"


def service(verb, card, *flags):
    return pimaze("service", verb, "--root", card, "--yes", *flags)


def test_an_app_outlives_an_upgrade_until_the_game_is_asked_for(card):
    service("install", card)
    game = files_under(card)
    assert service("install", card, "--app", DOT).status == 0
    assert "No file needs to change" in service("install", card).out
    assert f"--app /{COPY}" in (card / DROP_IN).read_text()
    service("install", card, "--no-app")
    assert files_under(card) == game | {COPY: DOT.read_bytes()}


def test_uninstall_keeps_only_the_copy(card):
    service("install", card, "--app", DOT)
    service("uninstall", card)
    assert ((card / COPY).exists(), (card / DROP_IN).parent.exists()) == (True, False)


def test_a_broken_or_missing_app_changes_nothing(card, tmp_path):
    before = files_under(card)
    (tmp_path / "broken.py").write_text("import pimaze\nclass Dot(\n")
    for name, reason in ("broken.py", "line 2"), ("missing.py", "No such file"):
        status, _, error = service("install", card, "--app", tmp_path / name)
        assert (status, reason in error, files_under(card)) == (2, True, before)
