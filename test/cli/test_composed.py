from support.commands import saliency
from support.drives import write_drive

from saliency_ros.evaluation.run.scorer import LocalScorer
from saliency_ros.evaluation.run.sweep import sweep
from saliency_ros.models.registry import create_model
from saliency_ros.sources.options import InputOptions
from saliency_ros.sources.recognise import open_source


def test_maps_do_not_depend_on_how_the_work_is_split(tmp_path):
    source = open_source(str(write_drive(tmp_path, 8)), InputOptions())

    def maps(indices, jobs):
        scorer = LocalScorer({"m": create_model("motion", smooth_frames=3)})

        def with_previous(seen):
            return [answers["m"].saliency.tobytes() for answers in (seen.answers, seen.previous) if answers]

        return list(sweep(source, indices, scorer, with_previous, jobs=jobs))

    assert maps(range(11), 1) == maps(range(6), 3) + maps(range(6, 9), 2) + maps(range(9, 11), 1)


def test_the_common_settings_are_listed_once():
    assert saliency("models").stdout.count(".smooth_frames=") == 1
