"""How a 16-bit label image codes classes and instances."""

import re
from collections.abc import Mapping
from dataclasses import dataclass

# The ten traffic participants of Maldonado and Giefer, by Cityscapes label id.
TRAFFIC_PARTICIPANTS = {
    24: "person",
    25: "rider",
    26: "car",
    27: "truck",
    28: "bus",
    29: "caravan",
    30: "trailer",
    31: "train",
    32: "motorcycle",
    33: "bicycle",
}
# These have no instances, so as targets they are groups.
CITYSCAPES_SCENERY = {
    7: "road", 8: "sidewalk", 9: "parking", 10: "rail track", 11: "building", 12: "wall", 13: "fence",
    14: "guard rail", 15: "bridge", 16: "tunnel", 17: "pole", 18: "polegroup", 19: "traffic light",
    20: "traffic sign", 21: "vegetation", 22: "terrain", 23: "sky",
}  # fmt: skip

# What data sets call them, in lower case and without separators.
VULNERABLE_ROAD_USERS = frozenset({
    "person", "personsitting", "pedestrian", "child", "rider", "cyclist", "bicyclist", "motorcyclist",
    "bicycle", "bike", "motorcycle", "motorbike", "motor", "motorcyclescooter",
})  # fmt: skip
ROAD_USERS = VULNERABLE_ROAD_USERS | {
    "car", "van", "truck", "bus", "tram", "train", "caravan", "trailer", "suvpickuptruck", "truckbus",
    "vehicle",
}  # fmt: skip

# Detectors and data sets divide these two differently, so a detector is judged on each as a whole.
VEHICLES, PEOPLE = "vehicles", "people"
_CATEGORIES = {
    **dict.fromkeys(
        ("car", "van", "truck", "lorry", "bus", "suvpickuptruck", "truckbus", "vehicle"), VEHICLES
    ),
    **dict.fromkeys(("person", "personsitting", "pedestrian", "child"), PEOPLE),
    **dict.fromkeys(("rider", "cyclist", "bicyclist", "motorcyclist"), PEOPLE),
    **dict.fromkeys(("motorbike", "motor", "motorcyclescooter"), "motorcycle"),
    "bike": "bicycle",
}


def class_key(name: str) -> str:
    """Return a class name without its letter case, spaces, hyphens and underscores."""
    return re.sub(r"[\s_-]", "", name.casefold())


def category_of(name: str) -> str:
    """Return what matches a label's class with a detector's: `VEHICLES`, `PEOPLE`, or the class's key."""
    key = class_key(name)
    return _CATEGORIES.get(key, key)


@dataclass(frozen=True)
class LabelCoding:
    """A label is `class id * base + instance number`. Classes outside `classes` are background."""

    name: str
    base: int
    classes: Mapping[int, str]
    first_instance: int  # a lower number marks a group that could not be separated
    bare_groups: bool = False  # a label below `base` is a class id alone, and marks such a group

    def decode(self, label: int) -> tuple[str | None, bool]:
        """Return the label's class, None for background, and whether it is one instance and not a group."""
        if label == 0:
            return None, False
        if self.bare_groups and label < self.base:
            return self.classes.get(label), False
        class_id, number = divmod(label, self.base)
        return self.classes.get(class_id), number >= self.first_instance


KITTI = LabelCoding("kitti", 256, TRAFFIC_PARTICIPANTS, first_instance=1)
CITYSCAPES = LabelCoding("cityscapes", 1000, TRAFFIC_PARTICIPANTS, first_instance=0, bare_groups=True)
MOTS = LabelCoding("mots", 1000, {1: "car", 2: "pedestrian"}, first_instance=0)
PLAIN = LabelCoding("plain", 65536, {0: "object"}, first_instance=1)  # every label but 0 is one object

LABEL_CODINGS = {coding.name: coding for coding in (KITTI, CITYSCAPES, MOTS, PLAIN)}
