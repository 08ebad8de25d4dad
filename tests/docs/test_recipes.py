"""The tutorial works as it is written."""

import json
import re
import subprocess
import sys

from tests.support import ROOT, pimaze

PAGE = (ROOT / "docs/making/games.md").read_text()
DOT, GAME, TEST, _ = re.findall(r"```python\n(.+?)```", PAGE, re.DOTALL)


def test_from_an_empty_file_to_a_game_with_a_score_and_a_test(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "catch.py").write_text(DOT)
    played = pimaze("sim", "--game", "catch.py", "--headless", "--seconds", 1)
    assert (played.out, played.err) == ("Catch: still playing after 1.0 s\n", "")

    (tmp_path / "catch.py").write_text(GAME)
    (tmp_path / "test_catch.py").write_text(TEST)
    command = sys.executable, "-m", "pytest", "-q", "test_catch.py"
    assert "2 passed" in subprocess.run(command, capture_output=True, text=True).stdout

    (config := tmp_path / "config.toml").touch()
    assert pimaze("app", "add", "catch.py", "--config", config)[::2] == (0, "")
    flags = "--config", config, "--state-dir", tmp_path, "--headless", "--seconds", 3.5
    assert pimaze("sim", "--game", "catch", *flags).status == 0
    scores = json.loads(pimaze("scores", "--games", "--json", "--state-dir", tmp_path).out)
    assert scores == [{"game": "Catch", "player": "Violet", "score": 1}]
