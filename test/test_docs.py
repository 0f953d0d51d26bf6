"""The manual says what the product does."""

import re
import runpy
import shlex
from importlib.util import find_spec
from pathlib import Path
from xml.etree import ElementTree

import pytest
from support.commands import STUDY, link_data_sets, saliency

import saliency_ros
from saliency_ros.live.health import Code
from saliency_ros.live.settings import FOCUS_SETTINGS, LISTS, READ_ONLY, NodeSettings
from saliency_ros.settings import settings_of

ROOT = Path(__file__).parents[1]
PAGES = [ROOT / "README.md", *sorted((ROOT / "docs").glob("*.md"))]


def examples(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", page.read_text(), re.DOTALL | re.MULTILINE)


def pages_with(language):
    return pytest.mark.parametrize(
        "page", [p for p in PAGES if examples(p, language)], ids=lambda page: page.name
    )


def parameter_table():
    lines = ["| parameter | default | takes | meaning |", "| --- | --- | --- | --- |"]
    for name, (default, meaning) in LISTS.items():
        lines.append(f"| `{name}` | `[{', '.join(map(str, default))}]` | a list | {meaning} |")
    for name, setting in settings_of(NodeSettings).items():
        default = f"`{str(setting.default).lower()}`" if setting.default != "" else "none"
        takes = setting.accepts + ", read-only" * (name in READ_ONLY)
        lines.append(f"| `{name}` | {default} | {takes} | {setting.meaning} |")
    return "\n".join(lines)


@pages_with("console")
def test_commands_run(page, real_data, tmp_path):
    link_data_sets(real_data, tmp_path)
    for line in "".join(examples(page, "console")).replace("\\\n", " ").splitlines():
        program, *arguments = shlex.split(line, comments=True)
        assert program == "saliency"
        if arguments != STUDY:  # the fixture `printed_study` runs that one
            assert saliency(*arguments, cwd=tmp_path).stdout


@pages_with("python")
def test_programs_run(page, tmp_path, monkeypatch):
    program = "\n".join(examples(page, "python"))
    if "pysaliency" in program and not find_spec("pysaliency"):
        pytest.skip("needs the pysaliency extra")
    monkeypatch.chdir(tmp_path)
    Path("example.py").write_text(program)
    runpy.run_path("example.py", run_name="__main__")


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_links_lead_somewhere(page):
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", page.read_text()):
        path = page.parent / target if target else page
        assert path.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", path.read_text(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", text).lower().replace(" ", "-") for text in headings]


def test_the_table_of_parameters_is_that_of_their_definitions():
    assert parameter_table() in (ROOT / "docs" / "node.md").read_text(), "\n" + parameter_table()


def test_every_diagnostic_code_and_parameter_of_focus_is_documented():
    page = (ROOT / "docs" / "node.md").read_text()
    assert all(f"`{code.value}`" in page for code in Code)
    assert all(f"| `{name}` | `{str(own.default).lower()}` |" in page for name, own in FOCUS_SETTINGS.items())


def test_package_and_manifest_have_one_version():
    assert ElementTree.parse(ROOT / "package.xml").findtext("version") == saliency_ros.__version__
