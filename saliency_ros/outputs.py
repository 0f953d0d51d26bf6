"""Writing files so that no input is harmed, and nothing half-written is left behind."""

import fcntl
import os
import shutil
import subprocess
import tempfile
from collections.abc import Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from saliency_ros.errors import OutputError

_SCRATCH_PREFIX, _LOCK = ".saliency-draft-", ".lock"


def check_writable(folder: Path) -> None:
    """Refuse a folder that cannot be written to or made, before any work is done for it."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise OutputError(f"cannot write to {folder}: {existing} is not a writable folder")


def protect_inputs(inputs: Iterable[Path], targets: Iterable[Path]) -> None:
    """Refuse targets that are, or hold, any of the inputs, under whatever name or link."""
    held: dict[tuple[int, int], Path] = {}
    for target in targets:
        unvisited = [target]
        while unvisited:
            path = unvisited.pop()
            if (identity := _identity(path)) and identity not in held:
                held[identity] = target
                unvisited += path.iterdir() if path.is_dir() else ()
    for path in inputs if held else ():
        if (identity := _identity(path)) and identity in held:
            relation = "holds" if identity != _identity(held[identity]) else "is"
            raise OutputError(f"{held[identity]} {relation} the input {path}; choose another path")


def _identity(path: Path) -> tuple[int, int] | None:
    try:
        status = path.stat()
    except OSError:
        return None
    return status.st_dev, status.st_ino


def remove(path: Path) -> None:
    """Delete a file or a whole folder, if it is there. Of a link, only the link goes."""
    if path.is_dir() and not path.is_symlink():
        shutil.rmtree(path)
    path.unlink(missing_ok=True)


def write_whole(path: Path, content: bytes) -> None:
    """Write a file so that a reader, or a run that is killed, never sees half of it."""
    draft = path.with_name(f".{path.name}.draft")
    try:
        draft.unlink(missing_ok=True)
        draft.write_bytes(content)
        draft.replace(path)
    finally:
        draft.unlink(missing_ok=True)


@contextmanager
def scratch_folder(parent: Path | None = None) -> Iterator[Path]:
    """Yield a hidden folder for large drafts, by default a temporary one. It goes when this process does."""
    folder = Path(tempfile.mkdtemp(prefix=_SCRATCH_PREFIX, dir=parent)).absolute()
    # The shell waits for a line, or for its input to close, which even a process that is killed does.
    cleaning = ["/bin/sh", "-c", 'read _; rm -rf -- "$0"', str(folder)]
    quiet = subprocess.DEVNULL
    cleaner = subprocess.Popen(
        cleaning, stdin=subprocess.PIPE, stdout=quiet, stderr=quiet, start_new_session=True
    )
    owner = os.getpid()
    try:
        with (folder / _LOCK).open("wb") as lock:
            with suppress(OSError):  # some network file systems have no locks
                fcntl.flock(lock, fcntl.LOCK_EX)
            _remove_abandoned(folder.parent)
            yield folder
    finally:
        if os.getpid() == owner:  # and not a forked child, which also keeps the shell's input open
            cleaner.communicate(b"\n")


def _remove_abandoned(parent: Path) -> None:
    """After a power cut, drafts remain that nobody holds the lock of."""
    for folder in parent.glob(f"{_SCRATCH_PREFIX}*"):
        with suppress(OSError):
            if len(list(folder.iterdir())) > 1:  # else its owner may be about to lock it
                with (folder / _LOCK).open("r+b") as lock:
                    fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
                    shutil.rmtree(folder)
