"""pysaliency's two kinds of model, as a user would register them."""

import numpy as np

from saliency_ros.pysaliency_bridge import from_pysaliency, import_pysaliency, to_pysaliency

NAMES = ("their_sr", "their_density")


def their_sr():
    return from_pysaliency(to_pysaliency("sr"))


def their_density():
    class RedDensity(import_pysaliency().Model):
        def _log_density(self, stimulus):
            with np.errstate(divide="ignore"):
                return np.log(stimulus[..., 0] / stimulus[..., 0].sum())

    return from_pysaliency(RedDensity())
