"""Back-propagation through the network."""

from collections.abc import Sequence

import numpy as np

from saliency_ros.arrays import Floats
from saliency_ros.models.learnt.border import clear_border
from saliency_ros.models.learnt.convolution import convolve, weight_gradient
from saliency_ros.models.learnt.network import DOWN, NO_RELU, UP, Layer, Network
from saliency_ros.simd.kernel import kernel
from saliency_ros.simd.lanes import LANES, filled, load, maximum, store


def find_gradients(network: Network, grids: Sequence[Floats], output_gradient: Floats) -> list[Layer]:
    """Return the loss's gradient in each layer, given `run_network`'s grids and that in the log odds."""
    gradient = np.zeros_like(grids[-1])
    gradient[1:-1, 1:-1, 0] = output_gradient
    layer_gradients: list[Layer] = []
    skipped = []
    for index, step in reversed(list(enumerate(network.plan))):
        before, after = grids[index], grids[index + 1]
        if step == UP:
            skipped.append(gradient)
            gradient = _upsample_backward(gradient, np.empty_like(before))
        elif step == DOWN:
            gradient = _max_pool_backward(
                gradient, before, after, skipped.pop() if skipped else np.zeros_like(before)
            )
        else:
            if layer_gradients:
                _relu_backward(gradient.reshape(-1), after.reshape(-1))
            weights = network.layers[-1 - len(layer_gradients)].weights
            layer_gradients.insert(0, Layer(weight_gradient(before, gradient), _bias_gradient(gradient)))
            if index:
                mirrored = np.ascontiguousarray(weights[::-1, ::-1].swapaxes(2, 3))
                gradient = convolve(
                    gradient, mirrored, np.zeros(before.shape[2], np.float32), NO_RELU, np.empty_like(before)
                )
    return layer_gradients


@kernel
def _relu_backward(gradient: Floats, values: Floats) -> None:
    for at in range(len(gradient)):
        gradient[at] = gradient[at] if values[at] > 0 else np.float32(0)


@kernel
def _bias_gradient(gradient: Floats) -> Floats:
    cells, sums = gradient.reshape(-1, gradient.shape[2]), np.empty(gradient.shape[2], np.float32)
    for channel in range(0, len(sums), LANES):
        total = filled(0)
        for cell in range(len(cells)):
            total += load(cells, (cell, channel))
        store(sums, (channel,), total)
    return sums


@kernel
def _upsample_backward(gradient: Floats, out: Floats) -> Floats:
    """Back-propagate through `upsample_and_add`: a coarse cell gets the sum of the four that it covered."""
    out = clear_border(out)
    for y in range(1, out.shape[0] - 1):
        for x in range(1, out.shape[1] - 1):
            for at in range(0, out.shape[2], LANES):
                upper = load(gradient, (2 * y - 1, 2 * x - 1, at)) + load(gradient, (2 * y - 1, 2 * x, at))
                lower = load(gradient, (2 * y, 2 * x - 1, at)) + load(gradient, (2 * y, 2 * x, at))
                store(out, (y, x, at), upper + lower)
    return out


@kernel
def _max_pool_backward(gradient: Floats, fine: Floats, coarse: Floats, out: Floats) -> Floats:
    """Back-propagate through `max_pool`: add each gradient to `out` at the cell that was largest."""
    for y in range(1, out.shape[0] - 1):
        for x in range(1, out.shape[1] - 1):
            row, column = (y + 1) // 2, (x + 1) // 2
            for at in range(0, out.shape[2], LANES):
                # 1 where the two are equal, else 0: lanes have no comparison.
                chosen = maximum((load(fine, (y, x, at)) - load(coarse, (row, column, at))) * 1e30 + 1, 0)
                store(out, (y, x, at), load(out, (y, x, at)) + chosen * load(gradient, (row, column, at)))
    return out
