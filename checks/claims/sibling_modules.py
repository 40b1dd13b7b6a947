"""The modules beside a user's claims file, which it may import for as long as it is being checked."""

import sys
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from importlib.machinery import PathFinder
from pathlib import Path

_folders: set[str] = set()  # of the users' files, while they are on sys.path


def forget(package: str) -> None:
    """Unload a module or a package, so that the next import runs it again."""
    for name in list(sys.modules):
        if name == package or name.startswith(f"{package}."):
            sys.modules.pop(name, None)


def _imported_from(folders: Iterable[str]) -> list[str]:
    """The loaded modules and packages that lie directly in one of the folders."""
    found, parents = [], set(map(Path, folders))
    for name, module in list(sys.modules.items()):
        if "." not in name and (spec := getattr(module, "__spec__", None)):
            places = spec.submodule_search_locations or [spec.origin or ""]
            if any(Path(place).parent in parents for place in places):
                found.append(name)
    return found


@contextmanager
def importing_siblings() -> Iterator[None]:
    """The files that are loaded in this block may import the modules beside them until it ends."""
    try:
        yield
    finally:
        for name in _imported_from(_folders):
            forget(name)
        sys.path[:] = [folder for folder in sys.path if folder not in _folders]
        _folders.clear()


def add_folder(folder: str) -> None:
    """Put it after the installed packages, and before the other files' folders and their namesakes."""
    if folder in sys.path and folder not in _folders:
        return
    _folders.discard(folder)
    for name in _imported_from(_folders):
        if PathFinder.find_spec(name, [folder]):
            forget(name)
    _folders.add(folder)
    sys.path[:] = [*(each for each in sys.path if each not in _folders), folder, *sorted(_folders - {folder})]
