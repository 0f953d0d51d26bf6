"""Trains the network for a fixed number of steps, so that the result does not depend on the clock."""

from collections.abc import Callable, Sequence

import numpy as np

from saliency_ros.fitting.examples import Example
from saliency_ros.fitting.gradients import find_gradients
from saliency_ros.fitting.loss import loss_gradient
from saliency_ros.fitting.mosaics import Mosaics
from saliency_ros.fitting.optimiser import Optimiser
from saliency_ros.models.learnt.cues import find_cues
from saliency_ros.models.learnt.network import PLAN, Layer, Network, log_odds, run_network, weight_shapes

_SEED = 0
_WARM_UP_STEPS = 30


def train_network(examples: Sequence[Example], steps: int, on_step: Callable[[], object]) -> Network:
    """Return the network after `steps` mosaics."""
    random = np.random.default_rng(_SEED)
    network = initial_network(random)
    mosaics, optimiser = Mosaics(examples, random), Optimiser(network.layers)
    for step in range(steps):
        mosaic = mosaics.draw()
        grids = run_network(network, find_cues(mosaic.picture))
        gradients = find_gradients(network, grids, loss_gradient(log_odds(grids), mosaic.pixel_weights))
        optimiser.step(gradients, learning_rate_factor=min((step + 1) / _WARM_UP_STEPS, 1 - step / steps))
        on_step()
    return network


def initial_network(random: np.random.Generator) -> Network:
    """Return random layers (He et al. 2015), with a last bias that makes objects unlikely at first."""
    layers = tuple(
        Layer(
            random.normal(0, (2 / (9 * shape[2])) ** 0.5, shape).astype(np.float32),
            np.zeros(shape[3], np.float32),
        )
        for shape in weight_shapes(PLAN)
    )
    layers[-1].weights[:] *= 0.1
    layers[-1].bias[:] = -3
    return Network(PLAN, layers)
