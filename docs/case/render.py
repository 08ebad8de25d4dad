"""`make case`: renders the case's pieces, and checks that they are watertight and the parts fit.

Arguments go to OpenSCAD, as in `make case ARGS="-D bay_height=32"`.
"""

import json
import re
import shutil
import subprocess
import sys
import tempfile
from collections import Counter
from pathlib import Path

SOURCE = Path(__file__).with_name("case.scad")
FOLDER = Path("build/case")
PIECES = ("tray", "deck", "grid", "bezel")
EMPTY = "top level object is empty"


def render(stl: Path, options: list[str], **values: str) -> str:
    """Returns what OpenSCAD said. An empty shape writes no file."""
    stl.unlink(missing_ok=True)
    defines = [f"-D{name}={json.dumps(value)}" for name, value in values.items()]
    command = ["openscad", "-o", stl, "--export-format=asciistl", *options, *defines, SOURCE]
    done = subprocess.run(command, capture_output=True, text=True)
    if "ERROR" in done.stderr or (done.returncode and EMPTY not in done.stderr):
        sys.exit(done.stderr)
    return done.stderr


def is_watertight(stl: str) -> bool:
    """Each edge must join exactly two triangles, which run along it in opposite directions."""
    corners = re.findall(r"vertex (.+)", stl)
    edges = Counter(
        edge
        for a, b, c in zip(corners[::3], corners[1::3], corners[2::3], strict=True)
        for edge in ((a, b), (b, c), (c, a))
    )
    return bool(edges) and all(count == 1 == edges[b, a] for (a, b), count in edges.items())


def fits(part: str, options: list[str]) -> bool:
    with tempfile.TemporaryDirectory() as folder:
        return EMPTY in render(Path(folder, "clash.stl"), options, show="clash", part=part)


def main(options: list[str]) -> int:
    if not shutil.which("openscad"):
        sys.exit("The case needs OpenSCAD. On Debian or Ubuntu: sudo apt install openscad")
    FOLDER.mkdir(parents=True, exist_ok=True)
    verdicts = []
    for piece in PIECES:
        said = render(stl := FOLDER / f"{piece}.stl", options, show=piece)
        verdicts.append(stl.exists() and is_watertight(stl.read_text()))
        print(stl, "is watertight" if verdicts[-1] else "is NOT watertight", flush=True)
    for part in json.loads(re.findall(r"ECHO: parts = (.+)", said)[0]):
        verdicts.append(fits(part, options))
        cure = f'does NOT fit. To see where, open {SOURCE} with show = "clash" and part = "{part}".'
        print(f"{part}:", "fits" if verdicts[-1] else cure, flush=True)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main(sys.argv[1:]))
