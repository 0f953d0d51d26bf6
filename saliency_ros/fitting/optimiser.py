"""Gradient descent: Muon (Jordan et al. 2024) for the inner layers' weights, and Adam for the rest.

Muon orthogonalises each update, which here learns more than Adam in the same few steps.
"""

from collections.abc import Sequence

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.models.learnt.network import Layer
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, REGISTERS, load, prevent_unrolling, registers, store

_MUON_LEARNING_RATE, _WEIGHT_DECAY = 0.02, 0.1
_ADAM_LEARNING_RATE = 0.003
_MOMENTUM, _SQUARE_MOMENTUM = 0.9, 0.99


class Optimiser:
    """Changes the layers in place."""

    def __init__(self, layers: Sequence[Layer]) -> None:
        self._parameters = [array for layer in layers for array in layer]
        self._means = [np.zeros_like(array) for array in self._parameters]
        self._squares = [np.zeros_like(array) for array in self._parameters]
        self._steps = 0

    def step(self, gradients: Sequence[Layer], learning_rate_factor: float) -> None:
        """Take one step, at `learning_rate_factor` times the full learning rates."""
        self._steps += 1
        flat_gradients = (array for layer in gradients for array in layer)
        adam_rate = learning_rate_factor * _ADAM_LEARNING_RATE * (1 - _SQUARE_MOMENTUM**self._steps) ** 0.5
        for array, gradient, mean, square in zip(
            self._parameters, flat_gradients, self._means, self._squares, strict=True
        ):
            if array.ndim > 1 and array.shape[-1] > 1:
                matrix = -1, array.shape[-1]
                _muon(
                    array.reshape(matrix),
                    gradient.reshape(matrix),
                    mean.reshape(matrix),
                    learning_rate_factor * _MUON_LEARNING_RATE,
                )
            else:
                _adam(array.ravel(), gradient.ravel(), mean.ravel(), square.ravel(), adam_rate)


@kernel
def _adam(values: Floats, gradient: Floats, mean: Floats, square: Floats, learning_rate: float) -> None:
    for at in range(len(values)):
        mean[at] += (1 - _MOMENTUM) * (gradient[at] - mean[at])
        square[at] += (1 - _SQUARE_MOMENTUM) * (gradient[at] ** 2 - square[at])
        values[at] -= learning_rate * mean[at] / (np.sqrt(square[at]) + 1e-9)


@kernel
def _muon(values: Floats, gradient: Floats, mean: Floats, learning_rate: float) -> None:
    """Step along the momentum, with its singular values pushed towards 1 by Newton–Schulz iterations."""
    rows, columns = values.shape
    step, squared_norm = np.empty_like(values), 1e-24
    for row in range(rows):
        for at in range(columns):
            mean[row, at] += (1 - _MOMENTUM) * (gradient[row, at] - mean[row, at])
            step[row, at] = _MOMENTUM * mean[row, at] + (1 - _MOMENTUM) * gradient[row, at]
            squared_norm += step[row, at] ** 2
    step *= np.float32(squared_norm**-0.5)
    for _ in range(4):
        gram = _product(step.T, step)
        polynomial = _product(gram, gram)
        for row in range(columns):
            for at in range(columns):
                polynomial[row, at] = (
                    3.4445 * (row == at) - 4.775 * gram[row, at] + 2.0315 * polynomial[row, at]
                )
        step = _product(step, polynomial)
    for row in range(rows):
        for at in range(columns):
            values[row, at] -= learning_rate * (step[row, at] + _WEIGHT_DECAY * values[row, at])


@kernel
def _product(left: Floats, right: Floats) -> Floats:
    """Multiply matrices, with rows in multiples of `REGISTERS`. BLAS's threads would compete with ours."""
    out = np.empty((len(left), right.shape[1]), np.float32)
    for first in range(0, len(left), REGISTERS):
        for column in range(0, right.shape[1], LANES):
            sums = registers()
            for inner in range(len(right)):
                prevent_unrolling()
                lanes = load(right, (inner, column))
                for row in range(REGISTERS):
                    sums[row] += lanes * left[first + row, inner]
            for row in range(REGISTERS):
                store(out, (first + row, column), sums[row])
    return out
