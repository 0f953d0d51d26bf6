"""The nearest neighbours of overlapping windows on a tape, by exhaustive search.

A tape is a matrix of int16 with one cell a row. Window i is the run of values that starts with cell i: some
whole cells and the head of the next. The squared distance of windows i and j is therefore a sum over the
pairs of cells (i, j), (i + 1, j + 1), ..., and a walk along that diagonal compares each pair only once.
The queries are split into one stretch for each lane, and each register follows a diagonal of its own.
"""

import math

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats, Mask
from saliency_ros.simd.aligned import aligned_floats
from saliency_ros.simd.integer_lanes import add_squared_differences, in_order, make_keys, to_floats
from saliency_ros.simd.kernel import kernel, kernel_part
from saliency_ros.simd.lanes import LANES, REGISTERS, Lanes, load, load_one, registers, store

_LAST_KEY = np.finfo(np.float32).max  # as an index, it makes a key that ranks behind all others


class WindowSearch:
    """Finds each query's `count` nearest windows, itself included, or all windows if there are fewer.

    Windows start at the cells marked in `starts`, and the first `queries` of them are the queries.
    Cells and windows hold even numbers of values.
    """

    def __init__(self, starts: Mask, queries: int, count: int, cell_size: int, window_size: int) -> None:
        cells = np.flatnonzero(starts)
        self.query_cells = cells[:queries]
        self.value_limit = math.isqrt((2**31 - 1) // cell_size) // 2  # keeps a cell's distance in int32
        self._count = min(count, len(cells))
        self._whole_cells, self._head_pairs = divmod(window_size // 2, cell_size // 2)
        self._stretch = int(self.query_cells[-1]) // LANES + 1
        self._lanes, self._steps = np.divmod(self.query_cells, self._stretch)
        # The diagonals run off the end of the tape and on to its start, so that all are equally long.
        self._diagonals = len(starts) + -len(starts) % REGISTERS
        self._tape_shape = self._diagonals + max(self._stretch, LANES) + self._whole_cells, cell_size
        self._index_bits = np.int32((1 << len(starts).bit_length()) - 1)
        indices = np.full(self._diagonals, _LAST_KEY)
        indices.view(np.int32)[cells] = cells
        self._indices = np.resize(indices, self._tape_shape[0])

    def new_tape(self) -> NDArray[np.int16]:
        """Return zeros, for the caller to fill the cells with values within ±`value_limit`."""
        return np.zeros(self._tape_shape, np.int16)

    def __call__(self, tape: NDArray[np.int16]) -> tuple[Floats, NDArray[np.int32]]:
        """Return the distances and the first cells of the neighbours, as queries x count, nearest first.

        Distances are approximate, because the lowest bits of each squared one hold the index of its cell.
        """
        pairs = tape.view(np.float32)
        pairs[self._diagonals :] = pairs[np.arange(len(pairs) - self._diagonals) % self._diagonals]
        queries = _lanes_of(0, self._stretch + self._whole_cells, pairs.shape[1])
        _split_among_lanes(pairs.view(np.int32), self._stretch, queries.view(np.int32))
        recent = _lanes_of(0, self._whole_cells + 1, REGISTERS)
        ranked = _lanes_of(_LAST_KEY, self._stretch, self._count)
        value_bits = np.array([~self._index_bits]).view(np.float32)
        _search(queries, pairs, self._diagonals, self._head_pairs, self._indices, value_bits, recent, ranked)
        keys = ranked.view(np.int32)[self._steps, :, self._lanes]
        return np.sqrt((keys & ~self._index_bits).view(np.float32)), keys & self._index_bits


def _lanes_of(value: float | np.float32, rows: int, columns: int) -> Floats:
    lanes = aligned_floats(rows * columns * LANES).reshape(rows, columns, LANES)
    lanes.fill(value)
    return lanes


@kernel
def _split_among_lanes(pairs: NDArray[np.int32], stretch: int, queries: NDArray[np.int32]) -> None:
    """Give lane l the cells from l · stretch onwards."""
    for step in range(len(queries)):
        for lane in range(LANES):
            for pair in range(pairs.shape[1]):
                queries[step, pair, lane] = pairs[lane * stretch + step, pair]


@kernel_part
def _compare(sums: Lanes, queries: Floats, step: int, pairs: Floats, cell: int, first: int, end: int) -> None:
    """Add to register i the squared distance from the queries to `cell` + i, over some of their pairs."""
    for pair in range(first, end):
        query = load(queries, (step, pair, 0))
        for i in range(REGISTERS):
            sums[i] = add_squared_differences(sums[i], query, load_one(pairs, (cell + i, pair)))


@kernel_part
def _insert(keys: Lanes, ranked: Floats, row: int) -> None:
    """Sort registers of keys into the rising list `ranked[row]`, dropping what falls off its end."""
    for rank in range(ranked.shape[1]):
        held = load(ranked, (row, rank, 0))
        for i in range(REGISTERS):
            held, keys[i] = in_order(held, keys[i])
        store(ranked, (row, rank, 0), held)


@kernel
def _search(
    queries: Floats,
    pairs: Floats,
    diagonals: int,
    head_pairs: int,
    indices: Floats,
    value_bits: Floats,
    recent: Floats,
    ranked: Floats,
) -> None:
    """Rank all windows. A distance is that of the head, plus those of the whole cells, kept in `recent`."""
    if queries.shape[2] != LANES or recent.shape[2] != LANES or ranked.shape[2] != LANES:
        return  # never happens, but lets the compiler drop the checks for the ends of rows
    whole_cells = len(recent) - 1
    for diagonal in range(0, diagonals, REGISTERS):
        oldest = 0
        for step in range(len(queries)):
            cell = diagonal + step
            sums, keys = registers(), registers()
            _compare(sums, queries, step, pairs, cell, 0, head_pairs)
            for i in range(REGISTERS):
                keys[i] = to_floats(sums[i])
            _compare(sums, queries, step, pairs, cell, head_pairs, pairs.shape[1])
            for earlier in range(whole_cells):
                for i in range(REGISTERS):
                    keys[i] += load(recent, (earlier, i, 0))
            for i in range(REGISTERS):
                store(recent, (oldest, i, 0), to_floats(sums[i]))
            oldest = oldest + 1 if oldest + 1 < whole_cells else 0
            if step >= whole_cells:
                for i in range(REGISTERS):
                    index = load_one(indices, (cell - whole_cells + i,))
                    keys[i] = make_keys(keys[i], load_one(value_bits, (0,)), index)
                _insert(keys, ranked, step - whole_cells)
