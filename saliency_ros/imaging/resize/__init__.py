"""Resizing. Each way is here because it is faster than OpenCV's, or follows a model's authors.

`interpolation` gives the matrices for planes of floats, and `stretch` applies them to a finished map.
`reduction` takes a picture to smaller planes, and `resample` and `area` to a smaller picture.
`bilinear` enlarges a map that is already in range, and `bilinear_bytes` repeats OpenCV's 8-bit rounding.
"""
