def apply(band, values):
    return (values[band.sources] * band.weights).sum(axis=1)
