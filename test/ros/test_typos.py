import pytest

from saliency_ros.ros.typos import intended_name

KNOWN = ["models", "input", "out", "map_encoding"]


@pytest.mark.parametrize(
    ("name", "intended"),
    [
        ("models", "models"),
        ("modles", "models"),
        ("model", "models"),
        ("inptu", "input"),
        ("otu", "out"),
        ("map_encodng", "map_encoding"),
        ("mode", None),
        ("zzz", None),
    ],
)
def test_typos_are_told_from_other_names(name, intended):
    assert intended_name(name, KNOWN) == intended
