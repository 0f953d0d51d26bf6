"""Fourier transforms of planes, a strip of `LANES` columns at a time, that keep only the wanted outputs.

A complex plane is a 2 x rows x columns array of real and imaginary parts. Each side is a product of
twos and threes.
"""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.simd.aligned import aligned_floats
from saliency_ros.imaging.banded import Indices
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, Lanes, load, load_one, store
from saliency_ros.simd.kernel import kernel_part
from saliency_ros.simd.tile_transpose import transpose_tile

_Complex: TypeAlias = tuple[Lanes, Lanes]

_SINE_60 = 0.75**0.5


class Axis(NamedTuple):
    """The transform X[k] = Σ x[j]·exp(−2πi·jk/n) along one axis, by decimation in frequency."""

    radices: Indices
    roots: Floats  # exp(−2πi·k/n), as n x 2
    places: Indices  # where the in-place passes leave each wanted output

    @staticmethod
    def of(length: int, wanted: Indices) -> Axis:
        """Prepare a transform of a `fast_length`. Output −k is output k of the inverse, times the length."""
        radices, span = [], length
        places, digits = np.zeros_like(wanted), wanted % length
        for radix in (4, 3, 2):
            while span % radix == 0:
                radices.append(radix)
                span //= radix
                places += digits % radix * span
                digits //= radix
        if span != 1:
            raise ValueError(f"{length} is not a product of twos and threes")
        roots = np.exp(-2j * np.pi * np.arange(length) / length).astype(np.complex64)
        return Axis(np.array(radices, np.intp), roots[:, None].view(np.float32), places)


def fast_length(least: int) -> int:
    """Return the smallest product of twos and threes that is at least `least`."""
    exponents = range(least.bit_length() + 1)
    return int(min(n for twos in exponents for threes in exponents if (n := 2**twos * 3**threes) >= least))


@kernel
def transform(planes: Floats, down: Axis, across: Axis, out: Floats) -> None:
    """For each of a stack of complex planes, set `out` to the transpose of its transform's wanted part."""
    count, _, height, width = planes.shape
    strip = _new_strips(1, height)[0]
    tile = _new_strips(1, LANES // 2).reshape(LANES, LANES)
    turned = _new_strips((len(down.places) + LANES - 1) // LANES, width)
    for plane in range(count):
        for x in range(0, width, LANES):
            for y in range(height):
                _put(strip, y, (load(planes, (plane, 0, y, x)), load(planes, (plane, 1, y, x))))
            _transform_strip(strip, down)
            _turn(strip, down.places, tile, turned, x)
        for index in range(len(turned)):
            _transform_strip(turned[index], across)
            for row, place in enumerate(across.places):
                for part in range(2):
                    store(out, (plane, part, row, index * LANES), load(turned, (index, place, part, 0)))


@kernel
def _new_strips(count: int, length: int) -> Floats:
    return aligned_floats(count * length * 2 * LANES).reshape(count, length, 2, LANES)


@kernel
def _turn(strip: Floats, places: Indices, tile: Floats, turned: Floats, x: int) -> None:
    """Make the strip's columns rows `x` onwards of the strips `turned`. Spare lanes repeat the last."""
    for index in range(len(turned)):
        for part in range(2):
            for row in range(LANES):
                place = places[min(index * LANES + row, len(places) - 1)]
                store(tile, (row, 0), load(strip, (place, part, 0)))
            transpose_tile(tile)
            for row in range(min(LANES, turned.shape[1] - x)):
                store(turned, (index, x + row, part, 0), load(tile, (row, 0)))


@kernel
def _transform_strip(strip: Floats, axis: Axis) -> None:
    """Transform in place. Each pass splits every transform into `radix` shorter ones."""
    radices, roots, _ = axis
    length = span = len(strip)
    for radix in radices:
        step, count = span // radix, length // span
        for offset in range(step):
            if radix == 4:
                _split_in_four(strip, offset, step, count, roots)
            elif radix == 3:
                _split_in_three(strip, offset, step, count, roots)
            else:
                _split_last_pairs(strip)
        span = step


@kernel_part
def _split_in_four(strip: Floats, offset: int, step: int, count: int, roots: Floats) -> None:
    power = offset * count
    first, second, third = _root(roots, power), _root(roots, 2 * power), _root(roots, 3 * power)
    for part in range(count):
        j = offset + 4 * step * part
        even_sum, even_gap = _butterfly(_get(strip, j), _get(strip, j + 2 * step))
        odd_sum, odd_gap = _butterfly(_get(strip, j + step), _get(strip, j + 3 * step))
        a, c = _butterfly(even_sum, odd_sum)
        d, b = _quarter_butterfly(even_gap, odd_gap)
        _put(strip, j, a)
        _put(strip, j + step, _times(b, first))
        _put(strip, j + 2 * step, _times(c, second))
        _put(strip, j + 3 * step, _times(d, third))


@kernel_part
def _split_in_three(strip: Floats, offset: int, step: int, count: int, roots: Floats) -> None:
    first, second = _root(roots, offset * count), _root(roots, 2 * offset * count)
    for part in range(count):
        j = offset + 3 * step * part
        real, imaginary = _get(strip, j)
        total, gap = _butterfly(_get(strip, j + step), _get(strip, j + 2 * step))
        middle = real - total[0] * 0.5, imaginary - total[1] * 0.5
        c, b = _quarter_butterfly(middle, (gap[0] * _SINE_60, gap[1] * _SINE_60))
        _put(strip, j, (real + total[0], imaginary + total[1]))
        _put(strip, j + step, _times(b, first))
        _put(strip, j + 2 * step, _times(c, second))


@kernel_part
def _split_last_pairs(strip: Floats) -> None:
    for j in range(0, len(strip), 2):
        total, gap = _butterfly(_get(strip, j), _get(strip, j + 1))
        _put(strip, j, total)
        _put(strip, j + 1, gap)


@kernel_part
def _butterfly(a: _Complex, b: _Complex) -> tuple[_Complex, _Complex]:
    """Return a + b and a − b."""
    return (a[0] + b[0], a[1] + b[1]), (a[0] - b[0], a[1] - b[1])


@kernel_part
def _quarter_butterfly(a: _Complex, b: _Complex) -> tuple[_Complex, _Complex]:
    """Return a + ib and a − ib."""
    return (a[0] - b[1], a[1] + b[0]), (a[0] + b[1], a[1] - b[0])


@kernel_part
def _times(a: _Complex, b: _Complex) -> _Complex:
    return a[0] * b[0] - a[1] * b[1], a[0] * b[1] + a[1] * b[0]


@kernel_part
def _root(roots: Floats, power: int) -> _Complex:
    return load_one(roots, (power, 0)), load_one(roots, (power, 1))


@kernel_part
def _get(strip: Floats, row: int) -> _Complex:
    return load(strip, (row, 0, 0)), load(strip, (row, 1, 0))


@kernel_part
def _put(strip: Floats, row: int, value: _Complex) -> None:
    store(strip, (row, 0, 0), value[0])
    store(strip, (row, 1, 0), value[1])
