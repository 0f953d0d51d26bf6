"""The failures that users can mend. Any other exception is a bug."""

import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path


class SaliencyError(Exception):
    """An expected failure, whose message names the cause in one line.

    Example:
        >>> try:
        ...     saliency_ros.create_model("sr", size_px="large")
        ... except saliency_ros.SaliencyError as error:
        ...     print(str(error).partition(" from")[0])
        sr.size_px must be a whole number
    """


class SettingError(SaliencyError, ValueError):
    """An unknown model or setting, or a value that the setting does not take."""


class InputError(SaliencyError):
    """An input that cannot be used at all."""


class ChoiceError(InputError):
    """An input that can be read in several ways; the message lists the flags that choose."""


class FrameError(SaliencyError, ValueError):
    """One picture, label or message that cannot be used; the next may be fine."""


class ModelError(SaliencyError):
    """A plug-in that does not load, fails, or returns something other than a map."""


class OutputError(SaliencyError):
    """A result that cannot be written or read, or would replace an earlier one."""


class NodeError(SaliencyError):
    """ROS is missing, or the node did not answer."""


@contextmanager
def naming(place: object) -> Iterator[None]:
    """Put the file, or the line of one, in front of what goes wrong with it."""
    try:
        yield
    except OSError as error:
        raise FrameError(f"{place}: {error.strerror}") from error
    except FrameError as error:
        raise FrameError(f"{place}: {error}") from error


def one_line(error: BaseException) -> str:
    """Describe what someone else's code raised, and where."""
    places = traceback.extract_tb(error.__traceback__)[-1:]
    where = "".join(f" ({Path(place.filename).name}, line {place.lineno})" for place in places)
    return " ".join([f"{type(error).__name__}:", *str(error).split()]) + where
