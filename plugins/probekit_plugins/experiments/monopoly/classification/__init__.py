"""Telling polysemy levels apart with a classifier: section 6 of Garí Soler and Apidianaki (2021)."""
