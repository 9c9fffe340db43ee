"""`ascii`: a maze drawn with characters."""

import re
from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from ..._errors import FormatError
from ..._maze import Maze
from ..._search.single import solve
from ..._types import WallBytes
from ..infer.endpoints import Ends, assemble
from ..infer.outline import find_outline
from ..infer.outline import FEW_GAPS, box_outline, whole
from ..request import Request
from ..writing import spell_rows
from ..text import SMALL, error_at, quoted, with_plain_line_ends
from . import cell_widths
from .alphabet import MARK_LETTERS, SOLID, STROKES, Alphabet, Undecided, given_walls, tell_walls
from .captions import Body, Lexicon, find_body
from .drawings import Crooked, redrawn
from .glyphs import ASCII, BLANK, Glyphs, lay_out, narrowed
from ..marks import find_marks
from .quotes import LIST_START, row_offset, unquoted

_WALL_BYTES = bytes(byte == ord("#") for byte in range(256))
_SIZE_LINE = re.compile(rb"(?m)^[1-9]\d*+[ ,x][1-9]\d*+\r*+$")
CHARACTERS_A_CELL = 8  # the most that a drawing takes


class Page:
    """The text of one file, and the steps from it to a maze."""

    def __init__(self, text: bytes, request: Request):
        self.text, self.request = text, request
        self.wall = "".join(request.wall or ())
        self.lexicon = Lexicon(text, self.wall)
        self.body: Body = find_body(text, self.lexicon)
        self.shapes: list[tuple[int, ...]] = []  # that the grid has had, for the size line to match

    def error(self, character: str, message: str) -> FormatError:
        """An error at the first such character in the grid."""
        return error_at(self.text, max(self.text.find(character.encode(), self.body.start), self.body.start), message)

    def error_in_row(self, row: int, col: int, message: str) -> FormatError:
        line = error_at(self.text, self.body.start, "").line or 1
        return FormatError(message, None, line + row, col + 1)

    def glyphs(self, grid: WallBytes, alphabet: str) -> Glyphs:
        self.shapes.append(grid.shape)
        return Glyphs(grid, alphabet)

    def laid_out(self, lines: bytes | memoryview, alphabet: str) -> Glyphs:
        return self.glyphs(lay_out(lines, self.request, CHARACTERS_A_CELL), alphabet)

    def maze(self) -> Maze:
        glyphs, alphabet, walls = self.cells(self.characters())
        self.request.check_size(*walls.shape)
        self.check_size_line()
        maze = _finished(glyphs, alphabet, walls)
        if alphabet.doubtful:
            self.check_doubts(maze, glyphs, alphabet)
        return maze

    def characters(self) -> Glyphs:
        """One character a place, with nothing left that is not part of the drawing."""
        view = memoryview(self.text)[self.body.start : self.body.end]
        lines, alphabet = (view, ASCII) if self.text.isascii() else narrowed(view)
        glyphs = self.laid_out(lines, alphabet)
        counts = glyphs.counts
        for character in counts:
            if character == "\ufffd":
                raise self.undecodable()
            if not character.isprintable() and character not in "\t\r\N{IDEOGRAPHIC SPACE}":
                raise self.error(character, f"{quoted(character)} cannot be part of a maze")
        if any(c in counts for c in "[{") and (listed := LIST_START.search(self.text, self.body.start)):
            raise error_at(
                self.text, listed.start(), "this is a list of quoted rows or cells; keep nothing but the list"
            )
        if self.body.sizes and any(c.isdigit() and c not in self.lexicon.material for c in counts):
            self.refuse_second_maze()
        if "\r" in counts:
            return Page(with_plain_line_ends(self.text), self.request).characters()
        if any(c in counts for c in ",;\t") and (fields := cell_widths.without_delimiters(bytes(lines))):
            return self.laid_out(fields, alphabet)
        tidy = lines
        if "\t" in counts:
            tidy = self.without_tabs(bytes(tidy))
        letters = {c for c in counts if c.isalpha() and counts[c] < max(glyphs.grid.size // 8, 100)}
        if len(letters) > 2 or (len(letters) == 2 and not letters <= MARK_LETTERS):
            tidy = self.without_labels(tidy, alphabet)
        if " " in counts:
            tidy = self.without_empty_lines(tidy, glyphs)
            tidy = (len(alphabet) > 128 and cell_widths.in_screen_columns(bytes(tidy), alphabet)) or tidy
        return glyphs if tidy is lines else self.laid_out(tidy, alphabet)

    def refuse_second_maze(self) -> None:
        if sizes := _SIZE_LINE.search(self.text, self.body.start, self.body.end):
            raise error_at(self.text, sizes.start(), "a second size line stands here; keep one maze in a file")

    def undecodable(self) -> FormatError:
        try:
            self.text[self.body.start : self.body.end].decode()
        except UnicodeDecodeError as error:
            return error_at(self.text, self.body.start + error.start, "the text is not UTF-8; save it as that")
        return self.error("\ufffd", "a character was lost when the file was converted")

    def without_tabs(self, lines: bytes) -> bytes:
        """Tabs after a row are nothing. Others are blanks, if some tab width makes the rows line up."""
        lines = re.sub(rb"(?m)(?<![ \t])[ \t]*\t[ \t]*+(?=\r*$)", b"", lines)
        indents = {len(line) - len(line.lstrip(b"\t")) for line in lines.splitlines() if line}
        if len(indents) == 1 and not re.search(rb"[^\t\n]\t", lines):
            return lines.replace(b"\t", b" ")
        fits = {wide for wide in map(lines.expandtabs, (8, 4, 2)) if len(set(map(len, wide.splitlines()))) == 1}
        if len(fits) != 1:
            raise self.error("\t", "a tab could stand for any number of cells; use blanks")
        return fits.pop()

    def without_labels(self, lines: bytes | memoryview, alphabet: str) -> bytes | memoryview:
        foreign = bytes(code for code, c in enumerate(alphabet) if c.isalpha() and c not in self.lexicon.material)
        rows = bytes(lines).split(b"\n")
        letters = [row for row, line in enumerate(rows) if len(line.translate(None, foreign)) < len(line) - 1]
        table, labels = dict(enumerate(alphabet)), 0
        for row in letters:
            words = rows[row].decode("latin-1").translate(table)
            blanked = self.lexicon.without_labels(words)
            if blanked != words:
                labels += 1
                if labels > 8 or not any(
                    c in SOLID or c in STROKES or c in self.lexicon.material for c in blanked.strip()
                ):
                    raise self.error_in_row(row, 0, "this line is text, in the midst of what should be a maze")
                rows[row] = blanked.translate({ord(c): code for code, c in table.items()}).encode("latin-1")
        return b"\n".join(rows) if labels else lines

    def without_empty_lines(self, lines: bytes | memoryview, glyphs: Glyphs) -> bytes | memoryview:
        """An empty line is a row of blanks, except in a double-spaced file, and where it would cut through a wall."""
        if not glyphs.grid.flags.owndata or not (glyphs.grid[:, 0] == BLANK).any():
            return lines
        rows = [row.rstrip(b"\r") for row in bytes(lines).split(b"\n")]
        if len(rows) > 3 and not any(row.strip() or len(row) >= len(rows[0]) for row in rows[1::2]):
            return b"\n".join(rows[::2])
        walls = glyphs.codes(SOLID + STROKES)
        for above, below in pairwise(at for at, row in enumerate(rows) if row):
            indent = len(rows[above]) - len(rows[above].lstrip())
            edges = rows[above][indent : indent + 1] + rows[below][indent : indent + 1]
            if below > above + 1 and len(edges) == 2 and not edges.translate(None, walls):
                raise self.error_in_row(
                    above + 1, 0, "an empty line cuts the maze in two; remove it, or fill it with blanks"
                )
        return lines

    def cells(self, glyphs: Glyphs) -> tuple[Glyphs, Alphabet, WallBytes]:
        """One character a cell, what the characters mean, and the walls."""
        wall = self.wall
        if wall and not any(c in wall for c in glyphs.counts) and any(c in SOLID or c == "|" for c in glyphs.counts):
            raise FormatError(f"none of the characters in --wall {quoted(wall)} is in the maze")
        if (drawing := self.drawing(glyphs)) is not None:
            glyphs = self.glyphs(drawing, glyphs.alphabet)
            self.shapes.append((drawing.shape[0] // 2, drawing.shape[1] // 2))
            alphabet = given_walls(glyphs, "#" + wall) if wall else self.told(glyphs)
            return glyphs, alphabet, glyphs.mask(alphabet.walls)
        for step in (
            cell_widths.without_spacing,
            cell_widths.with_half_blocks_split,
            cell_widths.without_trailing_blanks,
        ):
            if (grid := step(glyphs)) is not None:
                glyphs = self.glyphs(grid, glyphs.alphabet)
        alphabet = given_walls(glyphs, wall) if wall else self.told(glyphs)
        walls = glyphs.mask(alphabet.walls)
        if (grid := cell_widths.with_pairs_joined(glyphs, walls, alphabet.walls)) is not None:
            glyphs = self.glyphs(grid, glyphs.alphabet)
            walls = glyphs.mask(alphabet.walls)
        return glyphs, alphabet, walls

    def drawing(self, glyphs: Glyphs) -> WallBytes | None:
        if self.wall and not any(c in STROKES for c in self.wall):
            return None
        try:
            return redrawn(glyphs)
        except Crooked as crooked:
            if self.wall:
                return None
            strokes = "".join(c for c in glyphs.counts if c in STROKES)
            message = (
                f"the line drawing is out of step here; mend it, or make each character a cell with --wall={strokes!r}"
            )
            raise self.error_in_row(*crooked.cell, message) from None

    def told(self, glyphs: Glyphs) -> Alphabet:
        try:
            return tell_walls(glyphs)
        except Undecided as undecided:
            raise self.unknown(undecided.character) from None

    def unknown(self, character: str) -> FormatError:
        return self.error(
            character, f"{quoted(character)} could be a wall or open; give the walls' characters with --wall"
        )

    def check_size_line(self) -> None:
        """Two numbers above the grid are its size, either way round, unless they could be a cell of it."""
        if not self.body.sizes:
            return
        sizes, (rows, cols) = sorted(self.body.sizes), self.shapes[-1]
        fits = any(sizes == sorted(shape) for shape in self.shapes)
        if not fits and not (sizes[0] < min(rows, cols) and sizes[1] < max(rows, cols)):
            message = "the size line says {} x {}, and the maze is {} x {}".format(*self.body.sizes, *self.shapes[0])
            raise error_at(self.text, self.body.sizes_at, message)

    def check_doubts(self, maze: Maze, glyphs: Glyphs, alphabet: Alphabet) -> None:
        """A character that could be a wall or open is left open only where that cannot change the answer."""
        doubtful = [c for c in alphabet.doubtful if c in glyphs.counts]
        marked = find_marks(glyphs, alphabet)
        if marked and (marked.starts or len(marked.goals) <= FEW_GAPS):
            letters = {glyphs.alphabet[glyphs.grid[cell]] for cell in marked.starts + marked.goals}
            doubtful = [c for c in doubtful if c not in letters]
        if not (marked and marked.starts and marked.goals):
            doubtful = [c for c in doubtful if glyphs.counts[c] > 1]  # likely a mark that we do not know
        blocked = glyphs.mask(doubtful) | maze._bytes
        if np.array_equal(blocked, maze._bytes):
            return
        if maze.start and maze.goal and not blocked[maze.start] and not blocked[maze.goal]:
            routes = solve(maze), solve(blocked, maze.start, maze.goal)
            if len({route and route.steps for route in routes}) == 1:
                return
        raise self.unknown(doubtful[0])


def _finished(glyphs: Glyphs, alphabet: Alphabet, walls: WallBytes) -> Maze:
    marks = find_marks(glyphs, alphabet)
    blanks = glyphs.counts.get(" ", 0) if " " not in alphabet.walls else 0
    if blanks:
        outline = find_outline(walls, cluttered=False)
        if outline and (marks is None or all(map(outline.holds, marks.starts + marks.goals))):
            outline.close_outside(walls)
        indent = blanks // len(walls)
        if "." in glyphs.counts and blanks % len(walls) == 0 and (glyphs.grid[:, :indent] == BLANK).all():
            walls[:, :indent] = 1
    else:  # a floor that is drawn, as `save` draws it, is never a margin
        outline = None if marks else box_outline(walls, whole(walls))
    if marks:
        return assemble(walls, *marks.ends(walls))
    return assemble(walls, *outline.ends) if outline else assemble(walls)


def read_plain(data: bytes, request: Request) -> tuple[Maze, str] | None:
    """A short cut for a small file as `write` makes it, or None for any other. It gives what `read` would."""
    if len(data) >= SMALL or request.wall is not None or data.translate(None, b"#.\n") not in (b"SG", b"GS"):
        return None
    cols, rows = data.find(b"\n"), data.count(b"\n")
    if data[cols :: cols + 1 or 1] != b"\n" * rows or len(data) != rows * (cols + 1) or rows * cols > request.max_cells:
        return None
    walls = np.frombuffer(data.translate(_WALL_BYTES, b"\n"), np.uint8).reshape(rows, cols)
    return assemble(walls, divmod(data.find(b"S"), cols + 1), divmod(data.find(b"G"), cols + 1)), "ascii"


def read(text: bytes, request: Request) -> Maze:
    quoted_rows = unquoted(text)
    try:
        return Page(quoted_rows or text, request).maze()
    except FormatError as error:
        if quoted_rows and error.line:
            raise error_at(text, row_offset(text, error.line - 1), error.args[0]) from None
        raise


def write(maze: Maze) -> Iterator[bytes]:
    marks = {cell: letter for cell, letter in ((maze.goal, ord("G")), (maze.start, ord("S"))) if cell}
    return spell_rows(maze._bytes, b".#", marks=marks)


def kept_ends(maze: Maze) -> Ends:
    """One cell has room for one mark."""
    return maze.start, None if maze.goal == maze.start else maze.goal
