from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.inputs import noise, small_frame
from support.maps import assert_is_map
from support.references import reference_correlations

from saliency_ros import create_model, model_names
from saliency_ros.errors import FrameError, SettingError
from saliency_ros.models.registry import DEFAULT_MODELS, model_class
from saliency_ros.models.selection import choose_models
from saliency_ros.settings import settings_of

SEEING = [name for name in model_names() if name not in ("gaussian", "random", "position")]
TIMELESS = [name for name in model_names() if not create_model(name).history_frames]


def map_of(model, rgb):
    """A temporal model first sees the picture shifted, since a first frame tells it nothing."""
    if model.history_frames:
        model(np.roll(rgb, 1, axis=(0, 1)))
    return model(rgb)


@pytest.mark.parametrize("name", [*DEFAULT_MODELS, "itti_koch_gbvs", "mss"])
def test_correlates_with_every_reference_map(name, real_data, kitti):
    assert reference_correlations(create_model(name), name, real_data, kitti).min() >= 0.9999


@pytest.mark.parametrize("name", model_names())
def test_any_size_gives_a_map_of_that_size(name):
    sizes = np.random.default_rng(1).integers(1, 300, (8, 2)).tolist()
    for height, width in [(1, 1), (1, 2), (2, 1), (3, 3), (1, 3000), (2000, 2), (720, 1280), *sizes]:
        assert_is_map(map_of(create_model(name), noise(height, width)), (height, width))


@pytest.mark.parametrize("name", SEEING)
@pytest.mark.parametrize("colour", [(0, 0, 0), (128, 128, 128), (255, 255, 255), (200, 30, 90)])
def test_uniform_frame_gives_zeros(name, colour):
    assert not create_model(name)(np.full((90, 160, 3), colour, np.uint8)).any()


@pytest.mark.parametrize("name", model_names())
def test_stripes_grey_and_one_odd_pixel_give_valid_maps(name):
    stripes, speck = np.zeros((2, 150, 200, 3), np.uint8)
    stripes[:, ::2], speck[70, 90] = 255, 1
    for rgb in (stripes, stripes.transpose(1, 0, 2), speck, noise(150, 200)[..., [0, 0, 0]]):
        assert_is_map(map_of(create_model(name), rgb), rgb.shape[:2])


@pytest.mark.parametrize("name", TIMELESS)
def test_threads_and_memory_layout_do_not_change_the_map(name):
    model, (rgb, _) = create_model(name), small_frame(0)
    expected, original = model(rgb), rgb.copy()
    with ThreadPoolExecutor(4) as pool:
        for saliency in pool.map(model, [rgb, np.asfortranarray(rgb), rgb[..., ::-1].copy()[..., ::-1]] * 3):
            assert np.array_equal(saliency, expected)
            assert not np.shares_memory(saliency, expected)
    assert np.array_equal(rgb, original)


@pytest.mark.parametrize("name", model_names())
def test_settings_work_at_their_limits(name):
    rgb = small_frame(0)[0][:60, 150:250]
    for key, setting in settings_of(model_class(name)).items():
        for value in setting.limits or setting.choices:
            assert_is_map(map_of(create_model(name, **{key: value}), rgb), rgb.shape[:2])


# `aim`, `bms`, `mss` and `sr` have stricter tests of their own.
@pytest.mark.parametrize("name", ["itti_koch", "gbvs", "itti_koch_gbvs", "aws", "cas", "gaffe", "vocus"])
def test_each_setting_changes_the_map(name):
    street = small_frame(0)[0]
    # One needs dark pixels, and one a picture that is long enough to be shrunk.
    rgb = {"itti_koch": street // 3, "aws": noise(60, 1100)}.get(name, street)
    default = create_model(name)(rgb)
    for key, setting in settings_of(model_class(name)).items():
        for value in setting.limits or setting.choices[1:]:
            assert np.abs(create_model(name, **{key: value})(rgb) - default).max() > 1e-3, (key, value)


@pytest.mark.parametrize(
    "picture", [np.zeros((9, 9), np.uint8), np.zeros((9, 9, 3)), np.zeros((0, 9, 3), np.uint8), None]
)
def test_other_arrays_are_refused(picture):
    with pytest.raises(FrameError):
        create_model("sr")(picture)


def test_oversized_frame_is_refused():
    with pytest.raises(FrameError, match="limit"):
        create_model("sr")(np.broadcast_to(np.uint8(0), (20_000, 20_000, 3)))


def test_gaussian_is_centred_with_a_quarter_of_each_side():
    saliency = create_model("gaussian")(noise(101, 201))
    assert saliency[50, 100] == 1
    assert saliency[50, 150] == pytest.approx(np.exp(-0.5 * (50 / 50.25) ** 2))
    assert saliency[25, 100] == pytest.approx(np.exp(-0.5 * (25 / 25.25) ** 2))


def test_a_retuned_model_takes_a_name_of_its_own():
    plain, wide = choose_models(["gaussian", "wide"], {"wide.base": "gaussian", "wide.sigma_x": "0.5"})
    assert (plain.settings["sigma_x"], wide.settings["sigma_x"]) == (0.25, 0.5)
    assert choose_models(["wide"], wide.assignments()) == [wide]


@pytest.mark.parametrize(
    ("names", "assignments", "message"),
    [
        (["itti"], {}, "unknown model 'itti'; valid models: itti_koch, gbvs"),
        ([], {}, "no model"),
        (["sr", "sr"], {}, "twice"),
        (["gaussian"], {"gaussian.sigma": 1}, "valid settings: gaussian.sigma_x"),
        (["gaussian"], {"gaussian.sigma_x": "nan"}, "must be a number from"),
        (["gaussian"], {"gaussian.sigma_x": True}, "must be a number from"),
        (["gaussian"], {"gaussian.sigma_x": 0}, "from 0.01 to 10"),
        (["sr"], {"size": 1}, "<model>.<setting>"),
        (["sr"], {"sr.base": "bms"}, "another name"),
        (["My-sr"], {"My-sr.base": "sr"}, "must match"),
    ],
)
def test_bad_choices_name_their_cause(names, assignments, message):
    with pytest.raises(SettingError, match=message):
        choose_models(names, assignments)
