"""What all commands share."""

import os
import pkgutil
import shlex
import subprocess
import sys

import pytest

from pimaze.cli.flags import COMMANDS
from pimaze.cli.main import command_parser
from tests.support import PIMAZE, pimaze


def test_help_lists_every_command():
    status, out, _ = pimaze("--help")
    assert status == 0
    assert all(f"  {command} " in out for command in COMMANDS)


@pytest.mark.parametrize(
    ("typed", "cure"),
    [
        ("smi", "pimaze sim"),
        ("level chek", "pimaze level check"),
        ("sim --headles", "--headless"),
        ("level check frist-roll", "First roll"),
        ("sim --level=--", "./--"),
        ("level show -- --", "./--"),
    ],
)
def test_a_slip_gets_one_line_with_the_right_word(typed, cure):
    status, out, err = pimaze(*typed.split())
    assert (status, out, err.count("\n")) == (2, "", 1)
    assert cure in err


def test_a_name_that_the_locale_cannot_spell_is_still_printed(tmp_path):
    (tmp_path / "a.maze").write_text("name: 迷路\n---\nS.G\n", encoding="utf-8")
    command = [*PIMAZE, "level", "check", tmp_path / "a.maze"]
    out = subprocess.check_output(command, env=os.environ | {"PYTHONIOENCODING": "ascii"})
    assert out.startswith(rb"\u8ff7\u8def: can be won")


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
@pytest.mark.parametrize(("redirect", "status", "lines"), [(">/dev/full", 1, 1), (">&-", 0, 0)])
def test_output_that_cannot_be_written_gives_no_traceback(redirect, status, lines):
    command = f"{shlex.join(PIMAZE)} level generate --seed 1 {redirect}"
    done = subprocess.run(command, shell=True, stderr=subprocess.PIPE, check=False)
    assert (done.returncode, done.stderr.count(b"\n")) == (status, lines)


@pytest.mark.parametrize("command", COMMANDS)
def test_each_command_names_a_function_that_is_there(command):
    assert callable(pkgutil.resolve_name(f"pimaze.cli.{COMMANDS[command].handler}"))


def test_help_the_lists_backups_and_the_doctor_start_without_numpy():
    code = """import sys, pimaze.cli.levels, pimaze.cli.system, pimaze.tools.doctor
import pimaze.cli.backup, pimaze.cli.players
from pimaze.cli.main import COMMANDS, command_parser
for command in COMMANDS: command_parser(command).format_help()
print({"numpy", "physics"} & set(sys.modules))"""
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "set()\n"


def test_reading_the_flags_loads_no_compressor_and_the_help_fits_the_terminal(monkeypatch):
    code = """import sys, pimaze.cli.main as cli
cli.command_parser("run").parse_args([])
sys.exit("shutil" in sys.modules)"""
    assert subprocess.run([sys.executable, "-c", code]).returncode == 0
    monkeypatch.setenv("COLUMNS", "50")
    assert max(map(len, command_parser("run").format_help().splitlines())) <= 50


def test_every_flag_is_explained_and_the_list_of_commands_fits_80_columns():
    flags = [flag for command in COMMANDS for flag in command_parser(command)._actions]
    assert not [flag.dest for flag in flags if not flag.help]
    assert max(map(len, pimaze("--help").out.splitlines())) <= 80


def test_the_default_devices_load_without_the_app_which_waits_for_the_splash():
    program = """import sys, pimaze.runtime.opened as opened
opened.fitted(opened.Config())
sys.exit(bool({"pimaze.app", "hardware.sensor.calibration"} & sys.modules.keys()))"""
    assert subprocess.run([sys.executable, "-c", program]).returncode == 0
