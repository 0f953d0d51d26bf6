import json
import resource
import shutil
import signal

import numpy as np
import pytest
from support.commands import assert_same_rows, refusal, rows, saliency, start_saliency, wait_until
from support.inputs import write_kitti, write_picture


def record(folder):
    return json.loads((folder / "run.json").read_text())


def snapshot(folder):
    return {path: path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def test_without_input_it_runs_the_demo_and_says_that_it_is_synthetic(tmp_path):
    printed = saliency("evaluate", cwd=tmp_path).stdout
    (out,) = (tmp_path / "saliency_results").iterdir()
    assert "synthetic" in printed
    assert str(out / "report.html") in printed
    assert record(out)["input"]["synthetic"]
    assert "Synthetic data" in (out / "report.html").read_text()
    for table in out.glob("*.csv"):
        content = rows(out, table.stem)
        assert (
            content["synthetic"] if "synthetic" in content else content["sequence"] == "synthetic_demo"
        ).all()
    assert set(rows(out)["model"]) == {"itti_koch", "gbvs", "sr", "bms"}
    assert {"car", "person"} <= set(rows(out, "objects")["class"])


def test_rows_do_not_depend_on_workers_or_on_going_through_a_bag(small_kitti, tmp_path):
    saliency("evaluate", small_kitti, "--out", tmp_path / "one", "--jobs", 1)
    saliency("evaluate", small_kitti / "training", "--out", tmp_path / "three", "--jobs", 3)
    saliency("convert", small_kitti, tmp_path / "bag")
    saliency("evaluate", tmp_path / "bag", "--out", tmp_path / "from_bag")
    assert_same_rows(tmp_path / "one", tmp_path / "three")
    assert_same_rows(tmp_path / "one", tmp_path / "from_bag")


def test_report_needs_no_input(small_kitti, tmp_path):
    out = tmp_path / "out"
    saliency("evaluate", small_kitti, "--out", out)
    before = snapshot(out)
    shutil.rmtree(small_kitti)
    (out / "report.html").unlink()
    (out / "tests.csv").unlink()
    saliency("report", out)
    assert snapshot(out) == before


@pytest.mark.parametrize("through_bag", [False, True])
def test_unreadable_frames_are_skipped_warned_of_and_listed(small_kitti, tmp_path, through_bag):
    pictures, labels = small_kitti / "training" / "image_2", small_kitti / "training" / "instance"
    (pictures / "000000_10.png").write_bytes((pictures / "000000_10.png").read_bytes()[:3000])
    write_picture(labels / "000002_10.png", np.zeros((125, 414), np.uint8))
    write_picture(labels / "000003_10.png", np.zeros((5, 5), np.uint16))
    (labels / "000005_10.png").unlink()
    if through_bag:
        saliency("convert", small_kitti, tmp_path / "bag")
    done = saliency(
        "evaluate",
        tmp_path / "bag" if through_bag else small_kitti,
        "--out",
        tmp_path / "out",
        "--models",
        "sr",
    )
    reasons = {skip["frame"]: skip["reason"] for skip in record(tmp_path / "out")["skipped"]}
    causes = {"000000_10": "cut off", "000002_10": "16-bit", "000003_10": "5x5", "000005_10": "No such file"}
    assert list(reasons) == list(causes)
    assert all(
        cause in reasons[frame] and f"skipped frame {frame}" in done.stderr for frame, cause in causes.items()
    )
    assert rows(tmp_path / "out")["frame"].tolist() == ["000001_10", "000004_10"]


def test_one_frame_without_objects_and_one_model_still_give_a_report(tmp_path):
    write_kitti(tmp_path / "in", 1)
    write_picture(tmp_path / "in/training/instance/000000_10.png", np.zeros((125, 414), np.uint16))
    assert (
        "are left out"
        in saliency("evaluate", tmp_path / "in", "--out", tmp_path / "out", "--models", "sr").stdout
    )
    assert rows(tmp_path / "out")["mae"].notna().all()
    assert rows(tmp_path / "out", "tests").empty
    assert "no labelled object" in (tmp_path / "out" / "report.html").read_text()


@pytest.mark.parametrize(
    ("arguments", "status", "cause"),
    [
        (["nowhere"], 1, "does not exist; expected"),
        (["."], 1, "did you mean"),
        (["kitti", "--models", "sr,itti"], 2, "valid models: itti_koch"),
        (["kitti", "--set", "sr.size_px=big"], 2, "sr.size_px must be a whole number from"),
        (["kitti", "--models", "bms", "--set", "sr.size_px=32"], 2, "no effect"),
        (["kitti", "--protocol", "paper"], 2, "printed"),
        (["kitti", "--jobs", "0"], 2, "from 1"),
    ],
)
@pytest.mark.usefixtures("small_kitti")
def test_bad_input_ends_with_one_line_and_no_output(arguments, status, cause, tmp_path):
    (line,) = saliency("evaluate", *arguments, status=status, cwd=tmp_path).stderr.splitlines()
    assert cause in line
    assert [path.name for path in tmp_path.iterdir()] == ["kitti"]


def test_nothing_is_overwritten_unasked(small_kitti, tmp_path):
    out = tmp_path / "out"
    command = ["evaluate", small_kitti, "--out", out, "--models"]
    saliency(*command, "sr")
    (out / "notes.txt").write_text("mine")
    before = snapshot(out)
    assert "already holds" in saliency(*command, "sr").stdout
    assert "other settings (models)" in refusal(*command, "bms")
    assert "another input" in refusal("evaluate", "demo", "--out", out, "--models", "sr")

    broken = write_kitti(tmp_path / "broken", 1)
    (broken / "training/image_2/000000_10.png").write_text("junk")
    assert "no usable frame" in refusal("evaluate", broken, "--out", out, "--overwrite")
    assert snapshot(out) == before

    saliency(*command, "bms", "--overwrite")
    assert set(rows(out)["model"]) == {"bms"}
    assert (out / "notes.txt").read_text() == "mine"
    (out / "run.json").unlink()
    assert "already holds frames.csv" in refusal(*command, "bms")


@pytest.mark.usefixtures("with_plugins")
@pytest.mark.parametrize("stop", [signal.SIGKILL, signal.SIGINT, "full disk"])
def test_a_stopped_run_resumes_and_ends_with_the_same_rows(stop, small_kitti, tmp_path, monkeypatch):
    command = ["evaluate", small_kitti, "--models", "sr,slow", "--jobs", 1, "--out"]
    saliency(*command, tmp_path / "whole")
    out, journal = tmp_path / "out", tmp_path / "out" / "progress.jsonl"
    if stop == "full disk":
        monkeypatch.delenv("COVERAGE_PROCESS_CONFIG", raising=False)  # its data would not fit either
        limit = (tmp_path / "whole" / "objects.csv").stat().st_size // 2
        full = refusal(
            *command, out, preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (limit, limit))
        )
        assert "to resume" in full
    else:
        with start_saliency(*command, out) as process:
            wait_until(lambda: journal.exists() and journal.read_text().count("\n") >= 2)
            process.send_signal(stop)
            assert "Traceback" not in process.communicate()[1]
    with journal.open("a") as file:
        file.write('{"done": 9')
    assert "unfinished" in refusal("report", out)
    assert "Resuming after" in saliency(*command, out).stdout
    assert_same_rows(out, tmp_path / "whole")


@pytest.mark.usefixtures("with_plugins")
def test_plugins_go_through_the_same_tables_and_are_held_to_the_rules(small_kitti, tmp_path):
    saliency("evaluate", small_kitti, "--out", tmp_path / "out", "--models", "sr,redness")
    assert set(rows(tmp_path / "out", "salient_objects")["model"]) == {"sr", "redness"}
    assert "not within [0, 1]" in refusal(
        "evaluate", small_kitti, "--out", tmp_path / "bad", "--models", "outofrange"
    )


def test_names_stay_text_in_the_report(small_kitti, tmp_path):
    for folder in ("image_2", "instance"):
        path = small_kitti / "training" / folder / "000000_10.png"
        path.rename(path.with_name('=<img onerror="x">.png'))
    saliency("evaluate", small_kitti, "--out", tmp_path / "out", "--models", "sr")
    page = (tmp_path / "out" / "report.html").read_text()
    assert "<img onerror" not in page
    assert ">=&lt;img onerror" in page
    assert rows(tmp_path / "out")["frame"].iloc[-1] == '\'=<img onerror="x">'


def test_results_of_a_later_format_are_refused(tmp_path):
    (tmp_path / "run.json").write_text('{"format": 99}')
    assert "upgrade" in refusal("report", tmp_path)
