"""The files of a manuscript, in a folder or in an archive, and the choice of its root file."""

import gzip
import io
import posixpath
import re
import tarfile
import zipfile
import zlib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path, PureWindowsPath

from ....theory.errors import InputError

MOST_TEXT = 8 * 2**20
"""The bytes of TeX in a manuscript. A thesis of 300 pages has about an eighth of this."""
MOST_UNPACKED = 200 * 2**20
MOST_MEMBERS = 10_000

_ZIP, _GZIP, _TAR = b"PK\x03\x04", b"\x1f\x8b", b"ustar"
_TAR_MAGIC = slice(257, 262)
_CLASS = re.compile(
    r"^[^%\n]*\\document(?:class|style)\s*(?:\[[^\]]{0,2000}\])?\s*\{\s*([^}\s]*)", re.MULTILINE
)
_BODY = re.compile(r"^[^%\n]*\\begin\s*\{document\}", re.MULTILINE)
_INPUT = re.compile(r"\\(?:input|include|subfile)\s*\{([^{}\n]*)\}")
_REPORT = re.compile(r"[^\n]*\n% Written by lemmata")


def is_outside(name: str) -> bool:
    return bool(PureWindowsPath(name).anchor) or posixpath.normpath(name).split("/")[0] == ".."


@dataclass
class Files:
    """A folder on disk, or else the members of an archive. Names are relative to it, with forward slashes."""

    folder: Path | None = None
    members: Mapping[str, bytes] = field(default_factory=dict)
    paths: list[Path] = field(default_factory=list)
    """Those on disk that have been read."""

    def escapes(self, name: str) -> bool:
        """Whether it leads outside, by its spelling or by a symbolic link."""
        if is_outside(name) or self.folder is None:
            return is_outside(name)
        return self.has(name) and not (self.folder / name).resolve().is_relative_to(self.folder.resolve())

    def has(self, name: str) -> bool:
        try:
            return name in self.members if self.folder is None else (self.folder / name).is_file()
        except OSError:  # a name that is too long
            return False

    def read(self, name: str) -> str:
        self.paths += [self.folder / name] if self.folder else []
        return decoded(self._bytes(name), name)

    def _bytes(self, name: str) -> bytes:
        return _contents(self.folder / name, MOST_TEXT) if self.folder else self.members[name]

    def root(self, shown: str) -> str:
        """The one file that is a whole document and no part of another."""
        names = self.members if self.folder is None else _names_under(self.folder)
        names = [name for name in sorted(names) if name.lower().endswith(".tex") and not self.escapes(name)]
        texts = {name: self._bytes(name).decode(errors="replace") for name in names}
        texts = {name: text for name, text in texts.items() if not _REPORT.match(text)}
        if not texts:
            raise InputError(f"{shown} holds no .tex file")
        classes = {name: found[1] for name, text in texts.items() if (found := _CLASS.search(text))}
        included = {posixpath.basename(name) for text in texts.values() for name in _INPUT.findall(text)}
        preferences = (
            lambda name: not {Path(name).name, Path(name).stem} & included,
            lambda name: name in classes or _BODY.search(texts[name]),
            lambda name: classes.get(name) not in ("standalone", "subfiles", "beamer", "letter"),
            lambda name: "/" not in name,
            lambda name: Path(name).stem.lower() in ("main", "master", "ms", "paper", "thesis"),
        )
        roots = list(texts)
        for is_preferred in preferences:
            roots = list(filter(is_preferred, roots)) or roots
        if len(roots) > 1:
            some = ", ".join(roots[:8]) + ", ..." * (len(roots) > 8)
            advice = "name one" if self.folder else "unpack it, and name one"
            raise InputError(f"{shown} has several files that could be the root ({some}); {advice}")
        return roots[0]


def decoded(data: bytes, name: str) -> str:
    if len(data) > MOST_TEXT:
        raise InputError(f"{name} is larger than {MOST_TEXT >> 20} MiB, which is the limit for a manuscript")
    if data.startswith(b"%PDF") or b"\0" in data[:4096]:
        raise InputError(f"{name} is not LaTeX in UTF-8: give the manuscript's source")
    return data.decode("utf-8-sig", errors="replace")


def open_manuscript(path: Path) -> tuple[Files, str]:
    """Its files, and the name of the root among them. An archive is known by its first bytes."""
    if path.is_dir():
        return (files := Files(path)), files.root(str(path))
    start = _contents(path, 512)
    if not start.startswith((_ZIP, _GZIP)) and start[_TAR_MAGIC] != _TAR:
        return Files(path.parent), path.name
    try:
        files = Files(members=dict(_members(path)), paths=[path])
    except (OSError, EOFError, RuntimeError, zlib.error, tarfile.TarError, zipfile.BadZipFile) as error:
        raise InputError(f"{path} cannot be read as an archive: {error}") from None
    return files, files.root(str(path))


def _contents(path: Path, most: int) -> bytes:
    """One byte more than ``most``, if there are so many."""
    try:
        with path.open("rb") as file:
            return file.read(most + 1)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}") from None


def _names_under(folder: Path) -> list[str]:
    names = (path.relative_to(folder).as_posix() for path in folder.rglob("*.[tT][eE][xX]") if path.is_file())
    return [name for name in names if not _is_hidden(name)]


def _is_hidden(name: str) -> bool:
    return any(part.startswith((".", "__MACOSX")) for part in name.split("/"))


def _members(path: Path) -> Iterator[tuple[str, bytes]]:
    def require(count: int, size: int) -> None:
        if count > MOST_MEMBERS or size > MOST_UNPACKED:
            limits = f"{MOST_MEMBERS:,} files and {MOST_UNPACKED >> 20} MiB once unpacked"
            raise InputError(f"{path} is too large: an archive is limited to {limits}")

    def is_wanted(name: str) -> bool:
        if is_outside(name):
            raise InputError(f"{path} has a member outside its own folder: {name!r}")
        return not _is_hidden(posixpath.normpath(name))

    require(0, path.stat().st_size)
    data = path.read_bytes()
    if data.startswith(_ZIP):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            require(len(archive.infolist()), sum(member.file_size for member in archive.infolist()))
            for member in archive.infolist():
                if (
                    member.compress_type > zipfile.ZIP_DEFLATED
                ):  # the others cannot be unpacked within a bound
                    raise InputError(f"{path} is compressed in an unusual way; unpack it first")
                if is_wanted(name := member.filename.replace("\\", "/")) and not member.is_dir():
                    with archive.open(member) as file:
                        yield posixpath.normpath(name), file.read(MOST_TEXT + 1)
        return
    if data.startswith(_GZIP):
        data = gzip.GzipFile(fileobj=io.BytesIO(data)).read(MOST_UNPACKED + 1)
        require(0, len(data))
    if data[_TAR_MAGIC] != _TAR:
        yield path.name.removesuffix(".gz").removesuffix(".tex") + ".tex", data
        return
    with tarfile.open(fileobj=io.BytesIO(data), mode="r:") as bundle:
        size = 0
        for count, entry in enumerate(bundle, 1):
            require(count, size := size + entry.size)
            if entry.issym() or entry.islnk():
                is_wanted(posixpath.join(posixpath.dirname(entry.name) * entry.issym(), entry.linkname))
            if is_wanted(entry.name) and entry.isfile() and (file := bundle.extractfile(entry)):
                yield posixpath.normpath(entry.name), file.read(MOST_TEXT + 1)
