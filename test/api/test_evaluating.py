import tempfile
import threading
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from support import plugins
from support.commands import assert_same_rows, rows, saliency
from support.inputs import write_kitti

from saliency_ros import SaliencyError, create_model, evaluate, load_results, open_source
from saliency_ros.evaluation.run.progress import Progress
from saliency_ros.evaluation.store import layout


class Counted:
    def __init__(self, channel=0, fails_at=None):
        self.channel, self.fails_at, self.calls = channel, fails_at, 0

    def __call__(self, rgb):
        self.calls += 1
        if self.calls == self.fails_at:
            raise KeyboardInterrupt
        return rgb[..., self.channel] / 255


def save_maps(kitti, folder, model="sr"):
    folder.mkdir()
    for frame in open_source(kitti):
        np.save(folder / frame.name, create_model(model)(frame.rgb))
    return folder


def assert_alike(results, *models):
    first, *others = (results.objects.query(f"model == '{name}'").drop(columns="model") for name in models)
    assert len(first)
    for other in others:
        pd.testing.assert_frame_equal(first.reset_index(drop=True), other.reset_index(drop=True))


def test_without_a_folder_the_tables_are_the_commands_and_nothing_stays(small_kitti, tmp_path, monkeypatch):
    saliency("evaluate", small_kitti, "--models", "sr,bms", "--out", tmp_path / "out")
    before = set(tmp_path.rglob("*"))
    monkeypatch.chdir(tmp_path), monkeypatch.setattr(tempfile, "tempdir", str(tmp_path))
    results, loaded = evaluate(small_kitti, ["sr", "bms"]), load_results(tmp_path / "out")
    assert set(tmp_path.rglob("*")) == before
    for name in ("frames", "objects", "baseline_frames", "baseline_objects", *layout.TABLES):
        pd.testing.assert_frame_equal(getattr(results, name), getattr(loaded, name))
        assert len(getattr(results, name)) == len(rows(tmp_path / "out", name))
    assert {"found", "position", "mae", "sauc", "ps"} <= results.figures.keys()
    results.figures["position"].savefig(tmp_path / "position.png")
    with pytest.raises(SaliencyError, match="pass `out`"):
        results.write_report()


def test_names_models_functions_and_saved_maps_are_scored_alike_and_take_priors(small_kitti, tmp_path):
    model = create_model("sr")
    models = {"renamed": "sr", "model": model, "function": lambda rgb: model(rgb).astype(float)}
    maps = {"saved": save_maps(small_kitti, tmp_path / "maps")}
    names = [*models, *maps]
    plain = evaluate(small_kitti, {"sr": "sr", **models}, maps=maps)
    assert_alike(plain, "sr", *names)
    weighted = evaluate(small_kitti, models, maps=maps, settings={f"{n}.prior": "position" for n in names})
    assert_alike(weighted, *names)
    assert weighted.objects["mean"].mean() != pytest.approx(plain.objects["mean"].mean())


def test_saved_maps_are_compared_with_and_without_a_prior_by_the_command(small_kitti, tmp_path):
    settings = ["--set", "held.base=theirs", "--set", "held.prior=gaussian", "--set", "sr.prior=gaussian"]
    maps = f"theirs={save_maps(small_kitti, tmp_path / 'maps')}"
    saliency(
        "evaluate", small_kitti, "--models", "sr,held", "--maps", maps, *settings, "--out", tmp_path / "o"
    )
    assert_alike(load_results(tmp_path / "o"), "sr", "held")


def test_a_plain_function_is_never_called_by_two_threads_at_once(small_kitti):
    turn = threading.Lock()

    def touchy(rgb):
        assert turn.acquire(blocking=False)
        time.sleep(0.005)
        turn.release()
        return rgb[..., 0] / 255

    assert_alike(evaluate(small_kitti, {"one": touchy, "other": touchy}, jobs=4), "one", "other")


def test_adding_models_computes_only_those_and_gives_the_rows_of_one_run(tmp_path):
    kitti, out = write_kitti(tmp_path / "kitti", 13), tmp_path / "out"
    (kitti / "training/image_2/000004_10.png").write_text("junk")
    evaluate(kitti, {"red": Counted(), "sr": "sr"}, out)
    before = rows(out)
    with pytest.raises(KeyboardInterrupt, match="to resume"):
        evaluate(kitti, {"green": Counted(1, fails_at=10), "sr": "sr", "red": Counted()}, out, jobs=1)
    assert load_results(out).models == ["red", "sr"]
    pd.testing.assert_frame_equal(rows(out), before)

    notes, progress, red = [], Progress(), Counted()
    progress.note = notes.append
    results = evaluate(kitti, {"green": Counted(1), "sr": "sr", "red": red}, out, progress=progress)
    assert any(note.startswith("Resuming after") for note in notes)
    assert red.calls < 12 - 3  # only to tell that it is the same function, and for the report's pictures
    evaluate(kitti, {"green": Counted(1), "sr": "sr", "red": Counted()}, tmp_path / "whole")
    assert_same_rows(out, tmp_path / "whole")
    assert [skip["frame"] for skip in results.skipped] == ["000004_10"]
    assert {p.relative_to(out) for p in out.rglob("*")} == {
        p.relative_to(tmp_path / "whole") for p in (tmp_path / "whole").rglob("*")
    }


def test_an_addition_that_was_cut_short_while_it_moved_in_is_finished(small_kitti, tmp_path, monkeypatch):
    out, rename = tmp_path / "out", Path.rename
    evaluate(small_kitti, ["sr"], out)
    with monkeypatch.context() as patch:
        patch.setattr(
            Path, "rename", lambda path, to: 1 / 0 if path.name == "objects.csv" else rename(path, to)
        )
        with pytest.raises(ZeroDivisionError):
            evaluate(small_kitti, ["sr", "bms"], out)
    assert set(evaluate(small_kitti, ["sr", "bms"], out).objects["model"]) == {"sr", "bms"}


def test_a_function_that_has_changed_never_gets_its_old_rows(small_kitti, tmp_path):
    model = Counted()
    evaluate(small_kitti, {"mine": model}, tmp_path / "out")
    model.channel = 2
    with pytest.raises(SaliencyError, match=r"other settings \(models\)"):
        evaluate(small_kitti, {"mine": model}, tmp_path / "out")


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ({"models": {"mine": lambda _: 1 / 0}}, "mine raised ZeroDivisionError.*test_evaluating.py, line"),
        ({"models": {"mine": lambda _: None}}, "mine gave no map.*not None"),
        ({"models": {"mine": lambda rgb: rgb / 255}}, "must be H x W"),
        ({"models": {"mine": lambda rgb: rgb[..., 0]}}, r"not within \[0, 1\]"),
        ({"models": {"mine": lambda rgb: rgb[..., 0] * np.nan}}, "from nan"),
        ({"models": {"mine": lambda rgb: rgb[::2, :, 0] / 255}}, "a map of shape"),
        ({"models": {"mine": Counted}}, "callable object"),
        ({"models": {"mine": 3}}, "a model or a function"),
        ({"models": {"My model": "sr"}}, "must match"),
        ({"models": [len]}, "give a model or a function a name"),
        ({"models": ["sr"], "settings": {"bms.step": 2}}, "bms.step"),
        ({"clases": "car"}, "unknown setting 'clases'"),
        ({"protocol": "paper"}, "one of text, printed"),
        ({"jobs": 0}, "jobs must be"),
    ],
)
def test_a_mistake_is_one_line_that_names_its_cause(small_kitti, arguments, cause):
    with pytest.raises(SaliencyError, match=cause) as refusal:
        evaluate(small_kitti, **arguments)
    assert "\n" not in str(refusal.value)


@pytest.mark.usefixtures("with_plugins")
def test_an_entry_point_may_be_a_plain_function_and_a_faulty_one_is_named():
    assert create_model("greenness")(np.full((4, 6, 3), 51, np.uint8)) == pytest.approx(0.2)
    with pytest.raises(SaliencyError, match="unmakeable raised OSError: no weights anywhere"):
        create_model("unmakeable")


def test_an_addition_that_lacks_frames_costs_the_finished_run_none(small_kitti, tmp_path):
    evaluate(small_kitti, ["sr"], tmp_path / "out")
    maps = save_maps(small_kitti, small_kitti / "maps")
    (maps / "000003_10.npy").unlink()
    with pytest.raises(SaliencyError, match="would drop frame 000003_10"):
        evaluate(small_kitti, ["sr"], tmp_path / "out", maps={"theirs": maps})
    assert len(load_results(tmp_path / "out").frames) == 6


def test_results_never_show_those_of_a_later_run_in_their_folder(small_kitti, tmp_path):
    first, second = (evaluate(small_kitti, {"m": Counted(n)}, tmp_path / "o", overwrite=True) for n in (0, 2))
    assert first.frames["auc"].mean() != second.frames["auc"].mean()
    with pytest.raises(SaliencyError, match="has changed since"):
        _ = first.objects


def test_a_changed_model_with_memory_is_noticed(small_kitti, tmp_path):
    class Halved(plugins.Change):
        def __call__(self, rgb, **_):
            return super().__call__(rgb) / 2

    evaluate(small_kitti, {"mine": plugins.Change()}, tmp_path / "out", fps=10)
    with pytest.raises(SaliencyError, match="other settings"):
        evaluate(small_kitti, {"mine": Halved()}, tmp_path / "out", fps=10)


def test_functions_as_users_write_them(small_kitti):
    """Decorated, stretched with a rounding error, and named like the built-in model beside them."""
    model = create_model("sr")

    def stretched(rgb):
        return model(rgb) * np.float32(1.000001) - np.float32(1e-8)

    def decorated(*given, **named):
        return stretched(*given, **named)

    models = {"sr": Counted(), "ours": "sr", "decorated": decorated}
    auc = evaluate(small_kitti, models).frames.groupby("model")["auc"].mean()
    assert auc["decorated"] == pytest.approx(auc["ours"], abs=1e-4)
    assert auc["sr"] != pytest.approx(auc["ours"], abs=0.01)


def test_a_functions_densities_are_scaled_to_their_peak(small_kitti, caplog):
    bell = create_model("gaussian")
    models = {"gaussian": "gaussian", "density": lambda rgb: bell(rgb) / bell(rgb).sum()}
    mae = evaluate(small_kitti, models).frames.groupby("model")["mae"].mean()
    assert mae["density"] == pytest.approx(mae["gaussian"])
    assert "density are densities" in caplog.text
