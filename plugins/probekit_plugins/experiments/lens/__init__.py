"""Fitting a sense lens, which is also a probe of how much sense an encoder holds linearly."""
