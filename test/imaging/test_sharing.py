import time
import weakref
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from support.inputs import noise

from saliency_ros import create_model
from saliency_ros.imaging import gbvs_pyramid
from saliency_ros.imaging.sharing import SharedWork, shared


@shared
def copy_of(rgb):
    time.sleep(0.002)
    return rgb.copy()


def test_nothing_is_shared_unasked():
    rgb = noise(4, 4)
    with SharedWork().on(rgb):
        assert copy_of(rgb) is copy_of(rgb.view())
    rgb += 1
    assert np.array_equal(copy_of(rgb), rgb)
    with SharedWork().on(rgb):
        assert np.array_equal(copy_of(rgb), rgb)


def test_crops_and_other_pictures_get_their_own_results():
    rgb = noise(4, 4)
    with SharedWork().on(rgb):
        for other in (rgb, rgb[:2], rgb.transpose(1, 0, 2), 255 - rgb):
            assert np.array_equal(copy_of(other), other)


def test_threads_do_the_work_once():
    rgb, work = noise(4, 4), SharedWork()

    def run(_):
        with work.on(rgb):
            return copy_of(rgb)

    with ThreadPoolExecutor(4) as pool:
        first, *others = pool.map(run, range(8))
    assert all(other is first for other in others)


def test_keeps_no_picture_and_once_closed_no_results():
    rgb, work = noise(4, 4), SharedWork()
    with work.on(rgb):
        result = weakref.ref(copy_of(rgb))
        work.close()
        assert result() is None
        assert copy_of(rgb) is not copy_of(rgb)
    picture = weakref.ref(rgb)
    del rgb
    assert picture() is None


def test_refuses_a_second_picture():
    work = SharedWork()
    with work.on(noise(4, 4)), pytest.raises(ValueError, match="one picture"), work.on(noise(4, 4)):
        pass


def test_models_share_one_pyramid_and_give_the_same_maps(monkeypatch):
    rgb, models = noise(200, 300), [create_model(name) for name in ("gbvs", "itti_koch_gbvs") * 2]
    alone = [model(rgb) for model in models]
    calls, reduce = [], gbvs_pyramid._reduce
    monkeypatch.setattr(gbvs_pyramid, "_reduce", lambda *arguments: calls.append(reduce(*arguments)))
    with SharedWork().on(rgb):
        for model, expected in zip(models, alone, strict=True):
            assert np.array_equal(model(rgb), expected)
    assert len(calls) == 1
