import numpy as np


def assert_is_map(saliency, shape):
    assert (saliency.shape, saliency.dtype) == (shape, np.float32)
    assert saliency.flags.c_contiguous
    assert saliency.flags.writeable
    assert 0 <= saliency.min() <= saliency.max() <= 1
    assert not np.signbit(saliency).any()
