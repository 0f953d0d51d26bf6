"""How one of our launch files was started. It reads `launch`'s objects, but does not import it."""

import inspect
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from saliency_ros.errors import SettingError
from saliency_ros.ros.typos import intended_name

SIM_TIME = "use_sim_time"  # by convention, one launch configuration sets it for all files
_BUILT_IN = ("launch-prefix", "launch-prefix-filter", "emulate_tty", "sigterm_timeout", "sigkill_timeout")


@dataclass(frozen=True)
class Invocation:
    """The arguments of one of our launch files, and whether another file included it.

    Launch configurations are shared by all files of a launch, so most of them are not meant for ours.
    """

    given: Mapping[str, str]  # on the command line, or by the include
    inherited: Mapping[str, Any]  # all other launch configurations
    is_included: bool
    log: Any

    @classmethod
    def of(cls, file: str, context: Any, log: Any) -> "Invocation":
        """Call it from an action of the launch file `file`."""
        configurations, include = context.launch_configurations, _running_include(file)
        if include is None:  # a program runs the file's description itself
            return cls(dict(configurations), {}, True, log)
        names = [_text(name, context) for name, _ in include.launch_arguments]
        inherited = {name: value for name, value in configurations.items() if name not in names}
        # `ros2 launch` includes its file too, but as the only entity of the launch.
        root = getattr(context.locals.event, "launch_description", None)
        is_included = root is None or list(root.entities) != [include]
        return cls({name: configurations[name] for name in names}, inherited, is_included, log)

    def arguments(self, declared: Mapping[str, tuple[str, str]]) -> dict[str, str]:
        """Return the declared arguments, with their defaults, and those spelt <model>.<setting>."""
        defaults = {name: default for name, (default, _) in declared.items()}
        for name in self.given:
            if "." not in name and name not in (*declared, SIM_TIME, *_BUILT_IN):
                self._reject(name, declared)
        if unused := [
            name
            for name, default in defaults.items()
            if name != SIM_TIME and self.inherited.get(name, default) != default
        ]:
            self.log.info(
                f"not using the launch's {', '.join(unused)}: only the include's own arguments count"
            )
        own = {name: text for name, text in self.given.items() if text and ("." in name or name in declared)}
        return defaults | {SIM_TIME: self.inherited.get(SIM_TIME, "")} | own

    @contextmanager
    def containing_failure(self) -> Iterator[None]:
        """Log an error if we are included, so that the other nodes go on; else raise, to fail the launch."""
        try:
            yield
        except Exception as error:
            if not self.is_included:
                raise
            self.log.error(f"{' '.join(str(error).split())}; the rest of the launch goes on")

    def _reject(self, name: str, known: Collection[str]) -> None:
        meant = intended_name(name, known)
        advice = f"did you mean {meant}?" if meant else "--show-args lists them"
        if not self.is_included:
            raise SettingError(f"unknown argument {name}; {advice}")
        # Bring-up files often hand all their arguments to every include.
        self.log.warning(f"ignoring the unknown argument {name}; {advice}")


def _running_include(file: str) -> Any:
    """`launch` keeps no record of which include is running, but visits the entities by recursion."""
    frame = inspect.currentframe()
    while frame := frame and frame.f_back:
        for value in frame.f_locals.values():
            is_include = hasattr(type(value), "launch_description_source")
            if (
                is_include
                and Path(value.launch_description_source.location).resolve() == Path(file).resolve()
            ):
                return value
    return None


def _text(name: Any, context: Any) -> str:
    """A name is a text, a substitution, or a list of those."""
    if isinstance(name, str):
        return name
    if isinstance(name, Iterable):
        return "".join(_text(part, context) for part in name)
    return str(name.perform(context))
