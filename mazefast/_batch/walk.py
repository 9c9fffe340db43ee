"""Finds the files of a batch, in the same order on every run."""

import os
import stat
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from fnmatch import fnmatchcase
from typing import NamedTuple

from .._base.errors import MazeError
from .._base.types import PathLike
from .mirror import Mirror, is_output

SIDE_FILES = FLAGS_SUFFIX, STAMPS_SUFFIX = ".flags", ".stamps"  # beside a batch's results

# Why a file is passed over.
HIDDEN, NOT_A_MAZE, OWN_OUTPUT = "hidden", "not a maze", "batch output"
ROS_IMAGE, NO_MATCH, LINKED_AGAIN = "read through a ROS YAML", "not matching --glob", "link to a walked directory"

# Mazes come with all sorts of suffixes and with none, so the list is of what they never have.
_OTHER_SUFFIXES = frozenset(
    """
    scen md markdown rst tex bib pdf doc docx xls ppt pptx odt ods odp htm html css svg xml
    jsonl ndjson log toml ini cfg conf lock parquet db sqlite sqlite3 pkl pickle tmp swp sha256 md5
    py pyc pyd pyi pyx pxd ipynb c h cpp hpp cc cs go rs java class jar js ts rb r jl sh bat ps1
    o a so dll dylib exe whl zip tar tgz bz2 xz zst 7z rar mp3 mp4 wav avi mov mkv webm
    """.split()  # noqa: SIM905
)
_OTHER_NAMES = frozenset({"readme", "licence", "license", "copying", "notice", "authors", "changelog", "makefile"})
_WORTH_A_LOOK = _OTHER_SUFFIXES | _OTHER_NAMES | {"gz", *(suffix[1:] for suffix in SIDE_FILES)}  # as a last word
YAML = ".yaml", ".yml", ".yaml.gz", ".yml.gz"
_IMAGES = ".pgm", ".png", ".pbm", ".ppm", ".pnm", ".bmp", ".gif", ".jpg", ".jpeg", ".tif", ".tiff", ".webp"

_FILE, _SUSPECT, _FOLDER, _LINKED_FOLDER, _SPECIAL = range(5)  # a suspect is a file that may be an output


class Input(NamedTuple):
    path: str
    portable: bool = True  # False for a pipe or the like, which only this process can read, and which may block
    is_stdin: bool = False
    problem: str = ""  # why it cannot be tried at all
    has_outputs: bool = False  # a route or a picture, from an earlier run of this batch

    def place(self, folder: str) -> str:
        """Its path from `folder`, which ends in a separator."""
        if os.sep == "/":  # as `join` would give it, which shows on small files
            return self.path if self.path.startswith("/") else folder + self.path
        return os.path.join(folder, self.path)


class Walk:
    """The files in some paths. It can be iterated again if `paths` can; `passed` counts the others, by reason.

    What the run itself writes is passed over: the files of `mirror`, and those that `outputs` identify. With
    `suffixes`, a directory gives the files whose names end so, in place of its mazes.
    """

    def __init__(
        self,
        paths: Iterable[PathLike],
        *,
        globs: Sequence[str] = (),
        suffixes: tuple[str, ...] = (),
        mirror: Mirror | None = None,
        outputs: Sequence[os.stat_result] = (),
        dash_is_stdin: bool = False,
    ):
        self._paths = paths
        self.globs, self._suffixes = globs, suffixes
        self._trees = [(os.path.realpath(folder), suffix) for folder, suffix in mirror.trees] if mirror else []
        self._base, self._force = (mirror.base, mirror.force) if mirror else ("", False)
        self._outputs = {(output.st_dev, output.st_ino) for output in outputs if stat.S_ISREG(output.st_mode)}
        self._dash_is_stdin = dash_is_stdin
        self._claimed: set[str] | None = None
        self.passed: Counter[str] = Counter()

    def paths(self) -> Iterator[str]:
        return map(as_text, self._paths)

    def covers(self, path: str) -> bool:
        """Whether something is there, within one of the directories."""
        roots = (os.path.abspath(root) for root in self.paths() if os.path.isdir(root))
        return os.path.exists(path) and any(holds(root, os.path.normpath(path)) for root in roots)

    def __iter__(self) -> Iterator[Input]:
        self.passed.clear()
        for path in self.paths():
            if path == "-" and self._dash_is_stdin:
                yield Input(path, portable=False, is_stdin=True)
                continue
            try:
                facts = os.stat(path)
            except (OSError, ValueError) as error:
                yield Input(path, problem=getattr(error, "strerror", None) or str(error))
                continue
            results = os.path.splitext(path)[0] if path.endswith(SIDE_FILES) else path
            if self._outputs and self._is_output(results):  # as `mazefast batch *` names them
                self.passed[OWN_OUTPUT] += 1
            elif stat.S_ISDIR(facts.st_mode):
                yield from self._without_ros_images(path)
            else:
                yield Input(path, portable=stat.S_ISREG(facts.st_mode) and not path.startswith(("/dev/", "/proc/")))

    def _without_ros_images(self, root: str) -> Iterator[Input]:
        # A YAML may come after its image, so the first image sets off a search for them all.
        again = isinstance(self._paths, Collection)
        if not again:
            self._claimed = None
        for file in self._below(root, self.passed):
            if file.path.lower().endswith(_IMAGES):
                if self._claimed is None:
                    self._claimed = set(self._ros_images(self._paths if again else [root]))
                if self._claimed and os.path.realpath(file.path) in self._claimed:
                    self.passed[ROS_IMAGE] += 1
                    continue
            yield file

    def _ros_images(self, paths: Iterable[PathLike]) -> Iterator[str]:
        for path in map(as_text, paths):
            for file in self._below(path, Counter()) if os.path.isdir(path) else [Input(path)]:
                if file.path.lower().endswith(YAML) and os.path.isfile(file.path):
                    image = image_of(file.path)
                    if image and os.path.exists(image):
                        yield os.path.realpath(image)

    def _below(self, root: str, passed: Counter[str]) -> Iterator[Input]:
        """Depth first, with a stack of its own, as a tree can be deeper than Python's."""
        real_root = os.path.realpath(root)
        entered = {real_root}  # the root, and the target of each link followed
        root_size = len(os.path.join(root, ""))
        inodes = {inode for _, inode in self._outputs}
        stack = [_Folder(root, real_root, inodes)]
        takes_all = not (self.globs or self._suffixes or self._trees)
        while stack:
            folder = stack[-1]
            if folder.problem:
                yield Input(folder.path, problem=folder.problem)
            for name in folder.names:
                path, kind = folder.prefix + name, folder.kinds.get(name, _FILE)
                if name.startswith((".", "~$")):  # the second is Excel's lock file
                    passed[HIDDEN] += 1
                elif (
                    takes_all
                    and kind == _FILE
                    and name.lower().removesuffix(".txt").rpartition(".")[2] not in _WORTH_A_LOOK
                    and name not in folder.results
                ):  # as nearly all are, for which the checks below take as long as a `stat`
                    yield tuple.__new__(Input, (path, True, False, "", False))
                elif kind in (_FILE, _SUSPECT, _SPECIAL):
                    if reason := NOT_A_MAZE if kind == _SPECIAL else self._objection(folder, name, path[root_size:]):
                        passed[reason] += 1
                    elif (kind == _SUSPECT and self._is_output(path)) or (
                        self._trees and self._is_mirrored(folder, name, real_root)
                    ):
                        passed[OWN_OUTPUT] += 1
                    else:
                        yield Input(path)
                else:
                    real = os.path.realpath(path) if kind == _LINKED_FOLDER else os.path.join(folder.real, name)
                    if real in entered or (kind == _LINKED_FOLDER and _is_loop(real, real_root, folder.real, entered)):
                        passed[LINKED_AGAIN] += 1
                        continue
                    if kind == _LINKED_FOLDER:
                        entered.add(real)
                    stack.append(_Folder(path, real, inodes))
                    break
            else:
                stack.pop()

    def _objection(self, folder: "_Folder", name: str, relative: str) -> str | None:
        if self._suffixes:
            return None if name.lower().endswith(self._suffixes) else NO_MATCH
        if name.endswith(SIDE_FILES) or name in folder.results:
            return OWN_OUTPUT
        if self.globs:
            relative, globs = relative.replace(os.sep, "/"), (glob.removeprefix("**/") for glob in self.globs)
            matched = [glob for glob in globs if fnmatchcase(relative if "/" in glob else name, glob)]
            if not matched:
                return NO_MATCH
            if any(map(_is_no_maze, matched)):  # "*.log" asks for just those
                return None
        return NOT_A_MAZE if _is_no_maze(name) else None

    def _is_mirrored(self, folder: "_Folder", name: str, real_root: str) -> bool:
        for tree, suffix in self._trees:
            if name.endswith(suffix) and holds(tree, folder.real):
                maze = os.path.join(self._base, os.path.relpath(folder.real, tree), name.removesuffix(suffix))
                has_maze = os.path.isfile(os.path.normpath(maze))
                if has_maze and self._force:  # whatever it holds is about to be replaced
                    return True
                # In a tree that holds the root, a picture without a maze may be meant as one.
                if has_maze or not holds(tree, real_root):
                    path = folder.prefix + name
                    return is_output(path) or not os.path.lexists(path)  # this run may just have removed it
        return False

    def _is_output(self, path: str) -> bool:
        try:
            facts = os.stat(path)
        except OSError:
            return False
        return (facts.st_dev, facts.st_ino) in self._outputs


class _Folder:
    """The names in a directory, sorted. A link, or a file with one of the `inodes`, is a suspect."""

    def __init__(self, path: str, real: str, inodes: set[int]):
        self.path, self.real, self.prefix = path, real, os.path.join(path, "")
        self.problem = ""
        self.kinds: dict[str, int] = {}  # of all but the plain files
        names = []
        try:
            with os.scandir(path) as listing:
                for entry in listing:
                    names.append(entry.name)
                    if not entry.is_file(follow_symlinks=False) or (inodes and entry.inode() in inodes):
                        self.kinds[entry.name] = _kind(entry)
        except OSError as error:
            self.problem = f"cannot list the directory: {error.strerror}"
        names.sort()
        self.names = iter(names)
        self.results = {name.removesuffix(FLAGS_SUFFIX) for name in names if name.endswith(FLAGS_SUFFIX)}


def _is_no_maze(name: str) -> bool:
    name = name.lower().removesuffix(".gz")
    _, dot, suffix = name.rpartition(".")
    return (bool(dot) and suffix in _OTHER_SUFFIXES) or name.removesuffix(".txt") in _OTHER_NAMES


def _kind(entry: os.DirEntry[str]) -> int:
    try:
        if entry.is_file():
            return _SUSPECT
        if entry.is_dir():
            return _LINKED_FOLDER if entry.is_symlink() else _FOLDER
        entry.stat()
    except OSError:
        return _FILE  # a broken link, or a file that has just gone: reading it will say which
    return _SPECIAL


def _is_loop(target: str, root: str, here: str, entered: set[str]) -> bool:
    """Whether a link leads back up, or into a tree that the walk covers anyway."""
    if holds(target, here) or holds(target, root):
        return True
    while target not in entered:
        target, name = os.path.split(target)
        if not name or name.startswith("."):
            return False
    return True


def holds(folder: str, path: str) -> bool:
    return path == folder or path.startswith(os.path.join(folder, ""))


def image_of(path: str) -> os.PathLike[str] | None:
    """The image of a ROS map."""
    from .._formats.image.ros import ros_image_of

    return ros_image_of(path)


def as_text(path: PathLike) -> str:
    try:
        return os.fsdecode(path)
    except TypeError:
        raise MazeError(f"expected the path of a file or a directory, not {path!r}") from None
