"""Each build gets a copy of the user's folder, so the folder itself is only ever read.

The copy that is in use is always at one path, and the others wait beside it. So a path that a build
writes into its program, or that the program prints, is the same in every layout.
"""

import os
import re
import shutil
import stat
from collections.abc import Callable, Iterable, Iterator, Sequence
from pathlib import Path
from typing import TypeVar

from runner.errors import EXIT_TOO_BIG, Refusal
from runner.measure import children
from runner.measure.calls import printable

MOST_BYTES = 1 << 30
MOST_FILES = 100_000
LARGEST_TEXT = 1 << 20  # in bytes. A larger file is taken to be data, and is copied as it is.
HISTORY = {".git", ".hg", ".svn"}
# CMake writes whole paths into these, so with them a copy would build in the user's folder.
CMAKE_MARK = "CMakeFiles"
CMAKE_FILES = {CMAKE_MARK, "CMakeCache.txt", "Makefile", "build.ninja"}

Stamp = tuple[int, int]  # a file's size, and when it was last written
Stamps = dict[Path, Stamp]  # by the file's path within the folder
Returned = TypeVar("Returned")


class Copies:
    def __init__(self, original: Path, home: Path, leave_out: Sequence[Path]) -> None:
        self.original = original.resolve()
        self._spellings = _spellings_of(self.original) | _spellings_of(original.absolute())
        self._home = home.resolve()
        self.folder = self._home / "in-use" / (self.original.name or "root")
        self.folder.parent.mkdir(parents=True)
        self.has_left_out_cmake_files = False
        self._leave_out = {path.resolve() for path in leave_out}
        self._contents = self._list_within_limits()
        self._redirected = self._texts_that_name_the_folder()
        self._in_use = ""
        self._built: dict[str, Stamps] = {}
        self._built_folders: dict[str, set[str]] = {}
        self._copied: Stamps = {}  # of the copy that is being built

    def as_the_copys(self, text: str) -> str:
        """A command or a script may name the user's folder by its whole path. It gets the copy."""
        folders = "|".join(re.escape(spelling) for spelling in self._spellings)
        return re.sub(
            rf"(?:(?<![\w./~}})])|(?<=\W-[oIL]))({folders})(?![\w.-])",
            lambda _: str(self.folder),
            text,
        )

    def _texts_that_name_the_folder(self) -> dict[Path, bytes]:
        """Gives each as the copy must have it. `configure` writes such paths into a Makefile."""
        texts: dict[Path, bytes] = {}
        if len(self.original.parents) < 2:  # a path such as /src could be the end of any other
            return texts
        for path in self._contents:
            file = self.original / path
            if file.is_symlink() or not file.is_file() or file.stat().st_size > LARGEST_TEXT:
                continue
            content = file.read_bytes()
            text = os.fsdecode(content)
            if b"\0" not in content and any(spelling in text for spelling in self._spellings):
                texts[path] = os.fsencode(self.as_the_copys(text))
        return texts

    def as_the_users(self, output: str) -> str:
        return output.replace(str(self.folder), str(self.original))

    def make(self, name: str) -> None:
        """Makes a fresh copy under that name, and puts it in use."""
        self._put_away()
        self.discard(name)
        self.folder.mkdir()
        self._in_use = name
        for path in self._contents:
            children.raise_if_interrupted()
            self._copy(path)
        for path in self._contents:
            # The folder may already be built. With its sources newer, the build compiles them all.
            if path.suffix == ".c" and not (self.folder / path).is_symlink():
                os.utime(self.folder / path)
        self._copied = self._stamps()

    def note_what_was_built(self) -> None:
        """Keeps a spare of each file that the build wrote, in case a run changes it."""
        built = self._stamps()
        self._built[self._in_use] = built
        self._built_folders[self._in_use] = _folders_in(self.folder)
        for path, stamp in built.items():
            if self._copied.get(path) != stamp:
                spare = self._spares(self._in_use) / path
                spare.parent.mkdir(parents=True, exist_ok=True)
                shutil.copy2(self.folder / path, spare, follow_symlinks=False)

    def use(self, name: str) -> None:
        """Puts that copy in use, as its build left it."""
        if name != self._in_use:
            self._put_away()
            self._waiting(name).rename(self.folder)
            self._in_use = name
        self._undo_the_last_run()

    def discard(self, name: str) -> None:
        if name == self._in_use:
            self._put_away()
        for folder in self._waiting(name), self._spares(name):
            shutil.rmtree(folder, ignore_errors=True)

    def written_files(self) -> dict[str, Path]:
        """Gives the files that a run has written or deleted in the copy in use, by their names."""
        changed = _changed(self._built[self._in_use], self._stamps())
        return {str(path): self.folder / path for path in changed}

    def require_to_stay_in_the_copy(self, what: str, action: Callable[[], Returned]) -> Returned:
        """A script or a program may work out the path of the user's folder, and write there.

        The program as written is tried first, so this stops before any new layout writes there.
        """
        # An editor may have saved a file just then, so the action is blamed only the second time.
        for _ in range(2):
            before = self._stamps_of_the_original()
            result = action()
            changed = _changed(before, self._stamps_of_the_original())
            if not changed:
                return result
        file = printable(str(self.original / changed[0]))
        cause = f"{file} changes whenever {what} runs, but that folder is only to be read"
        raise Refusal(f"{cause}. Have {what} name its files by relative paths.")

    def _stamps_of_the_original(self) -> Stamps:
        return _stamps_of(self._walk(self.original), self.original)

    def _undo_the_last_run(self) -> None:
        built = self._built[self._in_use]
        built_folders = self._built_folders[self._in_use]
        for folder in _folders_in(self.folder) - built_folders:
            shutil.rmtree(folder, ignore_errors=True)
        changed = self.written_files()
        for file in changed.values():
            file.unlink(missing_ok=True)
        for folder in sorted(built_folders):
            Path(folder).mkdir(exist_ok=True)

        for path in built.keys() & map(Path, changed):
            spare = self._spares(self._in_use) / path
            if os.path.lexists(spare):
                shutil.copy2(spare, self.folder / path, follow_symlinks=False)
            else:
                self._copy(path)
            built[path] = _stamp_of(self.folder / path)

    def _waiting(self, name: str) -> Path:
        return self._home / f"copy-{name}"

    def _spares(self, name: str) -> Path:
        return self._home / f"spares-{name}"

    def _put_away(self) -> None:
        if self._in_use:
            self.folder.rename(self._waiting(self._in_use))
            self._in_use = ""

    def _stamps(self) -> Stamps:
        paths = []
        for parent, folders, names in os.walk(self.folder):
            paths += [Path(parent, name) for name in folders + names]
        return _stamps_of(paths, self.folder)

    def _copy(self, path: Path) -> None:
        source = self.original / path
        copy = self.folder / path
        if source.is_symlink():
            # A link into the user's folder must lead into the copy.
            target = Path(os.path.realpath(source))
            if target.is_relative_to(self.original):
                target = self.folder / target.relative_to(self.original)
            copy.symlink_to(target)
        elif source.is_dir():
            copy.mkdir()
        else:
            shutil.copy2(source, copy)
            status = copy.stat()
            copy.chmod(status.st_mode | stat.S_IWUSR)
            if path in self._redirected:
                copy.write_bytes(self._redirected[path])
                os.utime(copy, ns=(status.st_atime_ns, status.st_mtime_ns))  # for make

    def _list_within_limits(self) -> list[Path]:
        contents = []
        size = 0
        for path in self._walk(self.original):
            contents.append(path.relative_to(self.original))
            size += path.lstat().st_size
            if size > MOST_BYTES or len(contents) > MOST_FILES:
                limit = f"{MOST_BYTES >> 30} GiB or {MOST_FILES:,} files"
                cause = f"{self.original} is copied for each layout, and holds over {limit}"
                advice = "name the program's own folder with --in, and keep large inputs outside it"
                raise Refusal(f"{cause}; {advice}", EXIT_TOO_BIG)
        return contents

    def _walk(self, folder: Path) -> Iterator[Path]:
        """Gives each folder before what it holds."""
        left_out = set(HISTORY)
        if (folder / CMAKE_MARK).is_dir():
            left_out |= CMAKE_FILES
            self.has_left_out_cmake_files = True
        for path in sorted(folder.iterdir()):
            if path.name in left_out or path in self._leave_out:
                continue
            if path.is_symlink() or path.is_file():
                yield path
            elif path.is_dir():
                yield path
                yield from self._walk(path)


def _spellings_of(folder: Path) -> set[str]:
    spellings = {str(folder)}
    if folder.is_relative_to(Path.home()) and folder != Path.home():
        within_home = folder.relative_to(Path.home())
        spellings |= {f"{home}/{within_home}" for home in ("~", "$HOME", "${HOME}")}
    return spellings


def _stamp_of(file: Path) -> Stamp:
    status = file.lstat()
    return status.st_size, status.st_mtime_ns


def _stamps_of(paths: Iterable[Path], folder: Path) -> Stamps:
    """Gives those of the files and the links among these paths, which are within the folder."""
    stamps = {}
    for path in paths:
        if path.is_symlink() or path.is_file():
            stamps[path.relative_to(folder)] = _stamp_of(path)
    return stamps


def _changed(before: Stamps, after: Stamps) -> list[Path]:
    paths = before.keys() | after.keys()
    return sorted(path for path in paths if before.get(path) != after.get(path))


def _folders_in(folder: Path) -> set[str]:
    return {parent for parent, _, _ in os.walk(folder)}
