import numpy as np
import pytest

from saliency_ros.models.aws.log_gabor import LogGabor, Sampling

WAVELENGTHS_PX = (3, 6, 12, 24)


def energies(plane, stride, *, reduction=1, scales=slice(None)):
    """Return directions x scales x rows x columns."""
    rows, columns = (Sampling(side * reduction, side // stride, stride) for side in plane.shape)
    bank = LogGabor(
        rows, columns, wavelengths_px=WAVELENGTHS_PX, bandwidth=0.65, directions=4, spread_deg=37.5
    )
    found = np.stack(list(bank.energies(plane.astype(np.float32), scales)))
    return found.reshape(4, -1, rows.nodes, columns.nodes)


def defined_energies(plane):
    spectrum = np.fft.fft2(np.pad(plane - plane.mean(), 64, "symmetric"))
    frequency = np.fft.fftfreq(spectrum.shape[1]) - 1j * np.fft.fftfreq(spectrum.shape[0])[:, None]
    frequency[0, 0] = 1e-9
    rings = np.exp(-0.5 * (np.log(np.multiply.outer(WAVELENGTHS_PX, abs(frequency))) / np.log(0.65)) ** 2)
    turns = np.angle(np.multiply.outer(np.exp(-0.25j * np.pi * np.arange(4)), frequency), deg=True)
    lobes = np.exp(-0.5 * (turns / 37.5) ** 2)
    return abs(np.fft.ifft2(spectrum * lobes[:, None] * rings))[..., 64:-64, 64:-64]


@pytest.mark.parametrize("stride", [1, 2, 3, 4])
def test_nodes_hold_the_defined_energies(stride):
    plane = np.random.default_rng(stride).normal(size=(36, 84))
    middle = (stride - 1) // 2
    expected = defined_energies(plane)[..., middle::stride, middle::stride]
    found = energies(plane, stride)
    # The margins differ a little, and with them the ringing of the filters that the band's edge cuts off.
    assert np.allclose(found / found.mean(), expected / expected.mean(), atol=0.1)


@pytest.mark.parametrize(("direction", "reduction"), [(0, 1), (1, 2), (2, 3), (3, 1)])
def test_a_grating_excites_its_own_filter_at_any_reduction(direction, reduction):
    y, x = np.indices((60, 90)) * reduction
    angle = direction * np.pi / 4
    grating = np.cos(2 * np.pi * (x * np.cos(angle) - y * np.sin(angle)) / 12)
    means = energies(grating, 3, reduction=reduction).mean(axis=(2, 3))
    assert np.unravel_index(means.argmax(), means.shape) == (direction, WAVELENGTHS_PX.index(12))


def test_scales_can_be_left_out():
    plane = np.random.default_rng(0).random((30, 45))
    assert np.allclose(energies(plane, 3, scales=slice(1, 3)), energies(plane, 3)[:, 1:3])
