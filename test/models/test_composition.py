import cv2
import numpy as np
import pytest
from support.inputs import noise, small_frame
from support.maps import assert_is_map

from saliency_ros import create_model
from saliency_ros.camera import Camera
from saliency_ros.errors import SettingError
from saliency_ros.models.composition.common import PRIORS, CommonSettings
from saliency_ros.models.composition.correction import correct
from saliency_ros.models.composition.priors import make_prior
from saliency_ros.models.composition.vanishing_point import vanishing_point
from saliency_ros.models.registry import model_class
from saliency_ros.models.selection import choose_models

FRAMES = [small_frame(index)[0] for index in range(7)]
RGB = FRAMES[0]
EVERYTHING = {"exposure": True, "white_balance": True, "prior": "vanishing_point", "smooth_frames": 3}


def road(x, y):
    rgb = np.full((200, 400, 3), 60, np.uint8)
    for foot in (-100, 80, 330, 500):
        cv2.line(rgb, (x, y), (foot, 200), (255, 255, 255), 3, cv2.LINE_AA)
    return rgb


def test_defaults_give_the_plain_model_and_are_not_recorded():
    (choice,) = choose_models(["gaussian"], {"gaussian.prior": "none", "gaussian.smooth_frames": "1"})
    assert list(choice.settings) == ["sigma_x", "sigma_y"]
    assert type(choice.create()) is model_class("gaussian")


@pytest.mark.parametrize("prior", PRIORS)
def test_any_size_gives_a_map_and_a_uniform_frame_zeros(prior):
    model = create_model("sr", **EVERYTHING | {"prior": prior, "prior_strength": 8})
    for shape in [(1, 1), (1, 2), (2, 1), (1, 3000), (2000, 2), (90, 160), (90, 160)]:
        assert_is_map(model(noise(*shape)), shape)
    assert not model(np.full((90, 160, 3), (200, 30, 90), np.uint8)).any()


def test_a_prior_multiplies_by_its_power():
    expected = create_model("sr")(RGB) * create_model("gaussian")(RGB) ** 2
    assert np.allclose(create_model("sr", prior="gaussian", prior_strength=2)(RGB), expected)


def test_the_position_prior_gets_its_weights_and_horizon():
    common = CommonSettings(prior="position", prior_weights="mine", prior_horizon=0.4)
    asked = make_prior(common, lambda name, **settings: (name, settings))
    assert asked == ("position", {"weights": "mine", "horizon": 0.4})


def test_the_horizon_comes_from_the_setting_then_the_camera_then_the_picture():
    def peak_row(camera, **settings):
        model = create_model("gaussian", sigma_y=10, prior="horizon", **settings)
        return model(road(200, 80), camera=camera)[:, 200].argmax() - 6  # the band lies under the horizon

    camera = Camera(300, 300, 200, 130)
    rows = [peak_row(camera, prior_horizon=0.25), peak_row(camera), peak_row(None)]
    assert rows == pytest.approx([50, 130, 80], abs=6)


def test_the_vanishing_point_is_where_lines_meet_or_else_where_expected():
    assert vanishing_point(road(250, 80), (0.5, 0.5)) == pytest.approx((0.625, 0.4), abs=0.03)
    stripes = np.zeros((200, 400, 3), np.uint8)
    stripes[:, ::20] = 255
    assert vanishing_point(stripes, (0.5, 0.4)) == (0.5, 0.4)


def test_corrections_undo_a_cast_and_a_dark_exposure():
    grey = noise(60, 90)[..., [0, 0, 0]]
    balanced = correct((grey * (1, 0.8, 0.6)).astype(np.uint8), white_balance=True, exposure=False)
    assert np.ptp(balanced, axis=2).max() <= 3
    assert np.abs(correct(grey // 4, white_balance=False, exposure=True) - grey.astype(int)).mean() < 4


def test_smoothing_is_the_mean_of_a_window_that_a_gap_empties():
    plain, model = [create_model("sr")(rgb) for rgb in FRAMES], create_model("sr", smooth_frames=3)
    for index in range(5):
        saliency = model(FRAMES[index], stamp_ns=index)
        assert np.allclose(saliency, np.mean(plain[max(index - 2, 0) : index + 1], axis=0))
        saliency[:] = 0  # as the node's mask may
    assert np.array_equal(model(FRAMES[5], stamp_ns=10**10), plain[5])


@pytest.mark.parametrize(
    ("name", "settings", "history"),
    [("motion", {}, 1), ("sr", EVERYTHING, 2), ("mix", {"of": "sr,motion", **EVERYTHING}, 3)],
)
def test_a_map_depends_on_just_its_history(name, settings, history):
    model = create_model(name, **settings)

    def last_map(frames):
        model.reset()
        return [model(rgb) for rgb in frames][-1]

    assert model.history_frames == history
    assert np.array_equal(last_map(FRAMES), last_map(FRAMES[-history - 1 :]))
    assert not np.array_equal(last_map(FRAMES), last_map(FRAMES[-history:]))


def test_a_mix_weighs_retuned_parts_and_can_be_chosen_again():
    given = {"blend.base": "mix", "blend.of": "bms:3, coarse", "coarse.base": "sr", "coarse.size_px": 16}
    (blend,) = choose_models(["blend"], given)
    expected = 0.75 * create_model("bms")(RGB) + 0.25 * create_model("sr", size_px=16)(RGB)
    assert np.allclose(blend.create()(RGB), expected)
    assert blend.settings["coarse.size_px"] == 16
    assert choose_models(["blend"], blend.assignments()) == [blend]


def test_wrappers_tell_of_a_fitted_part(monkeypatch):
    model = create_model("mix", of="sr", **EVERYTHING | {"prior": "gaussian"})
    assert not model.was_fitted_on(RGB)
    for part in ("sr", "gaussian"):
        with monkeypatch.context() as patch:
            patch.setattr(model_class(part), "was_fitted_on", lambda _, rgb: rgb is RGB)
            assert model.was_fitted_on(RGB)


@pytest.mark.parametrize(
    ("parts", "message"),
    [
        ("", "a.of must name models"),
        ("sr,sr", "twice"),
        ("sr:0", "weight of sr in a.of must be a number"),
        ("sr:", "weight of sr"),
        ("srr", "unknown model 'srr'"),
        ("sr,b", "itself: a > b > a"),
    ],
)
def test_bad_mixes_name_their_cause(parts, message):
    with pytest.raises(SettingError, match=message):
        choose_models(["a"], {"a.base": "mix", "a.of": parts, "b.base": "mix", "b.of": "a"})
