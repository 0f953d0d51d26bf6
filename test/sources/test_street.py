from collections import defaultdict
from concurrent.futures import ThreadPoolExecutor
from copy import copy

import cv2
import numpy as np
import pytest

from saliency_ros.labels import KITTI
from saliency_ros.sources.street import CAMERA, FRAME_COUNT, draw_frame
from saliency_ros.sources.street._canvas import CAMERA_HEIGHT_M, Canvas
from saliency_ros.sources.street._mesh import Mesh, front

RED, BLUE = (255, 0, 0), (0, 0, 255)


@pytest.fixture(scope="module")
def drive():
    return [draw_frame(index) for index in range(FRAME_COUNT)]


def classes_in(labels):
    return [KITTI.decode(int(label))[0] for label in np.unique(labels[labels > 0])]


def board(colour):
    return Mesh([front(colour, (-1, 1), (0, 2), 0)], 1)


def test_shapes_and_types(drive):
    for rgb, labels in drive:
        assert (rgb.shape, rgb.dtype) == ((375, 1242, 3), np.uint8)
        assert (labels.shape, labels.dtype) == ((375, 1242), np.uint16)


def test_a_frame_depends_only_on_its_index(drive):
    for array in draw_frame(3):
        array[:] = 0
    indices = [31, 3, 17, 3, 0, 31]
    with ThreadPoolExecutor(3) as pool:
        for index, (rgb, labels) in zip(indices, pool.map(draw_frame, indices), strict=True):
            assert np.array_equal(rgb, drive[index][0])
            assert np.array_equal(labels, drive[index][1])


def test_labels_are_single_traffic_participants(drive):
    decoded = {KITTI.decode(int(label)) for _, labels in drive for label in np.unique(labels[labels > 0])}
    assert decoded == {(name, True) for name in ("person", "rider", "car", "truck", "bus", "bicycle")}


def test_every_frame_has_cars_and_a_person(drive):
    for _, labels in [*drive, *map(draw_frame, (FRAME_COUNT, 1234, 10**9))]:
        classes = classes_in(labels)
        assert classes.count("car") >= 3
        assert "person" in classes


def test_objects_move_and_keep_their_labels(drive):
    tracks = defaultdict(dict)
    for index, (_, labels) in enumerate(drive):
        rows, columns = np.nonzero(labels)
        values = labels[rows, columns]
        for label in np.unique(values):
            tracks[label][index] = columns[values == label].mean()
    steps_px = [abs(track[i + 1] - track[i]) for track in tracks.values() for i in track if i + 1 in track]
    assert 1 < np.median(steps_px) < 10
    assert max(steps_px) < 150
    assert len(tracks) < 2 * len(classes_in(drive[0][1]))


def test_labels_cover_what_road_users_paint(drive, monkeypatch):
    rgb, labels = drive[8]
    draw = Canvas.draw

    def draw_road_users_in_black(canvas, mesh, x_m, z_m, label=0):
        if label:
            mesh = copy(mesh)
            mesh.colours = np.full_like(mesh.colours, -1e4)
        draw(canvas, mesh, x_m, z_m, label)

    monkeypatch.setattr(Canvas, "draw", draw_road_users_in_black)
    changed = (draw_frame(8)[0] != rgb).any(axis=2)
    assert changed[labels > 0].all()
    with_soft_edges = cv2.dilate((labels > 0).astype(np.uint8), np.ones((3, 3), np.uint8))
    assert changed[with_soft_edges == 0].sum() < 20  # slivers under a pixel wide can miss the label's sample


def test_scenery_hides_the_label_behind_it():
    canvas = Canvas(0)
    canvas.draw(board(RED), 0, 12, label=7)
    canvas.draw(board(BLUE), 1, 10)
    rgb, labels = canvas.finish()
    assert (labels == 7).any()
    assert (rgb[labels == 7, 0] > 60).all()
    blue = (rgb[..., 0] < 10) & (rgb[..., 2] > 245)
    assert blue.any()
    assert not labels[blue].any()


def test_the_camera_is_true_to_the_projection():
    canvas = Canvas(0)
    canvas.draw(board(RED), 3, 10, label=7)
    rows, columns = np.nonzero(canvas.finish()[1])
    expected_columns = CAMERA.cx + CAMERA.fx * np.array([2, 4]) / 10
    expected_rows = CAMERA.cy + CAMERA.fy * (CAMERA_HEIGHT_M - np.array([2, 0])) / 10
    assert [columns.min(), columns.max()] == pytest.approx(expected_columns, abs=1)
    assert [rows.min(), rows.max()] == pytest.approx(expected_rows, abs=1)
