"""Joins the rows of further models to those of a finished run, as one run of all would have written them."""

import csv
import io
import itertools
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from saliency_ros.errors import OutputError
from saliency_ros.evaluation.store import layout
from saliency_ros.evaluation.store.columns import HEADERS
from saliency_ros.evaluation.store.run_record import RunRecord
from saliency_ros.evaluation.store.writer import Outcome

_Rows = list[list[str]]


def with_stored_rows(
    outcomes: Iterable[Outcome], first_index: int, folder: Path, earlier: RunRecord, models: Sequence[str]
) -> Iterator[Outcome]:
    """Yield each frame with the earlier models' rows too. All models must have the same frames."""
    reasons = {(skip["sequence"], skip["frame"]): skip["reason"] for skip in earlier.skipped}
    stored = {name: _rows_by_frame(folder / name, first_index) for name in (layout.FRAMES, layout.OBJECTS)}
    places = {model: place for place, model in enumerate(models)}
    for outcome in outcomes:
        rows = {name: next(frames) for name, frames in stored.items()}
        if rows[layout.FRAMES] and outcome.skipped is not None:
            raise OutputError(
                f"adding these models would drop frame {outcome.name} from the results in {folder}: "
                f"{outcome.skipped}; mend that, choose another --out, or pass --overwrite"
            )
        if not rows[layout.FRAMES]:
            reason = reasons.get((outcome.sequence, outcome.name), "the earlier run has no rows for it")
            yield Outcome(outcome.sequence, outcome.name, skipped=reason)
            continue
        lines = dict(outcome.lines)
        for name, own in rows.items():
            column, joined = HEADERS[name].index("model"), io.StringIO()
            own.extend(csv.reader(io.StringIO(lines[name].decode(), newline="")))
            csv.writer(joined).writerows(sorted(own, key=lambda row: places[row[column]]))
            lines[name] = joined.getvalue().encode()
        yield Outcome(outcome.sequence, outcome.name, lines)


def _rows_by_frame(path: Path, index: int) -> Iterator[_Rows]:
    """Yield the rows of every frame from this one on, without end."""
    with path.open(encoding="utf-8", newline="") as file:
        rows = itertools.islice(filter(None, csv.reader(file)), 1, None)
        for own_index, own in itertools.groupby(rows, key=lambda row: int(row[0])):
            if own_index >= index:
                yield from ([] for _ in range(index, own_index))
                yield list(own)
                index = own_index + 1
    while True:
        yield []
