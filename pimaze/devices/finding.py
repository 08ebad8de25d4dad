"""What one check found."""

from enum import StrEnum
from typing import NamedTuple


class Status(StrEnum):
    OK = "ok"
    WARN = "warn"  # the toy plays, but not as well as it could
    FAIL = "fail"
    SKIP = "skip"  # could not be checked


class Finding(NamedTuple):
    name: str
    status: Status
    detail: str
    cure: str | None = None

    @classmethod
    def of_fault(cls, name: str, fault: object, status: Status = Status.FAIL) -> "Finding":
        """From an error's message, whose first sentence is the cause and the rest the cure."""
        cause, _, cure = str(fault).partition(". ")
        return cls(name, status, cause, cure or None)
