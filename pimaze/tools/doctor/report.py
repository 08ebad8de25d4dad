"""The findings, for people and for scripts."""

import json
from collections import Counter
from collections.abc import Sequence

from pimaze.devices.finding import Finding, Status
from pimaze.files.text import printable

_COUNTED = {Status.FAIL: "failed", Status.WARN: "to look at", Status.SKIP: "not checked"}


def healthy(findings: Sequence[Finding]) -> bool:
    return all(finding.status != Status.FAIL for finding in findings)


def as_json(findings: Sequence[Finding]) -> str:
    checks = [finding._asdict() for finding in findings]
    return json.dumps({"ok": healthy(findings), "checks": checks}, indent=2)


def as_text(findings: Sequence[Finding]) -> str:
    width = max(len(finding.name) for finding in findings)
    lines = []
    for name, status, detail, cure in findings:
        label = status if status == Status.OK else status.upper()
        lines.append(f"{label:<4}  {name:<{width}}  {detail}")
        if cure:  # never wrapped, so that a command can be copied whole
            lines.append(f"{'':<4}  {'':<{width}}  -> {cure}")
    return "\n".join(map(printable, [*lines, "", _summary(findings)]))


def _summary(findings: Sequence[Finding]) -> str:
    counts = Counter(finding.status for finding in findings)
    parts = [f"{counts[status]} {words}" for status, words in _COUNTED.items() if counts[status]]
    return f"Of {len(findings)} checks: {', '.join(parts)}." if parts else "All is well."
