"""`saliency models`."""

from argparse import Namespace

from saliency_ros.errors import ModelError
from saliency_ros.models.composition.common import CommonSettings
from saliency_ros.models.registry import model_class, model_names
from saliency_ros.settings import settings_of


def run(_arguments: Namespace) -> None:
    """List the models with their settings, and then the settings that all have."""
    for name in model_names():
        print(name)
        try:
            _print_settings(name, model_class(name))
        except ModelError as error:
            print(f"  {error}")
    print("every model")
    _print_settings("<model>", CommonSettings)


def _print_settings(name: str, owner: type) -> None:
    for key, setting in settings_of(owner).items():
        print(f"  {name}.{key}={setting.default}\n      {setting.meaning} ({setting.accepts})")
