import os
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest
from support import plugins, pysaliency_plugins
from support.commands import rows, saliency
from support.inputs import noise, small_frame

from saliency_ros import create_model, model_names
from saliency_ros.errors import FrameError, ModelError, SettingError
from saliency_ros.models.base import Model
from saliency_ros.pysaliency_bridge import from_pysaliency, import_pysaliency, to_pysaliency

EXAMPLE = Path(__file__).parents[1] / "examples" / "driver_gaze.py"


def python(*arguments, status=0, **options):
    command = [sys.executable, *map(str, arguments)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=600, check=False, **options)
    assert done.returncode == status, done.stderr
    return done


@pytest.fixture
def their_model(pysaliency):
    class Theirs(pysaliency.SaliencyMapModel):
        def __init__(self, function=lambda rgb: rgb[..., 0], **options):
            super().__init__(**options)
            self.function = function

        def _saliency_map(self, stimulus):
            return self.function(stimulus)

    return Theirs


def test_missing_pysaliency_says_how_to_install_it(monkeypatch):
    monkeypatch.setitem(sys.modules, "pysaliency", None)
    with pytest.raises(ModelError, match=r'pip install "\.\[pysaliency\]"'):
        import_pysaliency()


WITHOUT_TORCH_OR_PKG_RESOURCES = """
import sys
import numpy as np
import pytest
from saliency_ros.errors import ModelError
from saliency_ros.pysaliency_bridge import import_pysaliency

sys.modules["torch"] = sys.modules["pkg_resources"] = None
had_trapz = "trapz" in vars(np)
pysaliency = import_pysaliency()
assert sys.modules.pop("torch") is None and sys.modules.pop("pkg_resources") is None
assert import_pysaliency() is pysaliency
assert ("trapz" in vars(np)) == had_trapz and sys.modules["numpy"] is np
assert pysaliency.roc.general_roc(np.array([1.0, 3.0]), np.array([0.0, 2.0]))[0] == 0.75
utils = pysaliency.external_models.utils
assert b"import" in utils.resource_string("pysaliency.roc", "roc.py")
assert "roc.py" in utils.resource_listdir("pysaliency", "")
with pytest.raises(ModelError, match="need torch"):
    pysaliency.external_models.DeepGazeI()
"""

WITH_BOTH = """
import sys
from saliency_ros.pysaliency_bridge import import_pysaliency

external = import_pysaliency().external_models
assert sys.modules["torch"].is_the_users and sys.modules["pkg_resources"].is_the_users
assert external.utils.resource_string == "the user's"
assert isinstance(external.DeepGazeI, type)
"""


@pytest.mark.usefixtures("pysaliency")
def test_import_needs_neither_torch_nor_pkg_resources_and_leaves_no_trace():
    python("-c", WITHOUT_TORCH_OR_PKG_RESOURCES)


@pytest.mark.usefixtures("pysaliency")
def test_import_uses_an_installed_torch_and_pkg_resources(tmp_path):
    (tmp_path / "torch.py").write_text("is_the_users = True\nclass Tensor: pass")
    (tmp_path / "pkg_resources.py").write_text(
        'is_the_users = True\nresource_string = resource_listdir = "the user\'s"'
    )
    python("-c", WITH_BOTH, env={**os.environ, "PYTHONPATH": str(tmp_path)})


def test_subsets_work_on_any_numpy(pysaliency):
    stimuli = pysaliency.Stimuli([noise(4, 4, seed) for seed in range(3)])
    fixations = pysaliency.Fixations.create_without_history([1, 2, 3], [0, 0, 0], [0, 1, 2])
    assert list(pysaliency.create_subset(stimuli, fixations, [0, 2])[1].x) == [1, 3]


@pytest.mark.parametrize("name", model_names())
def test_every_model_gives_its_own_map_in_pysaliency(pysaliency, name):
    rgb, _ = small_frame(0)
    model = to_pysaliency(name)
    assert isinstance(model, pysaliency.SaliencyMapModel)
    np.testing.assert_array_equal(model.saliency_map(rgb), create_model(name)(rgb))


@pytest.mark.usefixtures("pysaliency")
def test_grey_is_repeated_and_alpha_is_dropped():
    ours, rgb, alpha = create_model("random", seed=3), noise(20, 30), noise(20, 30, 1)[..., 0]
    model, grey = to_pysaliency(ours, caching=False), rgb[..., 0]
    np.testing.assert_array_equal(model.saliency_map(np.dstack([rgb, alpha])), ours(rgb))
    for stimulus in (grey, grey[..., None], np.dstack([grey, alpha])):
        np.testing.assert_array_equal(model.saliency_map(stimulus), ours(np.dstack([grey] * 3)))


@pytest.mark.usefixtures("pysaliency")
def test_a_temporal_model_sees_each_stimulus_alone():
    class Counting(Model):
        calls = 0

        def reset(self):
            self.calls = 0

        def compute(self, image):
            self.calls += 1
            return np.full(image.rgb.shape[:2], 1 / self.calls, np.float32)

    model = to_pysaliency(Counting())
    assert [model.saliency_map(noise(4, 4, seed)).max() for seed in range(2)] == [1, 1]


def test_wrong_arguments_are_refused(pysaliency):
    with pytest.raises(SettingError, match="unknown model"):
        to_pysaliency("none")
    with pytest.raises(ModelError, match="takes a name"):
        to_pysaliency(pysaliency.UniformModel())
    with pytest.raises(ModelError, match="takes an instance"):
        from_pysaliency(pysaliency.UniformModel)
    for stimulus in (np.zeros((4, 4, 3)), np.zeros((4, 4, 5), np.uint8), np.zeros(4, np.uint8)):
        with pytest.raises(FrameError, match="RGB uint8"):
            to_pysaliency("random").saliency_map(stimulus)


def test_their_map_is_stretched_to_our_range(their_model):
    def in_place(rgb):
        rgb //= 2
        return np.asfortranarray(rgb[..., 0] * 7.0 - 300)

    rgb = noise(20, 30)
    half, result = rgb[..., 0] // 2, from_pysaliency(their_model(in_place))(rgb)
    assert (result.dtype, result.min(), result.max()) == (np.float32, 0, 1)
    assert result.flags.c_contiguous
    np.testing.assert_allclose(result, (half - half.min()) / np.ptp(half), atol=1e-7)
    np.testing.assert_array_equal(rgb, noise(20, 30))


@pytest.mark.usefixtures("pysaliency")
def test_a_probabilistic_model_gives_its_density_even_where_that_is_zero():
    rgb = noise(20, 30)
    rgb[0, :2, 0] = 0, 255
    np.testing.assert_allclose(pysaliency_plugins.their_density()(rgb), rgb[..., 0] / 255, atol=1e-7)


def test_constant_maps_and_featureless_frames_give_zeros(pysaliency, their_model):
    for theirs in (pysaliency.UniformModel(), their_model(lambda rgb: np.full(rgb.shape[:2], 5))):
        np.testing.assert_array_equal(from_pysaliency(theirs)(noise(4, 6)), np.zeros((4, 6), np.float32))
    assert not from_pysaliency(pysaliency.GaussianSaliencyMapModel())(np.zeros((4, 6, 3), np.uint8)).any()


@pytest.mark.parametrize(
    ("values", "message"),
    [([[0, 1]], "shape"), ([[0, 1], [2, np.nan]], "not finite"), ([[0, 1], [2, -np.inf]], "not finite")],
)
def test_a_wrong_map_is_an_error(their_model, values, message):
    theirs = their_model(lambda _: np.array(values))
    with pytest.raises(ModelError, match=message):
        from_pysaliency(theirs)(noise(2, 2))
    assert theirs.caching


def test_no_maps_pile_up_in_a_model_or_its_parts(pysaliency, their_model):
    inner, uniform = their_model(lambda rgb: rgb[..., 0] / 255), pysaliency.UniformModel()
    blurred = pysaliency.BluringSaliencyMapModel(inner, kernel_size=1)
    mixture = pysaliency.MixtureModel([uniform, uniform])
    with ThreadPoolExecutor(3) as pool:
        for theirs in (blurred, mixture):
            list(pool.map(from_pysaliency(theirs), [noise(8, 8, seed) for seed in range(12)]))
    for part in (inner, blurred, uniform, mixture):
        assert part.caching
        assert not len(part._cache)


def test_a_cache_on_disk_still_serves(pysaliency, their_model, tmp_path):
    rgb = noise(8, 8)
    writer = their_model(cache_location=str(tmp_path))
    expected = from_pysaliency(writer)(rgb)
    reader = pysaliency.CachedSaliencyMapModel(str(tmp_path))
    np.testing.assert_array_equal(from_pysaliency(reader)(rgb), expected)
    assert not writer._cache._cache
    assert not reader._cache._cache


@pytest.mark.usefixtures("pysaliency")
def test_their_models_run_through_evaluate(small_kitti, tmp_path, monkeypatch):
    plugins.install(tmp_path / "site", monkeypatch, pysaliency_plugins.__name__, pysaliency_plugins.NAMES)
    out = tmp_path / "out"
    saliency("evaluate", small_kitti, "--out", out, "--models", "sr,their_sr,their_density", "--jobs", 2)
    scores = rows(out).set_index(["model", "frame"])[["cc", "auc", "sauc"]]
    assert scores.shape == (18, 3)
    assert scores.notna().all(axis=None)
    np.testing.assert_allclose(scores.loc["their_sr"], scores.loc["sr"], atol=1e-4)
    assert "their_density" in saliency("models").stdout


@pytest.mark.usefixtures("pysaliency")
def test_the_example_scores_drivers_fixations(real_data):
    lines = python(EXAMPLE, real_data / "data" / "driver_gaze", "--models", "sr,gaussian,random").stdout
    header, *table = map(str.split, lines.splitlines()[2:])
    scores = {name: dict(zip(header[1:], map(float, values), strict=True)) for name, *values in table}
    assert scores["random"] == pytest.approx({"AUC": 0.5, "sAUC": 0.5, "NSS": 0, "CC": 0}, abs=0.03)
    # Drivers look near the centre, for which only the shuffled AUC gives no credit.
    assert scores["gaussian"]["AUC"] > 0.75
    assert scores["gaussian"]["sAUC"] == pytest.approx(0.5, abs=0.03)
    assert scores["sr"]["sAUC"] > 0.55


def test_the_example_names_the_layout_it_needs(tmp_path):
    assert "images/NAME.jpg" in python(EXAMPLE, tmp_path, status=1).stderr
