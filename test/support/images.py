from types import SimpleNamespace

import numpy as np


def camera_samples(rgb, encoding):
    """Return what a camera with a packed encoding would send. Grey cameras see the green channel."""
    family = encoding.removesuffix("16").removesuffix("8")
    if family.startswith("bayer"):
        samples = np.empty(rgb.shape[:2], np.uint8)
        for (row, column), letter in zip(np.ndindex(2, 2), family[-4:], strict=True):
            samples[row::2, column::2] = rgb[row::2, column::2, "rgb".index(letter)]
    elif family in ("mono", "8UC1"):
        samples = rgb[..., 1].copy()
    elif "y" in family[:2]:
        bt601 = np.array([[0.257, 0.504, 0.098], [-0.148, -0.291, 0.439], [0.439, -0.368, -0.071]])
        y, u, v = np.rint(rgb @ bt601.T + [16, 128, 128]).astype(np.uint8).transpose(2, 0, 1)
        u[:, 1::2] = v[:, ::2]
        samples = np.dstack([u, y] if family in ("uyvy", "yuv422") else [y, u])
    else:
        samples = np.dstack([rgb, np.full(rgb.shape[:2], 255, np.uint8)])[
            ..., ["rgba".index(c) for c in family]
        ]
    return samples.astype(np.uint16) * 257 if encoding.endswith("16") else samples


def image_message(samples, encoding, padding=0, big_endian=False):
    ordered = np.ascontiguousarray(samples, samples.dtype.newbyteorder(">" if big_endian else "<"))
    rows = np.pad(
        ordered.reshape(len(samples), -1).view(np.uint8), ((0, 0), (0, padding)), constant_values=255
    )
    height, width = samples.shape[:2]
    return SimpleNamespace(
        height=height,
        width=width,
        encoding=encoding,
        is_bigendian=int(big_endian),
        step=rows.shape[1],
        data=rows.tobytes(),
    )
