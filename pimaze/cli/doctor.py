"""`pimaze doctor`."""

import argparse

from pimaze.cli import options
from pimaze.errors import Exit


def add_arguments(parser: argparse.ArgumentParser) -> None:
    options.add_config(parser)
    options.add_json(parser)


def run(arguments: argparse.Namespace) -> int:
    from pimaze.tools.doctor import report
    from pimaze.tools.doctor.examine import examine

    findings = list(examine(arguments.config))
    print(report.as_json(findings) if arguments.json else report.as_text(findings))
    return Exit.OK if report.healthy(findings) else Exit.FAILED
