"""What building the solver costs, on Linux: `python -m benchmarks.physics.build`."""

import contextlib
import resource
import subprocess
import sys
import tempfile
import time
from pathlib import Path

ROOT = Path(__file__).parents[2]


def resident_bytes(pid: int) -> int:
    """The memory of a process and all its descendants, or less if they end meanwhile."""
    total = 0
    with contextlib.suppress(OSError):
        total += int(Path(f"/proc/{pid}/statm").read_text().split()[1]) * resource.getpagesize()
        command = Path(f"/proc/{pid}/cmdline").read_bytes()
        for child in Path(f"/proc/{pid}/task/{pid}/children").read_text().split():
            # Until a forked child starts its own program, its memory is its parent's.
            if Path(f"/proc/{child}/cmdline").read_bytes() != command:
                total += resident_bytes(int(child))
    return total


def main() -> None:
    with tempfile.TemporaryDirectory() as folder:
        command = [sys.executable, "setup.py", "--quiet", "build_ext", "-b", folder, "-t", folder]
        build, together = subprocess.Popen(command, cwd=ROOT, stdout=subprocess.DEVNULL), 0
        while build.poll() is None:
            together = max(together, resident_bytes(build.pid))
            time.sleep(0.01)
        if not list(Path(folder).glob("physics/_compiled*")):
            sys.exit("The solver did not build: it needs Cython, setuptools and a C compiler.")
    used = resource.getrusage(resource.RUSAGE_CHILDREN)
    print(f"CPU time: {used.ru_utime + used.ru_stime:.1f} s")
    print(f"Peak of the largest process: {used.ru_maxrss * 1024 / 1e6:.0f} MB")
    print(f"Peak of all together: {together / 1e6:.0f} MB")


if __name__ == "__main__":
    main()
