"""Boolean maps packed 32 to a word, so that they are dilated, counted and added together."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

from saliency_ros.arrays import Floats
from saliency_ros.models.bms.surrounded import Levels
from saliency_ros.simd.kernel import kernel, strict_kernel

Words: TypeAlias = NDArray[np.uint32]

_BITS = 32
_FIELD_BITS = 11  # a word is looked up in three fields, whose tables fit the first-level cache
_NIBBLE_MAX = 15
_NIBBLE_ONES = 0x11111111


def sum_dilated_maps(lows: Levels, highs: Levels, radius: int) -> Floats:
    """Add the maps {low <= k < high} of all pictures and all k, each dilated and scaled to unit L2 norm.

    Args:
        lows: Height x pictures x width.
        highs: Of the same shape, and nowhere less than `lows`.
        radius: The dilation is by a square of side 2 · radius + 1, clipped to the picture.
    """
    height, _, width = highs.shape
    # With a margin around it, a picture can be treated as one long row.
    total = np.zeros((height, width + 2 * radius), np.float32)
    _add_dilated_maps(lows, highs, int(highs.max()), radius, total)
    return total[:, :width]


@kernel
def _add_dilated_maps(lows: Levels, highs: Levels, thresholds: int, radius: int, total: Floats) -> None:
    height, pictures, width = highs.shape
    pitch = total.shape[1]
    words = np.empty((height + 2 * radius) * pitch + _NIBBLE_MAX, np.uint32)
    spare = np.empty_like(words)
    sums = np.empty((3, 1 << _FIELD_BITS), np.float32)
    for first in range(0, thresholds, _BITS):
        for picture in range(pictures):
            corner = radius * pitch + radius
            _pack(lows, highs, picture, first, words[corner:], pitch)
            _clear_around(words, corner, height, width, pitch)
            dilated = _dilate(words, spare, radius, pitch)
            _clear_around(dilated, 0, height, width, pitch)
            _tabulate_sums(_unit_weights(dilated), sums)
            _add_maps(dilated, sums, total.reshape(-1))


@kernel
def _clear_around(words: Words, corner: int, height: int, width: int, pitch: int) -> None:
    """Zero all but the picture that begins at `corner`."""
    words[:corner] = 0
    for y in range(height):
        for x in range(width, pitch):
            words[np.uint64(corner + y * pitch + x)] = 0
    words[corner + height * pitch :] = 0


@kernel
def _dilate(words: Words, spare: Words, radius: int, pitch: int) -> Words:
    """OR each word with the square below and right of it, tripling the side in each pass.

    That moves the picture from inside its margin to the corner. Both buffers are overwritten.
    """
    for stride in (1, pitch):
        side = 1
        while side <= 2 * radius:
            growth = min(2 * side, 2 * radius + 1 - side)
            _merge_three(words, growth // 2 * stride, growth * stride, spare)
            words, spare = spare, words
            side += growth
    return words


@kernel
def _unit_weights(words: Words) -> Floats:
    """Return 1/√n for each map of n pixels. The last few words must be 0, since they may go uncounted."""
    slabs = words[: len(words) // _NIBBLE_MAX * _NIBBLE_MAX].reshape(_NIBBLE_MAX, -1)
    weights = np.empty(_BITS, np.float32)
    tallies = np.empty((4, slabs.shape[1]), np.uint32)
    _count_bits(slabs, tallies[0], tallies[1], tallies[2], tallies[3])
    _weights_from_counts(tallies, weights)
    return weights


@kernel
def _bits_below(level: np.int32) -> np.uint32:
    """The word whose bits 0 to level − 1 are set, for any level."""
    # Written so that LLVM can keep to 32 bits, which fit twice as many into a vector.
    below = np.uint32((1 << (level & (_BITS - 1))) - 1)
    return np.uint32(0) if level < 0 else below if level < _BITS else np.uint32(0xFFFFFFFF)


@kernel
def _pack(lows: Levels, highs: Levels, picture: int, first: int, words: Words, pitch: int) -> None:
    """Set bit k − first of each pixel's word where low <= k < high."""
    for y in range(len(lows)):
        for x in range(lows.shape[2]):
            low, high = np.int32(lows[y, picture, x] - first), np.int32(highs[y, picture, x] - first)
            words[np.uint64(y * pitch + x)] = _bits_below(high) ^ _bits_below(low)


@kernel
def _merge_three(words: Words, near: int, far: int, merged: Words) -> None:
    for i in range(len(words) - far):
        merged[i] = words[i] | words[np.uint64(i + near)] | words[np.uint64(i + far)]


@kernel
def _count_bits(slabs: Words, first: Words, second: Words, third: Words, fourth: Words) -> None:
    """Count eight maps with each addition: over 15 words, every fourth bit sums within its own nibble."""
    for i in range(len(first)):
        a = b = c = d = 0
        for slab in range(_NIBBLE_MAX):
            word = slabs[slab, i]
            a += word & _NIBBLE_ONES
            b += (word >> 1) & _NIBBLE_ONES
            c += (word >> 2) & _NIBBLE_ONES
            d += (word >> 3) & _NIBBLE_ONES
        first[i], second[i], third[i], fourth[i] = a, b, c, d


@strict_kernel
def _weights_from_counts(tallies: Words, weights: Floats) -> None:
    """Total each map's nibbles, shifting them out of the tallies in turn."""
    for bit in range(_BITS):
        nibbles = tallies[bit % 4]
        count = np.uint32(0)
        for i in range(len(nibbles)):
            count = np.uint32(count + (nibbles[i] & _NIBBLE_MAX))
            nibbles[i] >>= 4
        weights[bit] = 1 / np.sqrt(np.float64(count)) if count else 0


@strict_kernel
def _tabulate_sums(weights: Floats, sums: Floats) -> None:
    """For each field of a word and each value of it, add up the weights of the bits that are set."""
    for bit in range(_BITS):
        table, size = sums[bit // _FIELD_BITS], 1 << (bit % _FIELD_BITS)
        table[0] = 0
        weight = weights[bit]
        for value in range(size):
            table[np.uint64(size + value)] = table[value] + weight


@strict_kernel
def _add_maps(words: Words, sums: Floats, total: Floats) -> None:
    """total += Σ weights[bit] over the bits set, as one look-up for each of the three fields."""
    mask = (1 << _FIELD_BITS) - 1
    for i in range(len(total)):
        word = words[i]
        low, middle, high = word & mask, (word >> _FIELD_BITS) & mask, word >> (2 * _FIELD_BITS)
        total[i] += sums[0, low] + sums[1, middle] + sums[2, high]
