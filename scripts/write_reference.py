"""Writes docs/reference.md from the docstrings of the public names."""

import inspect
import re
import textwrap
from pathlib import Path

import saliency_ros

PAGE = Path(__file__).parents[1] / "docs" / "reference.md"
OPENING = """# Python reference

Every name is imported from `saliency_ros`. A picture is RGB `uint8`, H x W x 3. A map is `float32`, H x W,
from 0 to 1. Boxes are N x 4 as x0, y0, x1, y1, with pixel edges at whole numbers. The examples begin with
`import numpy as np` and `import saliency_ros`. `make reference` writes this page from the docstrings.
"""


def reference() -> str:
    """Return the page."""
    names = [name for name in saliency_ros.__all__ if not name.startswith("_")]
    return "\n".join(
        [OPENING, *(_section(name) for name in sorted(names, key=lambda name: name[0].isupper()))]
    )


def _section(name: str) -> str:
    public = getattr(saliency_ros, name)
    summary, *parts = re.split(
        r"^(Args|Attributes|Returns|Raises|Example):\n", inspect.getdoc(public), flags=re.MULTILINE
    )
    blocks = [f"## `{name}`", *([] if inspect.isclass(public) else [_call(name, public)]), summary.strip()]
    for title, indented in zip(parts[::2], parts[1::2], strict=True):
        text = textwrap.dedent(indented).strip()
        if title == "Example":
            blocks.append(f"```pycon\n{text}\n```")
        elif title in ("Args", "Attributes"):
            rows = (" ".join(entry.split()).partition(": ") for entry in re.split(r"\n(?=\S)", text))
            header = f"| {'argument' if title == 'Args' else 'attribute'} | meaning |\n| --- | --- |"
            blocks.append("\n".join([header, *(f"| `{key}` | {meaning} |" for key, _, meaning in rows)]))
        else:
            blocks.append(f"**{title}:** {text}")
    return "\n\n".join(blocks) + "\n"


def _call(name: str, function: object) -> str:
    parameters = inspect.signature(function).parameters.values()
    bare = inspect.Signature([parameter.replace(annotation=parameter.empty) for parameter in parameters])
    return textwrap.fill(f"{name}{bare}", 110, initial_indent="    ", subsequent_indent=" " * 8)


if __name__ == "__main__":
    PAGE.write_text(reference())
