"""Sizes for a card, whose kernels and memory are reused only while shapes repeat."""

_SMALLEST_STEP = 8


def rounded_up(size: int) -> int:
    """To one of 8, 16 ... 64, 80, 96, 112, 128, 160 and so on: four to each doubling, and 20 up to 512."""
    step = max(_SMALLEST_STEP, 2 ** (size - 1).bit_length() // 8)
    return -(-size // step) * step
