"""`saliency models`."""

from argparse import Namespace

from saliency_ros.errors import ModelError
from saliency_ros.models.registry import model_class, model_names
from saliency_ros.settings import settings_of


def run(_arguments: Namespace) -> None:
    """List the models with their settings."""
    for name in model_names():
        print(name)
        try:
            settings = settings_of(model_class(name))
        except ModelError as error:
            print(f"  {error}")
            continue
        for key, setting in settings.items():
            print(f"  {name}.{key}={setting.default}\n      {setting.meaning} ({setting.accepts})")
