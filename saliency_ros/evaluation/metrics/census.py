"""What the labels of an input hold, so that users see what their figures are about."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field

from saliency_ros.attention.objects import Objects

_MAX_LISTED = 20


@dataclass
class LabelCensus:
    """Counts by class."""

    objects: Counter[str] = field(default_factory=Counter)
    outside: Counter[str] = field(default_factory=Counter)  # objects with no pixel in their frame
    crowds: Counter[str] = field(default_factory=Counter)  # frames with a group region

    @classmethod
    def of(cls, objects: Objects) -> "LabelCensus":
        """Count one frame."""
        census = cls(crowds=Counter(objects.grouped_classes))
        for detection, pixels in zip(objects.detections, objects.pixel_counts().tolist(), strict=True):
            (census.objects if pixels else census.outside)[detection.class_name] += 1
        return census

    def __iadd__(self, other: "LabelCensus") -> "LabelCensus":
        self.objects.update(other.objects)
        self.outside.update(other.outside)
        self.crowds.update(other.crowds)
        return self

    def __bool__(self) -> bool:
        return bool(self.objects or self.outside or self.crowds)

    def describe(self) -> str:
        """Name the target classes, the most common first."""
        named = [f"{name or 'unnamed'} ({count})" for name, count in self.objects.most_common()]
        named += [f"{name} (no single objects)" for name in sorted(self.crowds.keys() - self.objects.keys())]
        return f"Targets: {listed(named) or 'none'}."

    def warning(self) -> str | None:
        """Say why objects are of no use, if any are not."""
        outside, usable = self.outside.total(), self.objects.total()
        causes = []
        if outside:
            causes.append(
                f"{outside} of {outside + usable} objects lie outside their frame or cover no pixel"
                + ", as if they were labelled at another size" * (outside > usable)
            )
        if self.crowds and not usable:
            causes.append(f"only crowds are labelled as {listed(sorted(self.crowds))}")
        if usable:
            return causes[0] if causes else None
        return f"the labels give no usable object: {'; '.join(causes) or 'they are all empty'}"


def listed(names: Iterable[str]) -> str:
    """Join the first few names."""
    names = list(names)
    more = f" and {len(names) - _MAX_LISTED} more" if len(names) > _MAX_LISTED else ""
    return ", ".join(names[:_MAX_LISTED]) + more
