"""Writes boxes and labels in COCO's formats, a frame at a time."""

import json
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path

from saliency_ros.arrays import Shape
from saliency_ros.evaluation.detection.methods import METHODS
from saliency_ros.evaluation.detection.store import GROUND_TRUTH, results_name
from saliency_ros.evaluation.detection.truth import Items
from saliency_ros.labels import PEOPLE, VEHICLES
from saliency_ros.sources.base import Entry

_IMAGES_DRAFT = "images.jsonl"


class _JsonList:
    def __init__(self, stack: ExitStack, path: Path, opening: str = "") -> None:
        self.file = stack.enter_context(path.open("w", encoding="ascii"))
        self.file.write(opening + "[")
        self.count = 0

    def add(self, item: object) -> None:
        self.file.write(f"{',' * bool(self.count)}\n{json.dumps(item)}")
        self.count += 1


class CocoFiles(ExitStack):
    """A file of results for each method, and one of the images and their labels."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._category_ids = {VEHICLES: 1, PEOPLE: 2}
        self._results = {method: _JsonList(self, folder / results_name(method)) for method in METHODS}
        self._truth = _JsonList(self, folder / GROUND_TRUTH, '{"info": {}, "annotations": ')
        self._images = self.enter_context((folder / _IMAGES_DRAFT).open("w+", encoding="ascii"))

    def add(
        self, image_id: int, entry: Entry, shape: Shape, labelled: Items | None, detected: dict[str, Items]
    ) -> None:
        """Add a frame."""
        image = {"id": image_id, "file_name": entry.name, "sequence": entry.sequence}
        image |= {"width": shape[1], "height": shape[0], "labelled": labelled is not None}
        self._images.write(json.dumps(image) + "\n")
        for method, items in detected.items():
            for box, name, category, score, _ in _listed(items):
                self._results[method].add(
                    self._box(image_id, category, box) | {"score": score, "class": name}
                )
        for box, name, category, _, is_crowd in _listed(labelled) if labelled else ():
            self._annotate(image_id, category, box, name, is_crowd)

    def finish(self, scored: Iterable[str]) -> None:
        """Close the lists. A crowd covers each unlabelled frame, so that pycocotools leaves it out too."""
        self._images.seek(0)
        for image in map(json.loads, self._images):
            for category in () if image["labelled"] else scored:
                self._annotate(image["id"], category, [0, 0, image["width"], image["height"]], "", True)
        categories = [{"id": number, "name": name} for name, number in self._category_ids.items()]
        self._truth.file.write(f'],\n"categories": {json.dumps(categories)},\n"images": [\n')
        self._images.seek(0)
        self._truth.file.writelines("," * bool(number) + line for number, line in enumerate(self._images))
        self._truth.file.write("]}\n")
        for results in self._results.values():
            results.file.write("]\n")

    def _annotate(self, image_id: int, category: str, box: list[float], name: str, is_crowd: bool) -> None:
        details = {
            "id": self._truth.count + 1,
            "area": box[2] * box[3],
            "iscrowd": int(is_crowd),
            "class": name,
        }
        self._truth.add(self._box(image_id, category, box) | details)

    def _box(self, image_id: int, category: str, box: list[float]) -> dict[str, object]:
        number = self._category_ids.setdefault(category, len(self._category_ids) + 1)
        return {"image_id": image_id, "category_id": number, "bbox": box}


def _listed(items: Items) -> Iterable[tuple[list[float], str, str, float, bool]]:
    return zip(*(column.tolist() for column in items), strict=True)
