"""Fetches KITTI semantics from its makers."""

import http.client
import os
import re
import urllib.request
import zipfile
import zlib
from collections.abc import Callable
from pathlib import Path

from saliency_ros.errors import InputError, OutputError
from saliency_ros.outputs import scratch_folder
from saliency_ros.sources.formats.kitti_semantics import LABELS, PICTURES, find

KITTI_URL = "https://s3.eu-central-1.amazonaws.com/avg-kitti/data_semantics.zip"
KITTI_TERMS = "https://www.cvlibs.net/datasets/kitti/"
KITTI_FRAMES = 200

_NEEDED = [
    f"training/{folder}/{index:06d}_10.png" for folder in (PICTURES, LABELS) for index in range(KITTI_FRAMES)
]
_TIMEOUT_S = 60


def kitti_cache() -> Path:
    """Return the folder in the user's cache in which commands look for KITTI."""
    cache = os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache"
    return Path(cache) / "saliency_ros" / "kitti_semantics"


def download_kitti(folder: Path, url: str, on_progress: Callable[[int, int | None], None]) -> bool:
    """Put the 200 labelled frames into `folder`/training, and return False if they are there already.

    Nothing appears there unless the archive is whole and every file passes its checksum.
    `on_progress` gets the bytes received and the bytes expected.
    """
    if all((folder / name).is_file() for name in _NEEDED):
        return False
    if (folder / "training").exists() or find(folder):
        raise OutputError(f"{folder} holds other or incomplete data; remove it or choose another folder")
    if not re.match("https?://", url):
        raise InputError(f"the address must begin with http:// or https://, not {url!r}")
    folder.mkdir(parents=True, exist_ok=True)
    with scratch_folder(folder) as scratch:
        archive = scratch / "archive.zip"
        _fetch(url, archive, on_progress)
        _unpack(url, archive, scratch)
        (scratch / "training").rename(folder / "training")
    return True


def _fetch(url: str, archive: Path, on_progress: Callable[[int, int | None], None]) -> None:
    received = 0
    try:
        with urllib.request.urlopen(url, timeout=_TIMEOUT_S) as response, archive.open("wb") as file:
            expected = response.length
            while chunk := response.read(1 << 18):
                received += file.write(chunk)
                on_progress(received, expected)
    except (OSError, http.client.HTTPException) as error:
        raise InputError(f"cannot download {url}: {getattr(error, 'reason', error)}") from error
    if expected is not None and received != expected:
        raise InputError(f"the download of {url} broke off after {received} of {expected} bytes")


def _unpack(url: str, archive: Path, folder: Path) -> None:
    try:
        with zipfile.ZipFile(archive) as members:
            if missing := sorted(set(_NEEDED) - set(members.namelist())):
                raise InputError(f"{url} is not KITTI semantics: it lacks {missing[0]}")
            members.extractall(folder, _NEEDED)
    except (zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"the archive from {url} is damaged: {error}") from error
