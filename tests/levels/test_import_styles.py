"""A generated maze survives being written in each foreign style and imported again."""

import io
import textwrap
from functools import partial

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image, ImageDraw, ImageOps

from pimaze.errors import InputError
from pimaze.levels.generate import generate
from tests.levels import mazes
from tests.levels.mazes import MAZES, blocks, boxes, corner_to_corner, posts, put, route

CLEAR = (0, 0, 0, 0)
MARKABLE = {
    "posts-1": partial(posts, width=1),
    "posts-2": partial(posts, width=2),
    "posts-5": partial(posts, width=5),
    "micromouse": partial(posts, post="o"),
    "dot-posts": partial(posts, post="."),
    "no-posts": partial(posts, post=" "),
    "dash-posts": partial(posts, post="-", width=2),
    "teletype": partial(posts, post=":", upright="I", width=2),
    "low-walls": partial(posts, level="_"),
    "light-box": boxes,
    "heavy-box": partial(boxes, pieces=mazes.HEAVY, width=2),
    "double-box": partial(boxes, pieces=mazes.DOUBLE, width=3),
    "hashes": blocks,
    "dotted": partial(blocks, floor="."),
    "stars": partial(blocks, wall="*"),
    "crosses": partial(blocks, wall="X"),
    "small-crosses": partial(blocks, wall="x", floor="-", S="s", G="e"),
    "wide-blocks": partial(blocks, wall="██", floor="  "),
    "wide-hashes": partial(blocks, wall="##", floor="  ", S="A ", G=" B"),
    "emoji": partial(blocks, wall="⬛", floor="⬜", S="S ", G="G "),
    "spaced": partial(blocks, floor=".", between=" "),
    "pluses": partial(blocks, wall="+"),
    "brackets": partial(blocks, wall="[]", floor="  "),
    "digits": partial(blocks, wall="1", floor="0", S="2", G="3"),
    "commas": partial(blocks, wall="1", floor="0", between=", "),
    "tabs": partial(blocks, wall="1", floor="0", between="\t"),
    "zero-walls": partial(blocks, wall="0", floor="1", between=" "),
}
UNMARKABLE = {
    "compact-box": partial(boxes, compact=True),
    "underscores": mazes.underscores,
    "wide-underscores": partial(mazes.underscores, width=2),
}
TEXTS = MARKABLE | UNMARKABLE
DATA = {  # as programs and spreadsheets save a grid, with no text around it
    "half-blocks": mazes.half_blocks,
    "nines": partial(blocks, wall="9", floor="0"),
    "grey-levels": partial(blocks, wall="255", floor="0", between=" "),
    "doubled-digits": partial(blocks, wall="11", floor="00"),
    "empty-cells": partial(blocks, wall="x", floor="", between=";"),
    "one-line": lambda rows: str([[int(tile == "#") for tile in row] for row in rows]),
    "lists": lambda rows: "".join(f"{list(row)},\n" for row in blocks(rows).splitlines()),
    "numbered": lambda rows: "".join(
        f"{y:2} {row}\n" for y, row in enumerate(blocks(rows, "1", "0", " ").splitlines())
    ),
}
IMAGES = {
    "pixels": mazes.pixel_art,
    "scaled": partial(mazes.pixel_art, scale=7),
    "margin": partial(mazes.pixel_art, scale=4, margin=5),
    "clear-floor": partial(mazes.pixel_art, scale=3, floor=CLEAR),
    "coloured": partial(mazes.pixel_art, scale=5, wall="navy", floor="khaki"),
    "lines": mazes.line_drawing,
    "hairlines": partial(mazes.line_drawing, pitch=9, line=1, margin=20),
    "bold-lines": partial(mazes.line_drawing, pitch=24, line=6, margin=3),
    "clear-paper": partial(mazes.line_drawing, floor=CLEAR, margin=8),
    "white-on-clear": partial(mazes.line_drawing, wall="white", floor=CLEAR, margin=8),
    "white-on-black": partial(mazes.line_drawing, wall="white", floor="black"),
    "light-walls": partial(mazes.pixel_art, scale=2, wall="yellow", floor="indigo"),
    "faint-lines": partial(mazes.line_drawing, wall=(0, 0, 0, 110), floor=CLEAR),
    "ruled-tiles": lambda rows: mazes.ruled(mazes.pixel_art(rows, 12), 12, "black"),
    "in-a-frame": lambda rows: ImageOps.expand(mazes.line_drawing(rows, margin=25), 1, "black"),
}
STYLES = TEXTS | DATA | IMAGES
few = settings(max_examples=4)


def with_gaps(rows, top, bottom):
    """The maze with two gaps, and the places of its ends in the border and just inside it."""
    across, last = len(rows[0]) // 2, len(rows) - 1
    left, right = 2 * (top % across) + 1, 2 * (bottom % across) + 1
    rows = put(rows, _=[(left, 0), (right, last)])
    return (
        rows,
        put(rows, S=(left, 0), G=(right, last)),
        put(rows, S=(left, 1), G=(right, last - 1)),
    )


@pytest.mark.parametrize("style", STYLES)
@few
@given(MAZES)
def test_an_unmarked_maze_runs_from_corner_to_corner(imported, style, rows):
    assert imported(STYLES[style](rows)) == corner_to_corner(rows)


@pytest.mark.parametrize("style", STYLES)
@few
@given(MAZES, st.integers(0, 11), st.integers(0, 11))
def test_gaps_are_the_ends(imported, style, rows, top, bottom):
    rows, *marked = with_gaps(rows, top, bottom)
    assert imported(STYLES[style](rows)) in marked


@pytest.mark.parametrize("style", MARKABLE)
@few
@given(MAZES)
def test_marks_are_the_ends(imported, style, rows):
    rows = put(rows, S=(7, 9), G=(3, 1))
    assert imported(MARKABLE[style](rows)) == rows


SAVED = {
    "prose": lambda text: f"Maze 3 - a good one\n12 x 12\n\n{text}\nSolved in 0.5 s.\n".encode(),
    "comment": lambda text: f"# A maze\n# seed: 11\n{text}# the end\n".encode(),
    "underlined": lambda text: f"Level one\n---------\n{text}".encode(),
    "size-line": lambda text: f"10 11\n{text}".encode(),
    "fenced": lambda text: f"```text\n{text}```\n".encode(),
    "indented": lambda text: textwrap.indent(text, "\t").encode(),
    "labelled": lambda text: textwrap.indent(text, "row:    ").encode(),
    "double-spaced": lambda text: text.replace("\n", "\n\n").encode(),
    "windows": lambda text: text.replace("\n", "  \r\n").encode("utf-16"),
    "pasted": lambda text: text.replace(" ", "\xa0").encode("utf-8-sig"),
    "coloured": lambda text: textwrap.indent(text, "\x1b[1;34m").encode(),
}


@pytest.mark.parametrize("saved", SAVED)
def test_text_around_a_maze_and_the_way_it_is_saved_change_nothing(imported, saved):
    rows = mazes.cell_maze(7, 6, seed=1)
    for name, style in TEXTS.items():
        assert imported(SAVED[saved](style(rows))) == corner_to_corner(rows), name


@pytest.mark.parametrize("style", TEXTS)
def test_a_legend_beside_the_maze_is_ignored(imported, style):
    rows = mazes.cell_maze(7, 6, seed=2)
    lines = TEXTS[style](rows).splitlines()
    lines[2] += "    # = wall"
    lines[3] += "    S = start, G = goal"
    assert imported("\n".join(lines)) == corner_to_corner(rows)


@pytest.mark.parametrize("style", ["posts-2", "double-box", "hashes", "wide-blocks", "commas"])
@pytest.mark.parametrize("mark", "*xoP")
def test_a_trail_in_text_is_floor(imported, style, mark):
    rows = corner_to_corner(mazes.cell_maze(8, 7, seed=3))
    assert imported(MARKABLE[style](put(rows, **{mark: route(rows)[1:-1]}))) == rows


@pytest.mark.parametrize("colour", ["red", "green", "magenta", "black"])
@few
@given(MAZES)
def test_a_trail_in_a_drawing_is_floor(imported, colour, rows):
    rows = corner_to_corner(rows)
    assert imported(mazes.line_drawing(rows, trail=colour)) == rows


@pytest.mark.parametrize("image_format", ["PNG", "GIF", "BMP"])
def test_green_and_red_pixels_are_the_ends(imported, image_format):
    rows = put(mazes.SMALL, S=(5, 3), G=(1, 1))
    image = mazes.pixel_art(rows, scale=3, S="lime", G="red").convert("RGB")
    assert imported(image, image_format=image_format) == rows


@few
@given(MAZES, st.floats(0.7, 2.5))
def test_a_smoothly_resized_drawing_with_a_caption(imported, rows, zoom):
    image = mazes.line_drawing(rows, margin=24)
    ImageDraw.Draw(image).text((24, 4), "My maze", "black")
    image = image.resize([round(side * zoom) for side in image.size], Image.Resampling.BICUBIC)
    assert imported(image) == corner_to_corner(rows)


@pytest.mark.parametrize("size", [(8, 8), (16, 16), (32, 8), (20, 27)])
def test_wide_corridors_and_no_border_survive(imported, size):
    for seed in range(5):
        rows = generate(size, seed).rows
        assert imported(blocks(rows, floor=".")) == rows
        assert imported(blocks(rows, wall="1", floor="0")) == rows
        assert imported(mazes.pixel_art(rows, scale=5, S="lime", G="red")) == rows


def test_strokes_among_blocks_are_a_trail_and_not_thin_walls(imported):
    rows = corner_to_corner(mazes.cell_maze(8, 7, seed=3))
    way = route(rows)[1:-1]
    strokes = {"|": [(x, y) for x, y in way if x % 2], "-": [(x, y) for x, y in way if x % 2 == 0]}
    assert imported(blocks(put(rows, **strokes))) == rows


def test_shading_and_a_grey_trail_are_floor(imported):
    rows = corner_to_corner(mazes.cell_maze(8, 7, seed=3))
    lines = mazes.line_drawing(rows, floor=CLEAR)
    paper = Image.new("RGBA", lines.size, "white")
    paper.paste((255, 150, 150), (0, 0, 2 * paper.width // 3, paper.height))
    assert imported(Image.alpha_composite(paper, lines)) == rows
    assert imported(mazes.pixel_art(put(rows, t=route(rows)), 3, t="darkgrey")) == rows


def test_a_border_that_fell_off_the_canvas_is_put_back(imported):
    rows = mazes.cell_maze(8, 7, seed=3)
    image = mazes.line_drawing(rows, line=1)
    assert imported(image.crop((0, 0, image.width - 1, image.height - 1))) == corner_to_corner(rows)


def test_an_animation_ends_with_its_maze(imported):
    first, last = mazes.pixel_art(put(mazes.SMALL, **{"#": (3, 3)})), mazes.pixel_art(mazes.SMALL)
    first.save(file := io.BytesIO(), "GIF", save_all=True, append_images=[last])
    assert imported(file.getvalue()) == corner_to_corner(mazes.SMALL)


@pytest.mark.parametrize("style", ["no-posts", "underscores", "double-box", "lines", "hairlines"])
def test_lines_of_the_grid_that_hold_no_wall(imported, style):
    zigzag = ("#########", "#.......#", "#######.#", "#.......#", "#.#######", "#.......#")
    rows = (*zigzag, "#########")
    assert imported(STYLES[style](rows)) == corner_to_corner(rows)


def test_open_rows_beside_text_are_rows(imported):
    rows = (".....#.", "....#G.", "#......", ".......", ".#.S...")
    assert imported(SAVED["labelled"](blocks(rows, floor="."))) == rows


@few
@given(MAZES)
def test_black_lines_over_a_colour_gradient(imported, rows):
    lines = mazes.line_drawing(rows, line=1, floor=CLEAR)
    shades = ImageOps.colorize(Image.linear_gradient("L").resize(lines.size), "white", "darkred")
    assert imported(Image.alpha_composite(shades.convert("RGBA"), lines)) == corner_to_corner(rows)


@few
@given(MAZES, st.integers(0, 11), st.integers(0, 11))
def test_arrows_through_the_gaps_of_a_drawing_are_no_walls(imported, rows, top, bottom):
    rows, in_border, inside = with_gaps(rows, top, bottom)
    image = mazes.line_drawing(rows, pitch=20, margin=30)
    draw = ImageDraw.Draw(image)
    for column, row in (route(in_border)[0], route(in_border)[-1]):
        x, y = 30 + 10 * column, 30 + 10 * row
        draw.line((x, y - 20, x, y), "black", 2)
        draw.polygon([(x - 5, y), (x + 5, y), (x, y + 9)], "black")
    assert imported(image) == inside


@few
@given(MAZES)
def test_a_dot_in_the_walls_ink_is_floor(imported, rows):
    image = mazes.line_drawing(rows, pitch=20)
    ImageDraw.Draw(image).ellipse((45, 25, 56, 36), "black")
    assert imported(image) == corner_to_corner(rows)


def test_a_trail_of_many_colours_in_pixel_art_is_floor(imported):
    rows = corner_to_corner(mazes.cell_maze(12, 12, seed=3))
    image, way = mazes.pixel_art(rows), route(rows)
    for step, tile in enumerate(way):
        red = 255 * step // len(way)
        image.putpixel(tile, (red, 0, 255 - red))
    assert imported(image) == rows


@pytest.mark.parametrize("degrees", [0.5, 1, 1.5, 2])
def test_a_slanted_drawing_is_read(imported, degrees):
    rows = mazes.cell_maze(7, 16, seed=21)
    image = mazes.line_drawing(rows, margin=20)
    turned = image.rotate(degrees, Image.Resampling.BILINEAR, fillcolor="white")
    assert imported(turned) == corner_to_corner(rows)


def test_a_drawing_of_too_many_cells_is_told_the_limit(imported):
    rows = tuple(row[:-1] * 26 + "#" for row in mazes.cell_maze(10, 6, seed=1))
    with pytest.raises(InputError, match="521x13 tiles, and the limit is 512x512"):
        imported(mazes.line_drawing(rows, pitch=8, line=1))


def test_the_x_of_a_size_above_a_gap_is_no_mark(imported):
    rows, _, inside = with_gaps(mazes.cell_maze(7, 6, seed=1), 0, 6)
    assert imported("7 x 6\n" + posts(rows)) == inside


@pytest.mark.parametrize("corridor", [".......", ".S...G."])
def test_a_row_of_cells_with_no_bar_is_not_dropped(imported, corridor):
    rows = ("#######", "#.#...#", "#.#.#.#", "#...#.#", "#####.#", corridor, "#######")
    with pytest.raises(InputError, match="line 7: these walls stand apart"):
        imported(posts(rows))


def test_a_single_bar_joins_the_rows_of_an_underscore_maze(imported):
    rows = ("#######", "#.#...#", "#.###.#", "....#..", "#.###.#", "#.....#", "#######")
    assert imported(mazes.underscores(rows)) == put(rows, S=(1, 3), G=(5, 3))


def test_a_straight_corridor_from_gap_to_gap_is_no_margin(imported):
    maze = put(mazes.cell_maze(12, 6, seed=1), _=(0, 3))
    rows = tuple("#." + row for row in maze)
    assert imported(mazes.line_drawing(rows, margin=9)) == put(rows, S=(1, 1), G=(1, 11))


def test_a_black_trail_with_one_turn_is_floor(imported):
    rows = corner_to_corner(mazes.cell_maze(7, 6, seed=6))
    assert imported(mazes.line_drawing(rows, trail="black")) == rows


@pytest.mark.parametrize("style", ["hashes", "wide-blocks"])
def test_a_blank_line_among_blocks_is_a_row_only_where_a_corridor_belongs(imported, style):
    rows = (*mazes.SMALL[:-1], "#.###.###", ".........", "#########")
    assert imported(STYLES[style](rows)) == put(rows, S=(0, 7), G=(8, 7))
    lines = STYLES[style](mazes.SMALL).splitlines()
    for at in range(1, len(lines)):
        assert imported("\n".join([*lines[:at], "", *lines[at:]])) == corner_to_corner(mazes.SMALL)
