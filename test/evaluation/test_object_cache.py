import numpy as np
import pytest
from support.inputs import write_kitti

from saliency_ros.evaluation.run import object_cache
from saliency_ros.evaluation.run.object_cache import ObjectCache
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.recognise import open_source


@pytest.mark.parametrize("classes", ["", "car"])
def test_kept_objects_equal_fresh_ones_and_stop_at_the_limit(tmp_path, monkeypatch, classes):
    entries = list(open_source(str(write_kitti(tmp_path, 3)), InputOptions(classes=classes)).entries())
    fresh = [ObjectCache().load(index, entry) for index, entry in enumerate(entries)]
    located = ObjectCache()
    for index, (_, objects) in enumerate(fresh):
        if index == 2:
            monkeypatch.setattr(object_cache, "_MAX_BYTES", 1000)
        located.keep(index, objects)
    again = [located.load(index, entry) for index, entry in enumerate(entries)]
    assert [frame.labels is None for frame, _ in again] == [True, True, False]
    for (frame, objects), (same_frame, same_objects) in zip(fresh, again, strict=True):
        assert np.array_equal(frame.rgb, same_frame.rgb)
        assert np.array_equal(objects.paint(), same_objects.paint())
