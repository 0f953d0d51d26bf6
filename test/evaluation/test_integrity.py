import json
import shutil
from pathlib import Path

import numpy as np
import pytest

from saliency_ros import load_results
from saliency_ros.errors import OutputError

STORED = Path(__file__).parents[1] / "stored"
ROWS = ["frames.csv", "objects.csv", "baseline_frames.csv", "baseline_objects.csv"]


def damaged_copies(text):
    header, *rows = text.splitlines(keepends=True)
    return [b"", text[:20], header, text * 2, text + b"".join(rows)]


@pytest.fixture(params=[1, 2])
def results(request, tmp_path):
    return shutil.copytree(STORED / f"results_{request.param}", tmp_path / "out")


def assert_refused(results, name):
    before = sorted(results.iterdir())
    with pytest.raises(OutputError, match=f"/{name} "):
        load_results(results).write_report()
    assert sorted(results.iterdir()) == before


@pytest.mark.parametrize("name", ROWS)
def test_damaged_rows_are_refused_by_name_and_nothing_is_written(results, name):
    text = (results / name).read_bytes()
    lines = text.splitlines(keepends=True)
    for damaged in (
        *damaged_copies(text),
        *(
            text[:length]
            for length in (-3, -len(lines[-1]), *np.random.default_rng(0).integers(len(text), size=10))
        ),
        text[:-400] + bytes(300) + text[-100:],
        b"".join(line.rpartition(b",")[0] + b"\n" for line in lines),
    ):
        (results / name).write_bytes(damaged)
        assert_refused(results, name)
    (results / name).unlink()
    assert_refused(results, name)


def test_a_damaged_list_of_pictures_is_refused(results):
    path = results / "report_pictures" / "list.csv"
    for damaged in damaged_copies(path.read_bytes()):
        path.write_bytes(damaged)
        assert_refused(results, "list.csv")


def test_a_record_that_lacks_a_setting_is_refused(results):
    record = json.loads((results / "run.json").read_text())
    del record["settings"]["models"]
    (results / "run.json").write_text(json.dumps(record))
    assert_refused(results, "run.json")


def test_other_line_ends_are_no_damage(results):
    for name in ROWS:
        (results / name).write_bytes((results / name).read_bytes().replace(b"\r\n", b"\n"))
    load_results(results).write_report()
    assert (results / "report.html").exists()
