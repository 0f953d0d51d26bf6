from support.inputs import write_kitti

from saliency_ros.fitting import examples, validation
from saliency_ros.sources.recognise import open_source


def test_no_frame_is_measured_by_weights_that_saw_it(tmp_path, monkeypatch):
    sample = examples.read_examples(
        open_source(str(write_kitti(tmp_path, 10))), jobs=1, on_frame=lambda: None
    )
    measure, seen = validation._percentiles, []

    def spy(weights, example):
        seen.append(example.digest in weights.pictures)
        return measure(weights, example)

    monkeypatch.setattr(validation, "_percentiles", spy)
    validation.fit_and_validate(
        sample, validation.split_examples(sample, jobs=1), steps=1, jobs=1, on_step=lambda: None
    )
    assert seen == [False] * 10
