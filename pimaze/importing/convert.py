"""From a file to a level, with notes on all that was guessed, and a preview of how it was read."""

import logging
import math
import re
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, NamedTuple

from pimaze.errors import FileNote, InputError, Location, Remedy
from pimaze.files.text import read_bytes
from pimaze.importing.array_text import read_letter_array
from pimaze.importing.block_text import read_block_text
from pimaze.importing.image import read_image
from pimaze.importing.inks import paint
from pimaze.importing.pixels import is_image
from pimaze.importing.settle import settled_rows, tapped
from pimaze.importing.shapes import tiles_of
from pimaze.importing.sketch import Findings, ImportOptions, Sketch, TooLarge, Unreadable
from pimaze.importing.text import decode_maze, text_lines, unread_text
from pimaze.importing.thin_text import read_thin_text
from pimaze.levels.level import Level, Tile, faults
from pimaze.levels.library import is_maze_file
from pimaze.levels.maze_format import SUFFIX, has_header, header_lines, level_name, parse_maze

if TYPE_CHECKING:
    from PIL import Image

_WALL_LIKE = re.compile(r"[-#+|_*=@%Xx01\u2500-\u25a0]")
_NO_OPTIONS = ImportOptions()
_PREVIEW_SIDE = 900  # pixels
_RING = 36  # pixels in radius
_TINTS = {Tile.WALL: "#0050ff60", Tile.START: "#00c040d0", Tile.GOAL: "#ff0000d0"}
_OTHER, _DOUBT = "#ff9000d0", "#ff00d0"

log = logging.getLogger(__name__)


class Imported(NamedTuple):
    level: Level
    notes: list[FileNote]  # on what was guessed or left out
    header: Sequence[str] = ()  # the lines of a level file's
    was_level_file: bool = False  # so nothing was guessed, and the options were ignored


def import_file(
    path: Path, options: ImportOptions = _NO_OPTIONS, findings: Findings | None = None
) -> Imported:
    """The maze in a level file, another text or an image. Raises InputError, with the notes."""
    data, place, notes = read_bytes(path), Location(str(path)), list[FileNote]()
    findings = findings or Findings()
    text = None if is_image(data) else decode_maze(data)
    try:
        if text is not None and (is_maze_file(path) or has_header(text)):
            if any(options):
                notes.append(
                    FileNote(f"a {SUFFIX} level already, so the options are ignored", place=place)
                )
            level = parse_maze(text, str(path), notes.append)
            return Imported(level, notes, header_lines(text), was_level_file=True)
        sketch = read_image(data, options, findings) if text is None else _read_text(text, options)
        findings.sketch = sketch
        if options.corners and text is not None:
            sketch.notes.append(FileNote("--corners is ignored, since it is no picture"))
        paint(sketch, options.colours)
        try:
            level = _level_of(sketch, level_name(path.stem), options, findings)
        finally:
            kind = "read as {}, {}x{} {}s".format(sketch.kind, *sketch.size, sketch.unit)
            notes += [note._replace(place=place) for note in (FileNote(kind), *sketch.notes)]
    except InputError as error:
        error.place, error.notes = error.place._replace(file=place.file), notes
        raise
    return Imported(level, notes)


def import_and_log(
    path: Path, options: ImportOptions = _NO_OPTIONS, findings: Findings | None = None
) -> Imported:
    """Import a file for a terminal's user, who reads the notes even if it fails."""
    notes: Sequence[FileNote] = ()
    try:
        notes = (imported := import_file(path, options, findings)).notes
        return imported
    except InputError as error:
        notes = error.notes
        raise
    finally:
        for note in notes:
            log.info("%s", note)


def _level_of(sketch: Sketch, name: str, options: ImportOptions, findings: Findings) -> Level:
    if findings.mesh is not None and any(options.taps):
        start, goal = (tap and tapped(sketch, findings.mesh, tap) for tap in options.taps)
        options = options._replace(start=start or options.start, goal=goal or options.goal)
    if findings.doubts:
        with suppress(Unreadable):  # the ends are for the preview; the doubt is the likelier cause
            settled_rows(sketch, options)
        (cause, (x, y)), *others = findings.doubts
        more = f", and {len(others)} more in doubt" * bool(others)
        cure = "Mend that and take the photo again, or give --corners. --preview FILE shows where."
        raise Unreadable(f"{cause} at pixel {x:.0f},{y:.0f}{more}.", cure, remedy=Remedy.MEND)
    level = Level(name, settled_rows(sketch, options))
    for fault in faults(level):  # it has no line in the file, so the cause names its tile
        cause = "tile {},{}: {}".format(*fault.cell, fault.cause)
        raise Unreadable(cause, fault.cure, fault.place, fault.remedy)
    return level


def _read_text(text: str, options: ImportOptions) -> Sketch:
    try:
        lines = text_lines(text)
        sketch = read_letter_array(text, options.colours)
        sketch = sketch or read_thin_text(lines) or read_block_text(lines)
    except TooLarge:
        sample = "".join(text[:20_000].replace(",", "").split())
        if len(_WALL_LIKE.findall(sample)) > 0.35 * len(sample):
            raise
        sketch = None
    if sketch is None:
        raise Unreadable(
            "found no maze in it.",
            "Draw the walls as +--+, in box-drawing characters, or as whole tiles such as #.",
        )
    sketch.notes += map(FileNote, unread_text(lines, sketch))
    return sketch


def preview(findings: Findings) -> "Image.Image":
    """The picture, with as much of the level as was found before any refusal."""
    from PIL import Image, ImageDraw  # text needs no Pillow

    assert findings.pixels is not None
    scale = _PREVIEW_SIDE / max(findings.size)
    size = math.ceil(findings.size[0] * scale), math.ceil(findings.size[1] * scale)
    image = Image.fromarray(findings.pixels).resize(size, Image.Resampling.BOX)
    pen = ImageDraw.Draw(overlay := Image.new("RGBA", size))
    if findings.sketch and findings.mesh is not None:
        tiles = dict.fromkeys(tiles_of(findings.sketch.walls), Tile.WALL) | findings.sketch.settled
        for (x, y), tile in tiles.items():
            corners = findings.mesh[[y, y, y + 1, y + 1], [x, x + 1, x + 1, x]] * scale
            pen.polygon(corners.ravel().tolist(), _TINTS.get(Tile(tile), _OTHER))
    for _, point in findings.doubts:
        box = [scale * at + aside for aside in (-_RING, _RING) for at in point]
        pen.ellipse(box, outline=_DOUBT, width=8)
    image.paste(overlay, mask=overlay)
    return image
