"""Training a low-rank adapter that tells senses apart. See `train_adapter.py`."""
